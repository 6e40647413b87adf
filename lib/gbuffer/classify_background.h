/* Makes the geometry channels agree on which pixels are background. */
#pragma once

#include "gbuffer/conversion.h"

/* A pixel is background if its depth, normal or alpha says so. Resets the geometry channels there, and sets
 * `raw_coverage` and `is_opaque_background`. */
void hw_classify_background(const HwConversion *conversion, HwRow *row);
