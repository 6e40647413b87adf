#include "gbuffer/pack.h"

#include <string.h>

constexpr uint32_t FLAT_QUAD_BIT = 1 << 30;
constexpr float MAX_FLAT_NORMAL_RANGE = 4e-4F;

/* These alias the rows' floats. */
typedef uint32_t __attribute__((may_alias)) Word;
typedef uint64_t __attribute__((may_alias, aligned(4))) WordPair;

/* Converts through int32_t, because AVX2 has no unsigned conversion. */
HW_INLINE uint32_t truncate_to_uint(float value) {
    return (uint32_t)(int32_t)value;
}

HW_INLINE uint32_t quantize_unorm8(float value) {
    return truncate_to_uint(hw_clamp(value, 0, 1) * 255 + 0.5F);
}

HW_INLINE uint32_t quantize_biased10(float value) {
    return truncate_to_uint(hw_clamp(value, -1, 1) * 511 + 512.5F);
}

HW_VECTORIZED static void encode_normals(const float *const channels[], int count, Word *words) {
    const float *nx = channels[0], *ny = channels[1], *nz = channels[2];
    HW_SIMD_FOR (x, 0, count)
        words[x] = quantize_biased10(nx[x]) | quantize_biased10(ny[x]) << 10 | quantize_biased10(nz[x]) << 20;
}

HW_VECTORIZED static void encode_albedo(const float *const channels[], int count, Word *words) {
    const float *r = channels[0], *g = channels[1], *b = channels[2], *non_diffuse = channels[3];
    HW_SIMD_FOR (x, 0, count)
        words[x] = quantize_unorm8(sqrtf(r[x])) | quantize_unorm8(sqrtf(g[x])) << 8 |
                   quantize_unorm8(sqrtf(b[x])) << 16 | quantize_unorm8(non_diffuse[x]) << 24;
}

/* Three 9-bit mantissas with a shared 5-bit exponent, as in GL_RGB9_E5. */
HW_VECTORIZED static void encode_rgb9e5(const float *const channels[], int count, Word *words) {
    constexpr float MAX_VALUE = 65408;
    constexpr float MIN_SHARED_VALUE = 0x1p-16F;
    constexpr uint32_t MANTISSA_BITS = 9;
    constexpr uint32_t EXPONENT_BIAS = 15;
    constexpr uint32_t FLOAT_MANTISSA_BITS = 23;
    constexpr uint32_t FLOAT_EXPONENT_BIAS = 127;
    constexpr uint32_t ROUNDING = 1 << (FLOAT_MANTISSA_BITS - MANTISSA_BITS);
    const float *red = channels[0], *green = channels[1], *blue = channels[2];
    HW_SIMD_FOR (x, 0, count) {
        float r = hw_clamp(red[x], 0, MAX_VALUE), g = hw_clamp(green[x], 0, MAX_VALUE),
              b = hw_clamp(blue[x], 0, MAX_VALUE);
        HwFloatBits max = {.value = hw_max(hw_max(r, g), hw_max(b, MIN_SHARED_VALUE))};
        uint32_t float_exponent = (max.bits + ROUNDING) >> FLOAT_MANTISSA_BITS;
        HwFloatBits scale = {(2 * FLOAT_EXPONENT_BIAS + MANTISSA_BITS - 1 - float_exponent) << FLOAT_MANTISSA_BITS};
        words[x] = truncate_to_uint(r * scale.value + 0.5F) |
                   truncate_to_uint(g * scale.value + 0.5F) << MANTISSA_BITS |
                   truncate_to_uint(b * scale.value + 0.5F) << 2 * MANTISSA_BITS |
                   (float_exponent - (FLOAT_EXPONENT_BIAS - EXPONENT_BIAS - 1)) << 3 * MANTISSA_BITS;
    }
}

HW_INLINE float compute_quad_range(const float *top, const float *bottom, int x) {
    return hw_max(hw_max(top[x], top[x + 1]), hw_max(bottom[x], bottom[x + 1])) -
           hw_min(hw_min(top[x], top[x + 1]), hw_min(bottom[x], bottom[x + 1]));
}

