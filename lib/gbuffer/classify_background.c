#include "gbuffer/classify_background.h"

/* The shortest normal of geometry. It is longer where the normal is the only evidence. */
constexpr float MIN_LENGTH_WITH_DEPTH = 0.002F;
constexpr float MIN_LENGTH_WITHOUT_DEPTH = 0.1F;

/* A background pixel keeps a normal in this range of lengths: it is a thin feature that the depth's ray missed. */
constexpr float MIN_THIN_FEATURE_LENGTH = 0.04F;
constexpr float MAX_THIN_FEATURE_LENGTH = 0.8F;

constexpr float MIN_FULL_COVERAGE_LENGTH = 0.985F;

/* Anti-aliasing multiplies the normal by the coverage. `background_gain` is 1 if that also holds in the background, and
 * else 0. With `allows_zero_alpha`, a shadow catcher is also geometry outside its shadows. */
HW_VECTORIZED static void classify_pixels(HwRow *row, float min_length, float background_gain, int allows_zero_alpha) {
    float *inverse_depth = row->channels[HW_ROW_INVERSE_DEPTH], *coverage = row->raw_coverage;
    const float *alpha = row->alpha;
    float *nx = row->channels[HW_ROW_NORMAL], *ny = row->channels[HW_ROW_NORMAL + 1],
          *nz = row->channels[HW_ROW_NORMAL + 2];
    int width = row->width;
    HW_SIMD_FOR (x, 0, width) {
        float length = sqrtf(nx[x] * nx[x] + ny[x] * ny[x] + nz[x] * nz[x]), opacity = alpha[x];
        float stored_inverse_depth = inverse_depth[x], geometry_gain = 1 / hw_max(length, 1);
        int is_geometry = (stored_inverse_depth > 0) & (length > min_length) & ((opacity > 0) | allows_zero_alpha);
        int is_thin_feature = (length > MIN_THIN_FEATURE_LENGTH) & (length < MAX_THIN_FEATURE_LENGTH) & (opacity > 0);
        float gain = hw_select(is_geometry, geometry_gain, hw_select(is_thin_feature, background_gain, 0));
        float normal_coverage =
            hw_select(length > MIN_FULL_COVERAGE_LENGTH, 1, length) * hw_select(is_geometry, 1, background_gain);
        coverage[x] = hw_select(opacity < 1, opacity, normal_coverage);
        inverse_depth[x] = hw_select(is_geometry, stored_inverse_depth, 0);
        nx[x] *= gain;
        ny[x] *= gain;
        nz[x] *= gain;
    }
    uint8_t *is_opaque_background = row->is_opaque_background;
    HW_SIMD_FOR (x, 0, width)
        is_opaque_background[x] = (inverse_depth[x] == 0) & (alpha[x] == 1);
}

HW_VECTORIZED static void fill_background(HwFloatBits *values, const float *inverse_depth, int width,
                                          HwFloatBits background) {
    HW_SIMD_FOR (x, 0, width) {
        uint32_t bits = values[x].bits;
        values[x].bits = inverse_depth[x] > 0 ? bits : background.bits;
    }
}

void hw_classify_background(const HwConversion *conversion, HwRow *row) {
    const HwDecodeParameters *parameters = conversion->parameters;
    classify_pixels(row, hw_uses_depth_or_position(parameters) ? MIN_LENGTH_WITH_DEPTH : MIN_LENGTH_WITHOUT_DEPTH,
                    hw_uses_pass(parameters, HW_PASS_NORMAL) && !parameters->background_has_normals ? 1 : 0,
                    hw_has_premultiplied_normals(conversion) && hw_uses_depth_or_position(parameters));
    for (int i = HW_ROW_OBJECT; i < HW_ROW_FIRST_FILTERED; i++)
        if (hw_is_channel_required(conversion->planes, i))
            fill_background((HwFloatBits *)row->channels[i], row->channels[HW_ROW_INVERSE_DEPTH], row->width,
                            (HwFloatBits){.value = i >= HW_ROW_REST && i < HW_ROW_UV ? HW_NO_REST_POSITION : 0});
}
