/* Reads the first image of a TIFF or BigTIFF file with libtiff. */
#pragma once

#include "formats/image_file.h"

/* Fills in `image` from `image->file`; hw_load_image_file decodes the pixels. Errors give the cause only. */
[[nodiscard]] bool hw_read_tiff_header(HwImageFile *image, GError **error);
