/* Turns a layer into the motion of one pen. */
#pragma once

#include "vector/tracing.h"

typedef struct {
    double down, up; /* in pixels; `up` is between strokes */
} HwPenTravel;

typedef struct {
    float join_distance;                  /* in pixels */
    float min_fill_width, max_fill_width; /* of the pen for a layer that has only regions */
} HwPlotterSpec;

/* Returns the center lines of all tracings, with regions filled by lines. They have one width, and are joined and
 * sorted. Trims the tracings' lines. */
HwStrokeSet hw_plan_plot(HwTracing *tracings, unsigned tracing_count, const HwPlotterSpec *spec);

HwPenTravel hw_measure_pen_travel(const HwStrokeSet *plot);
