/* Helpers for loops over rows of floats that the compiler vectorizes. */
#pragma once

#include <stdint.h>

/* Compiles a function for AVX2 too; the dynamic loader selects the variant that the CPU supports. */
#if defined(__x86_64__) && !defined(__clang__)
#define HW_VECTORIZED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define HW_VECTORIZED
#endif

/* GCC inlines only always_inline functions into one that is HW_VECTORIZED. */
#define HW_INLINE static inline __attribute__((always_inline))

/* A loop over [start, end) without dependencies between its iterations. */
#ifdef __clang__
#define HW_SIMD_FOR(x, start, end)                                                                                     \
    _Pragma("clang loop vectorize(assume_safety)") for (int x = (start); (x) < (end); (x)++)
#else
#define HW_SIMD_FOR(x, start, end) _Pragma("GCC ivdep") for (int x = (start); (x) < (end); (x)++)
#endif

typedef union {
    uint32_t bits;
    float value;
} HwFloatBits;

/* `condition ? a : b`, for a condition of 0 or 1. Where several conditionals share a condition, GCC merges them into
 * branches that it cannot vectorize; bit masks prevent that. */
HW_INLINE float hw_select(int condition, float a, float b) {
    uint32_t mask = -(uint32_t)condition;
    return (HwFloatBits){((HwFloatBits){.value = a}.bits & mask) | ((HwFloatBits){.value = b}.bits & ~mask)}.value;
}

/* These two return `b` if `a` is NaN. Unlike fminf and fmaxf, each is one instruction. */
HW_INLINE float hw_min(float a, float b) {
    return a < b ? a : b;
}

HW_INLINE float hw_max(float a, float b) {
    return a > b ? a : b;
}

HW_INLINE float hw_clamp(float value, float min, float max) {
    return hw_min(hw_max(value, min), max);
}

HW_INLINE float hw_mix(float a, float b, float weight) {
    return a + (b - a) * weight;
}

/* As in GLSL, but `edge1` may be less than `edge0`. */
HW_INLINE float hw_smoothstep(float edge0, float edge1, float value) {
    float t = hw_clamp((value - edge0) * (1 / (edge1 - edge0)), 0, 1);
    return t * t * (3 - 2 * t);
}

/* With the weights of Rec. 709. */
HW_INLINE float hw_luma(float red, float green, float blue) {
    return 0.2126F * red + 0.7152F * green + 0.0722F * blue;
}

HW_INLINE void hw_fill_row(float *values, int count, float value) {
    for (int x = 0; x < count; x++)
        values[x] = value;
}
