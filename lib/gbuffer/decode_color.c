#include "gbuffer/decode_color.h"

#include "gbuffer/sample_passes.h"

#include <float.h>

/* Slightly negative values come from filter ringing or from colors outside Rec. 709, and are clamped. */
constexpr float MIN_VALID_VALUE = -0.25F;
constexpr float MAX_RADIANCE = 6e4F; /* within the range of RGB9E5 */
constexpr float FALLBACK_COLOR = 0.5F;

HW_VECTORIZED static void scale_and_sanitize(float *values, int width, float gain, float max, float fallback) {
    int has_invalid = 0;
    HW_SIMD_FOR (x, 0, width) {
        int is_valid = (values[x] > MIN_VALID_VALUE) & (values[x] <= FLT_MAX);
        has_invalid |= !is_valid;
        values[x] = is_valid ? hw_clamp(values[x] * gain, 0, max) : HW_INVALID_VALUE;
    }
    if (has_invalid)
        hw_replace_invalid_values(values, width, width, fallback);
}

void hw_decode_color(const HwConversion *conversion, HwPassReader *reader, HwPass pass, int y, float *const color[3]) {
    bool is_radiance =
        pass == HW_PASS_LIGHT || pass == HW_PASS_INDIRECT || pass == HW_PASS_BEAUTY || pass == HW_PASS_EMISSION;
    float gain = is_radiance ? conversion->exposure_gain : 1, max = is_radiance ? MAX_RADIANCE : 1;
    if (pass <= HW_PASS_BEAUTY)
        hw_read_and_sample_color(conversion, reader, pass, y, color);
    else
        hw_read_color_row(reader, &conversion->passes[pass], y, color);
    for (int i = 0; i < 3; i++)
        if (gain != 1 || !hw_are_values_in_range(color[i], conversion->size.width, false, max))
            scale_and_sanitize(color[i], conversion->size.width, gain, max, FALLBACK_COLOR);
}

HW_VECTORIZED static void add_row(float *sums, const float *values, int width) {
    HW_SIMD_FOR (x, 0, width)
        sums[x] += values[x];
}

HW_VECTORIZED static void compute_luma(float *const color[3], int width, float *luma) {
    const float *r = color[0], *g = color[1], *b = color[2];
    HW_SIMD_FOR (x, 0, width)
        luma[x] = hw_luma(r[x], g[x], b[x]);
}

HW_VECTORIZED static bool is_opaque(const float *alpha, int width) {
    int has_transparency = 0;
    for (int x = 0; x < width; x++)
        has_transparency |= alpha[x] < 1;
    return !has_transparency;
}

HW_VECTORIZED static void composite_over_white(float *values, const float *alpha, int width, bool is_premultiplied) {
    HW_SIMD_FOR (x, 0, width)
        values[x] = values[x] * (is_premultiplied ? 1 : alpha[x]) + (1 - alpha[x]);
}

void hw_decode_colors(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row) {
    float *const *light = row->channels + HW_ROW_LIGHT, *const *beauty = row->channels + HW_ROW_BEAUTY;
    float *shadow = row->channels[HW_ROW_SHADOW];
    if (hw_requires_color_pass(conversion, HW_PASS_ALBEDO))
        hw_decode_color(conversion, reader, HW_PASS_ALBEDO, y, row->channels + HW_ROW_ALBEDO);
    if (hw_requires_color_pass(conversion, HW_PASS_LIGHT))
        hw_decode_color(conversion, reader, HW_PASS_LIGHT, y, light);
    if (hw_requires_color_pass(conversion, HW_PASS_SHADOW)) {
        hw_read_pass_row(reader, &conversion->passes[HW_PASS_SHADOW], 0, y, shadow);
        scale_and_sanitize(shadow, row->width, 1, 1, 1);
    } else if (hw_requires_plane(conversion, HW_PLANE_SHADOW) && hw_requires_color_pass(conversion, HW_PASS_LIGHT)) {
        compute_luma(light, row->width, shadow);
    }
    if (hw_requires_color_pass(conversion, HW_PASS_INDIRECT)) {
        hw_decode_color(conversion, reader, HW_PASS_INDIRECT, y, row->scratch);
        for (int i = 0; i < 3; i++)
            add_row(light[i], row->scratch[i], row->width);
    }
    if (!hw_requires_color_pass(conversion, HW_PASS_BEAUTY))
        return;
    hw_decode_color(conversion, reader, HW_PASS_BEAUTY, y, beauty);
    if (!is_opaque(row->alpha, row->width))
        for (int i = 0; i < 3; i++)
            composite_over_white(beauty[i], row->alpha, row->width,
                                 conversion->passes[HW_PASS_BEAUTY].image->bits == 0);
}
