/* Operations on rows of RGB colors that the shading stages share. */
#pragma once

#include "core/simd.h"

typedef struct {
    float *r, *g, *b;
} HwColorRow;

static inline HwColorRow hw_get_color_row(float *const channels[3]) {
    return (HwColorRow){channels[0], channels[1], channels[2]};
}

HW_INLINE float hw_get_luma(HwColorRow color, int x) {
    return hw_luma(color.r[x], color.g[x], color.b[x]);
}

HW_INLINE float hw_get_max_component(HwColorRow color, int x) {
    return hw_max(color.r[x], hw_max(color.g[x], color.b[x]));
}

typedef struct {
    float values[3];
} HwRgb;

/* A regularized division: where a channel of `divisor` is black, the quotient is that of the lumas. */
HW_INLINE HwRgb hw_divide_color(HwColorRow dividend, HwColorRow divisor, int x) {
    constexpr float REGULARIZATION = 0.05F;
    constexpr float EPSILON = 1e-4F;
    float luma = hw_get_luma(divisor, x), divisor_bias = REGULARIZATION * luma + EPSILON;
    float dividend_bias = divisor_bias * hw_get_luma(dividend, x) / (luma + EPSILON);
    return (HwRgb){{(dividend.r[x] + dividend_bias) / (divisor.r[x] + divisor_bias),
                    (dividend.g[x] + dividend_bias) / (divisor.g[x] + divisor_bias),
                    (dividend.b[x] + dividend_bias) / (divisor.b[x] + divisor_bias)}};
}
