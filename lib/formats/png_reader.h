/* Reads PNG files with libpng. */
#pragma once

#include "formats/image_file.h"

/* Fills in `image` from `image->file`; hw_load_image_file decodes the pixels. Errors give the cause only. */
[[nodiscard]] bool hw_read_png_header(HwImageFile *image, GError **error);
