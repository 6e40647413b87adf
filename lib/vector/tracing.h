/* Recovers the geometry of a layer from its rendered coverage. So no layer needs a second implementation in C. */
#pragma once

#include "strokes/stroke_set.h"

#include <stdint.h>

/* One byte per pixel, in rows without padding. 255 is fully covered. */
typedef struct {
    uint8_t *pixels;
    int width, height;
} HwCoverage;

/* Returns the center lines of parallel strokes, with their widths. `spacing` and `min_width` are theirs, in pixels. */
HwStrokeSet hw_trace_lines(const HwCoverage *coverage, float spacing, float min_width);

/* Returns the borders of the covered areas, as closed strokes. An outer border has a positive area, and is followed by
 * those of its holes. */
HwStrokeSet hw_trace_regions(const HwCoverage *coverage);

/* Positive if the stroke runs clockwise on the screen. */
float hw_measure_area(const HwStrokeSet *set, const HwStroke *stroke);

/* The geometry of a layer, or of one family of its strokes. */
typedef struct {
    HwStrokeSet lines, regions;
    float opacity; /* at which the lines match the coverage */
} HwTracing;

void hw_clear_tracing(HwTracing *tracing);

/* Sets `opacity`, and sets `regions` to what `lines` leave of the coverage. Overwrites the coverage. */
void hw_trace_remainder(HwTracing *tracing, const HwCoverage *coverage);
