#include "input/half_float.h"

#include "core/simd.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

typedef uint16_t UnalignedUint16 __attribute__((aligned(1), may_alias));

/* Avoids arithmetic on subnormal floats, which is slow on some processors. */
HW_INLINE float convert_half(uint32_t half) {
    constexpr uint32_t exponent_one = 1 << 23;
    constexpr uint32_t half_infinity = 31 * exponent_one;
    constexpr uint32_t bias_difference = (127 - 15) * exponent_one;
    uint32_t magnitude = (half & 0x7fff) << 13, sign = (half & 0x8000) << 16;
    /* Adding the bias difference twice gives infinity and NaN the float's maximum exponent. */
    uint32_t normal = magnitude + (magnitude >= half_infinity ? 2 * bias_difference : bias_difference);
    HwFloatBits subnormal = {.value = (float)(int32_t)magnitude * 0x1p-37F};
    return (HwFloatBits){(magnitude < exponent_one ? subnormal.bits : normal) | sign}.value;
}

HW_VECTORIZED static void convert_contiguous_halves(const UnalignedUint16 *halves, int count, float *restrict values) {
    for (int i = 0; i < count; i++)
        values[i] = convert_half(halves[i]);
}

void hw_convert_halves(const uint8_t *halves, ptrdiff_t step, int count, float *restrict values) {
    if (step == sizeof(uint16_t))
        convert_contiguous_halves((const UnalignedUint16 *)halves, count, values);
    else
        for (int i = 0; i < count; i++)
            values[i] = convert_half(*(const UnalignedUint16 *)(halves + i * step));
}

#ifdef __x86_64__
/* Returns the number of samples converted, a multiple of 16. Compilers do not vectorize loops with F16C. */
__attribute__((target("avx2,f16c"))) static int
convert_split_halves_f16c(const uint8_t *low_bytes, const uint8_t *high_bytes, int count, float *values) {
    int i = 0;
    for (; i + 16 <= count; i += 16) {
        __m128i low = _mm_loadu_si128((const __m128i *)(low_bytes + i));
        __m128i high = _mm_loadu_si128((const __m128i *)(high_bytes + i));
        _mm256_storeu_ps(values + i, _mm256_cvtph_ps(_mm_unpacklo_epi8(low, high)));
        _mm256_storeu_ps(values + i + 8, _mm256_cvtph_ps(_mm_unpackhi_epi8(low, high)));
    }
    return i;
}
#endif

void hw_convert_split_halves(const uint8_t *low_bytes, const uint8_t *high_bytes, int count, float *restrict values) {
    int i = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) /* every processor with AVX2 has F16C */
        i = convert_split_halves_f16c(low_bytes, high_bytes, count, values);
#endif
    for (; i < count; i++)
        values[i] = convert_half(low_bytes[i] | (uint32_t)high_bytes[i] << 8);
}
