/* Decompresses ZIP and ZIPS chunks of an EXR file. It is faster than OpenEXR 3.1, which uses zlib and unpacks every
 * channel. */
#pragma once

#include <libdeflate.h>
#include <stddef.h>
#include <stdint.h>

/* The output buffer of hw_decompress_exr_zip needs this many bytes beyond its size. */
constexpr size_t HW_EXR_ZIP_PADDING = 32;

/* Uncompressed pixel data. ZIP stores all bytes of even index first, then those of odd index. They are left that way,
 * so that only the channels in use are reordered. */
typedef struct {
    uint8_t *bytes;
    size_t odd_bytes_offset; /* 0 if the bytes are in their original order */
} HwExrBlock;

/* Writes `size` bytes to `block->bytes`. Returns false if the data is damaged. */
[[nodiscard]] bool hw_decompress_exr_zip(struct libdeflate_decompressor *decompressor, const uint8_t *compressed,
                                         size_t compressed_size, HwExrBlock *block, size_t size);

/* Copies a range of the block in the original byte order. `offset` and `size` must be even. */
void hw_copy_exr_bytes(const HwExrBlock *block, size_t offset, size_t size, uint8_t *output);
