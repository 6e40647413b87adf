/* Sharpens a depth that was estimated or enlarged. Its discontinuities are ramps, which would get a line at each end.
 * Each pixel of a ramp joins the side that has its color in the beauty, and continues that side's plane. */
#pragma once

#include "gbuffer/conversion.h"

/* `inverse_depth` holds one value per pixel of the passes. Without a beauty, the edge is the middle of the ramp. */
void hw_sharpen_depth(const HwConversion *conversion, HwPassReader *reader, float *inverse_depth);
