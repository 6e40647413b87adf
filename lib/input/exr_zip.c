#include "input/exr_zip.h"

#include "core/simd.h"

#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

typedef uint8_t Uint8x32 __attribute__((vector_size(32)));
typedef uint64_t Uint64x4 __attribute__((vector_size(32)));
static_assert(sizeof(Uint8x32) <= HW_EXR_ZIP_PADDING);

#define REPEAT_8(index) index, index, index, index, index, index, index, index

/* Each byte is stored as its difference from the previous one, plus 128, so decoding is a prefix sum. It runs within
 * groups of 8 bytes, then 16, then 32, and `carry` holds the sum of all previous vectors. */
HW_VECTORIZED static void undo_predictor(uint8_t *bytes, size_t size) {
    Uint8x32 carry = (Uint8x32){} + 128;
    for (size_t i = 0; i < size; i += sizeof(Uint8x32)) {
        Uint8x32 sums;
        memcpy(&sums, bytes + i, sizeof sums);
        sums ^= 128;
        sums += (Uint8x32)((Uint64x4)sums << 8);
        sums += (Uint8x32)((Uint64x4)sums << 16);
        sums += (Uint8x32)((Uint64x4)sums << 32);
        Uint64x4 totals_of_8 =
            (Uint64x4)__builtin_shufflevector(sums, sums, REPEAT_8(7), REPEAT_8(7), REPEAT_8(23), REPEAT_8(23));
        sums += (Uint8x32)(totals_of_8 & (Uint64x4){0, UINT64_MAX, 0, UINT64_MAX});
        Uint64x4 totals_of_16 =
            (Uint64x4)__builtin_shufflevector(sums, sums, REPEAT_8(15), REPEAT_8(15), REPEAT_8(31), REPEAT_8(31));
        Uint64x4 swapped_totals = __builtin_shufflevector(totals_of_16, totals_of_16, 2, 3, 0, 1);
        sums += carry + (Uint8x32)(swapped_totals & (Uint64x4){0, 0, UINT64_MAX, UINT64_MAX});
        memcpy(bytes + i, &sums, sizeof sums);
        carry += (Uint8x32)totals_of_16 + (Uint8x32)swapped_totals;
    }
}

bool hw_decompress_exr_zip(struct libdeflate_decompressor *decompressor, const uint8_t *compressed,
                           size_t compressed_size, HwExrBlock *block, size_t size) {
    if (compressed_size >= size) { /* an incompressible chunk is stored verbatim */
        block->odd_bytes_offset = 0;
        memcpy(block->bytes, compressed, size);
        return true;
    }
    if (libdeflate_zlib_decompress(decompressor, compressed, compressed_size, block->bytes, size, nullptr) !=
        LIBDEFLATE_SUCCESS)
        return false;
    block->odd_bytes_offset = size / 2;
    undo_predictor(block->bytes, size);
    return true;
}

HW_VECTORIZED static void interleave_bytes(const uint8_t *even_bytes, const uint8_t *odd_bytes, size_t size,
                                           uint8_t *restrict output) {
    for (size_t i = 0; i < size / 2; i++) {
        output[2 * i] = even_bytes[i];
        output[2 * i + 1] = odd_bytes[i];
    }
}

void hw_copy_exr_bytes(const HwExrBlock *block, size_t offset, size_t size, uint8_t *output) {
    if (block->odd_bytes_offset > 0)
        interleave_bytes(block->bytes + offset / 2, block->bytes + block->odd_bytes_offset + offset / 2, size, output);
    else
        memcpy(output, block->bytes + offset, size);
}
