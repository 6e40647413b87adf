/* A view transform, baked to a 3D table over a logarithmic shaper. It maps scene-linear colors to the linear light of
 * the display, from 0 to 1. */
#pragma once

#include "color/transform.h"

typedef struct HwViewLut HwViewLut;

/* `transform` maps linear Rec. 709 to sRGB-encoded values. */
HwViewLut *hw_bake_view_lut(const HwColorTransform *transform);

/* Transforms rows of finite, non-negative values in place. Thread-safe. */
void hw_apply_view_lut(const HwViewLut *lut, float *const rows[3], int count);

uint64_t hw_digest_view_lut(const HwViewLut *lut);

void hw_free_view_lut(HwViewLut *lut);
