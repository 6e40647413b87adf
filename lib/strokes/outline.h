/* Turns the segments of shaders/layers/outline.glsl into the strokes that are drawn. */
#pragma once

#include "strokes/rasterize.h"

/* The texels of the target `outline_style`. Lengths are in output pixels. */
typedef struct {
    HwPoint gbuffer_size, output_size;
    float width, min_width, taper, min_length;
    float overshoot, double_offset, uniformity, canvas_pixel;
    HwInkLevel level;
    float thinning, closure;
    float straightness, padding[3];
} HwOutlineStyle;

/* A grid of texels that covers the image. */
typedef struct {
    const void *texels; /* null if absent */
    int width, height;
    HwPoint extent; /* the texels that span the image */
} HwTexelGrid;

/* Chains and fits the segments. The result is in G-buffer pixels, and its widths are the segments' weights. Of the
 * style, only `gbuffer_size`, `closure` and `straightness` apply. */
HwStrokeSet hw_trace_outline(const HwTexelGrid *segments, const HwOutlineStyle *style);

/* Returns the strokes in output pixels, with their tapers, construction lines and displacement. The grids are the
 * targets `outline_attributes` and `outline_displacement`. */
HwStrokeSet hw_style_outline(const HwStrokeSet *traced, const HwOutlineStyle *style, const HwTexelGrid *attributes,
                             const HwTexelGrid *displacement);
