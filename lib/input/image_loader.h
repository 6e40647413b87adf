/* Loads a whole image file into memory, for textures and for encoding an image sequence as a video. */
#pragma once

#include "core/image.h"

/* Reads any supported image format as sRGB with straight alpha. `format` is RGBA8 or RGBA16. Errors name the file. */
[[nodiscard]] HwImage *hw_read_image(const char *path, HwImageFormat format, GError **error);
