/* Least-squares fits of lines, ellipses and parabolas to consecutive vertices. Uncertain vertices count little. */
#pragma once

#include "strokes/stroke_set.h"

/* Each sets `projected` to the nearest points on the fitted curve, or returns false if no such curve fits. */
typedef bool (*HwPrimitiveFit)(const HwVertex *vertices, int count, HwPoint *projected);

bool hw_project_to_line(const HwVertex *vertices, int count, HwPoint *projected);
bool hw_project_to_ellipse(const HwVertex *vertices, int count, HwPoint *projected);
bool hw_project_to_parabola(const HwVertex *vertices, int count, HwPoint *projected);

/* Fits a primitive, and returns the RMS distance of the vertices from it, or infinity. A single outlier raises it. */
float hw_measure_fit(HwPrimitiveFit fit, const HwVertex *vertices, int count, HwPoint *projected);

/* Returns whether a primitive fits within `tolerance_factor` times the detector's noise. */
bool hw_try_fit(HwPrimitiveFit fit, float tolerance_factor, const HwVertex *vertices, int count, HwPoint *projected);
