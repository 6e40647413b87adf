/* Decodes a row of the albedo, light, beauty and shadow passes, and replaces invalid values. */
#pragma once

#include "gbuffer/conversion.h"

/* Reads `row->alpha`. Without a shadow pass, leaves the luma of the direct light in the shadow channel. */
void hw_decode_colors(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row);

/* Decodes row `y` of one color pass into finite, non-negative values. Radiances get the exposure. */
void hw_decode_color(const HwConversion *conversion, HwPassReader *reader, HwPass pass, int y, float *const color[3]);
