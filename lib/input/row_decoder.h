/* Reads rows of an image's channels as floats. */
#pragma once

#include "input/image_reader.h"

/* Not thread-safe: each thread creates its own. Reading from top to bottom decodes each EXR chunk once. */
typedef struct HwRowDecoder HwRowDecoder;

/* `channels` lists the indices of the channels to read, and may repeat one. `image` must be loaded, and must outlive
 * the decoder. */
HwRowDecoder *hw_create_row_decoder(const HwImageFile *image, const int *channels, int channel_count);

/* Writes `image->width` values. Normalized integers give 0..1, and pixels outside an EXR's data window give 0.
 * Without `color` the values are as stored. With it they are linearized by the file's transfer function, and alpha is
 * straight if `image->bits` is positive and premultiplied otherwise. Errors name the file. */
[[nodiscard]] bool hw_decode_row(HwRowDecoder *decoder, int channel_index, int y, bool color, float *values,
                                 GError **error);

void hw_free_row_decoder(HwRowDecoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwRowDecoder, hw_free_row_decoder)
