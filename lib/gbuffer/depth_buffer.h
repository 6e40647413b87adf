/* The inverse depth of a whole frame, for the uncommon cases in which a row depends on others: a coarsely quantized
 * depth, which is smoothed; a soft one, which is sharpened; and a missing normal pass. */
#pragma once

#include "gbuffer/conversion.h"

/* Returns one float per pixel of the passes. Check `reader` for errors afterward. Free with g_free. */
float *hw_create_depth_buffer(const HwConversion *conversion, HwPassReader *reader);
