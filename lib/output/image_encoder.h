/* Encodes an image as a PNG, TIFF, JPEG or EXR file in memory, on its page if it has one. */
#pragma once

#include "output/format.h"

/* Thread-safe. `image` must be in the format's `image_format`. */
[[nodiscard]] GBytes *hw_encode_image(const HwImage *image, const HwFormat *format, const char *comment,
                                      GError **error);

/* Converts row `y` of an RGBA16 image to linear, premultiplied floats, as stored in an EXR. Alpha is 1 unless
 * `has_alpha` is set. */
void hw_convert_row_to_linear(const HwImage *image, int y, bool has_alpha, float *rgba);

/* The same, with the format's alpha and in its output color space. */
void hw_convert_row_for_exr(const HwImage *image, int y, const HwFormat *format, float *rgba);

/* Sets the name and the text of the EXR attribute for the format's output color space, if it has one. */
void hw_get_color_space_attribute(const HwFormat *format, const char *attribute[2]);