/* Tests the 2x2 pixels at every x, which vectorizes better than testing those at even x. */
HW_VECTORIZED static void find_flat_quads(const float *const top[], const float *const bottom[], int count,
                                          Word *flags) {
    const float *top_x = top[0], *top_y = top[1], *top_z = top[2];
    const float *bottom_x = bottom[0], *bottom_y = bottom[1], *bottom_z = bottom[2];
    HW_SIMD_FOR (x, 0, count) {
        float range = hw_max(compute_quad_range(top_x, bottom_x, x),
                             hw_max(compute_quad_range(top_y, bottom_y, x), compute_quad_range(top_z, bottom_z, x)));
        flags[x] = range <= MAX_FLAT_NORMAL_RANGE ? FLAT_QUAD_BIT : 0;
    }
}

/* Copies the flag of each quad's left pixel into its four words. */
HW_VECTORIZED static void mark_flat_quads(const WordPair *flags, int quad_count, WordPair *top, WordPair *bottom) {
    HW_SIMD_FOR (x, 0, quad_count) {
        uint64_t pair = (flags[x] & FLAT_QUAD_BIT) | flags[x] << 32;
        top[x] |= pair;
        bottom[x] |= pair;
    }
}

HW_VECTORIZED static void interleave_words(const WordPair *top, const WordPair *bottom, int quad_count,
                                           WordPair *quads) {
    HW_SIMD_FOR (x, 0, quad_count) {
        quads[2 * x] = top[x];
        quads[2 * x + 1] = bottom[x];
    }
}

HW_VECTORIZED static void pack_bytes(const float *top, const float *bottom, int quad_count, Word *quads) {
    HW_SIMD_FOR (x, 0, quad_count)
        quads[x] = quantize_unorm8(top[2 * x]) | quantize_unorm8(top[2 * x + 1]) << 8 |
                   quantize_unorm8(bottom[2 * x]) << 16 | quantize_unorm8(bottom[2 * x + 1]) << 24;
}

static void pack_plane(HwPlane plane, const float *const top[], const float *const bottom[], int quad_count,
                       float *const scratch[], void *quads) {
    if (plane >= HW_FIRST_BYTE_PLANE) {
        pack_bytes(top[0], bottom[0], quad_count, quads);
        return;
    }
    if (hw_plane_channels[plane].count == 1) {
        interleave_words((const WordPair *)top[0], (const WordPair *)bottom[0], quad_count, quads);
        return;
    }
    void (*encode)(const float *const[], int, Word *) = plane == HW_PLANE_NORMAL   ? encode_normals
                                                        : plane == HW_PLANE_ALBEDO ? encode_albedo
                                                                                   : encode_rgb9e5;
    void *top_words = scratch[0], *bottom_words = scratch[1], *flags = scratch[2];
    encode(top, 2 * quad_count, top_words);
    encode(bottom, 2 * quad_count, bottom_words);
    if (plane == HW_PLANE_NORMAL) {
        find_flat_quads(top, bottom, 2 * quad_count, flags);
        mark_flat_quads(flags, quad_count, top_words, bottom_words);
    }
    interleave_words(top_words, bottom_words, quad_count, quads);
}

void hw_pack_quad_row(HwGBuffer *gbuffer, int quad_y, HwRow *top, HwRow *bottom, int first_x) {
    int quad_count = (gbuffer->width + 1) / 2, end_x = first_x + gbuffer->width;
    size_t first_quad = (size_t)quad_y * quad_count;
    const float **top_channels = g_newa(const float *, 2 * top->channel_count);
    const float **bottom_channels = top_channels + top->channel_count;
    for (int i = 0; i < top->channel_count; i++) {
        if (gbuffer->width % 2) { /* memcpy preserves the bits of object identifiers */
            memcpy(&top->channels[i][end_x], &top->channels[i][end_x - 1], sizeof(float));
            memcpy(&bottom->channels[i][end_x], &bottom->channels[i][end_x - 1], sizeof(float));
        }
        top_channels[i] = top->channels[i] + first_x;
        bottom_channels[i] = bottom->channels[i] + first_x;
    }
    for (int plane = 0; plane < HW_PLANE_COUNT; plane++) {
        int first = hw_plane_channels[plane].first, words_per_quad = plane < HW_FIRST_BYTE_PLANE ? 4 : 1;
        if (gbuffer->planes[plane])
            pack_plane(plane, top_channels + first, bottom_channels + first, quad_count, top->scratch,
                       (Word *)gbuffer->planes[plane] + first_quad * words_per_quad);
    }
    for (unsigned i = 0; i < gbuffer->mattes->len; i++)
        pack_bytes(top_channels[HW_ROW_FIRST_MATTE + i], bottom_channels[HW_ROW_FIRST_MATTE + i], quad_count,
                   (Word *)gbuffer->mattes->pdata[i] + first_quad);
}
