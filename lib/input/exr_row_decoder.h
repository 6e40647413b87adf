/* Decodes rows of an EXR file's channels to floats, caching one chunk of each part. */
#pragma once

#include "formats/image_file.h"

/* Not thread-safe. */
typedef struct HwExrRowDecoder HwExrRowDecoder;

/* `image` must outlive the decoder. */
HwExrRowDecoder *hw_create_exr_row_decoder(const HwImageFile *image);

/* Call it for each channel to decode, before the first hw_decode_exr_row. Repeats are ignored. */
void hw_select_exr_channel(HwExrRowDecoder *decoder, int channel_index);

/* Writes row `y` of the display window; pixels outside the data window are 0. Errors give the cause only. */
[[nodiscard]] bool hw_decode_exr_row(HwExrRowDecoder *decoder, int channel_index, int y, float *values, GError **error);

void hw_free_exr_row_decoder(HwExrRowDecoder *decoder);
