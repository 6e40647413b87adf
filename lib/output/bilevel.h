/* Converts an image to black and white, for --bits 1. */
#pragma once

#include "core/image.h"
#include "formats/bitmap.h"
#include "output/page.h"

/* Thresholds an RGBA8 image at middle gray, and keeps the center of a thinner line. The rest of the page
 * is white. Free `bits` with g_free. */
HwBitmap hw_convert_to_bilevel(const HwImage *image, HwPageLayout layout);
