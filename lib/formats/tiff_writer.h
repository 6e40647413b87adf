/* Encodes TIFF files in memory. */
#pragma once

#include "core/image.h"
#include "formats/bitmap.h"

typedef struct {
    bool alpha;          /* write the alpha channel, unassociated */
    double dpi;          /* 0 for no physical size */
    const char *comment; /* ASCII; it is stored at the end of the file */
} HwTiffSpec;

/* Takes an RGBA8 or RGBA16 image, and returns a Deflate-compressed file of the same bit depth. */
[[nodiscard]] GBytes *hw_encode_tiff(const HwImage *image, const HwTiffSpec *spec, GError **error);

/* Returns a file with CCITT Group 4 compression. */
[[nodiscard]] GBytes *hw_encode_bilevel_tiff(const HwBitmap *bitmap, const HwTiffSpec *spec, GError **error);
