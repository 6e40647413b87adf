/* Gives every pixel an albedo and a light: at silhouettes, in the background, on non-diffuse surfaces, and where passes
 * are missing. */
#pragma once

#include "gbuffer/conversion.h"

/* Sets the row's coverage and completes its colors. All three rows must have passed hw_classify_background. */
void hw_reconstruct_shading(const HwConversion *conversion, const HwRow *above, HwRow *row, const HwRow *below);
