/* Reads the pixel data of an OpenEXR file. Errors give the cause only; the caller prefixes the path. */
#pragma once

#include "formats/image_file.h"

G_BEGIN_DECLS

/* Not thread-safe: each thread creates its own. Rows count from the top of the part's data window. */
typedef struct HwExrReader HwExrReader;

/* `image` must outlive the reader. Fails if the file lacks its last scan line chunk. */
[[nodiscard]] HwExrReader *hw_create_exr_reader(const HwImageFile *image, GError **error);

/* Returns the compressed bytes of the scan line chunk that starts at `row`. They are valid until the next call. */
[[nodiscard]] bool hw_read_exr_chunk(HwExrReader *reader, int part, int row, const uint8_t **bytes, size_t *size,
                                     GError **error);

/* The same for a tile of the full-resolution level. Fails if it has more than `max_size` bytes. */
[[nodiscard]] bool hw_read_exr_tile(HwExrReader *reader, int part, int tile_x, int tile_y, size_t max_size,
                                    const uint8_t **bytes, size_t *size, GError **error);

/* Consecutive rows of some channels of one part. Row y of channels[i] goes to pixels + offsets[i] + y * stride. */
typedef struct {
    int part, first_row, row_count;
    int channel_count;
    const int *channels;
    const size_t *offsets;
    size_t stride;
    uint8_t *pixels;
} HwExrBand;

/* Decodes `band` with the library. Samples keep their stored types. */
[[nodiscard]] bool hw_read_exr_band(HwExrReader *reader, const HwExrBand *band, GError **error);

void hw_free_exr_reader(HwExrReader *reader);

G_END_DECLS
