/* Reads the tone curve and the primaries of matrix/TRC ICC profiles, as embedded in PNG, TIFF, JPEG and WebP files. */
#pragma once

#include "formats/color_space.h"

#include <stdint.h>

/* Returns false, and changes nothing, if the profile is invalid or of another type, such as LUT-based or CMYK. */
bool hw_apply_icc_profile(HwColorSpace *space, const uint8_t *profile, size_t size);
