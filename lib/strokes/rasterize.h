/* Draws strokes with antialiasing, round caps and round joins. */
#pragma once

#include "strokes/stroke_set.h"

#include <stdint.h>

/* One byte per pixel, stored as 2x2 quads: the texels of a `unorm8x4` channel. */
typedef struct {
    uint8_t *quads;              /* followed by HW_QUAD_PADDING bytes */
    int column_count, row_count; /* of quads */
} HwQuadImage;

constexpr int HW_QUAD_PADDING = 4;

/* The value of a covered pixel, from 0 to 1, is `base + per_width * width`. */
typedef struct {
    float base, per_width;
} HwInkLevel;

/* Raises each pixel to the strokes' value there. */
void hw_rasterize_strokes(const HwStrokeSet *set, HwInkLevel level, const HwQuadImage *image);
