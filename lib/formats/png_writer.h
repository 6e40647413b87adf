/* Encodes PNG files in memory. */
#pragma once

#include "core/image.h"
#include "formats/bitmap.h"

typedef struct {
    bool alpha;          /* write the alpha channel */
    bool gray;           /* write only the red channel, as gray */
    const char *comment; /* ASCII; may be null */
    double dpi;          /* 0 for no physical size */
    /* Pixels to add around the image: transparent with `alpha`, and otherwise white. */
    int left, top, right, bottom;
} HwPngSpec;

/* Takes an RGBA8 or RGBA16 image, and returns a file of the same bit depth, tagged as sRGB. */
[[nodiscard]] GBytes *hw_encode_png(const HwImage *image, const HwPngSpec *spec, GError **error);

/* Returns a 1-bit gray file, without added margins. */
[[nodiscard]] GBytes *hw_encode_bilevel_png(const HwBitmap *bitmap, const HwPngSpec *spec, GError **error);
