/* Single-precision 2D vectors, with the arithmetic operators of GCC's vector extension. */
#pragma once

#include <math.h>

typedef float HwPoint __attribute__((vector_size(2 * sizeof(float))));

static inline float hw_dot2(HwPoint a, HwPoint b) {
    return a[0] * b[0] + a[1] * b[1];
}

static inline float hw_cross2(HwPoint a, HwPoint b) {
    return a[0] * b[1] - a[1] * b[0];
}

static inline float hw_length2(HwPoint a) {
    return sqrtf(hw_dot2(a, a));
}

/* Returns zero for the zero vector. */
static inline HwPoint hw_normalize2(HwPoint a) {
    return a * (1 / (hw_length2(a) + 1e-20F));
}

/* Rotates by 90 degrees, from x toward y. */
static inline HwPoint hw_rotate2(HwPoint a) {
    return (HwPoint){-a[1], a[0]};
}
