#include "gbuffer/see_through.h"

#include "gbuffer/color_row.h"

/* Compares only with the pixels to the right and below, whose normals have no added creases yet. */
static bool is_flat(const HwRow *row, const HwRow *below, int x) {
    constexpr float MAX_NORMAL_DIFFERENCE = 1e-3F;
    int right = MIN(x + 1, row->width - 1);
    for (int i = HW_ROW_NORMAL; i < HW_ROW_NORMAL + 3; i++)
        if (hw_max(fabsf(row->channels[i][x] - row->channels[i][right]),
                   fabsf(row->channels[i][x] - below->channels[i][x])) > MAX_NORMAL_DIFFERENCE)
            return false;
    return true;
}

/* Returns the sum of 5x3 pixels. */
static float sum_neighborhood(const HwRow *above, const HwRow *row, const HwRow *below, int channel, int x) {
    constexpr int RADIUS = 2;
    float sum = 0;
    for (int i = MAX(x - RADIUS, 0); i <= MIN(x + RADIUS, row->width - 1); i++)
        sum += above->raw_beauty[channel][i] + row->raw_beauty[channel][i] + below->raw_beauty[channel][i];
    return sum;
}

/* The denoising albedo also holds the specular lobes and the glass's reflections, which add white and make it too
 * bright. Its largest component has the least of them, so that gives a gray light, and the blurred beauty the hue. */
static void replace_shading(const HwRow *above, HwRow *row, const HwRow *below, int x, float weight,
                            bool has_shadow_pass) {
    constexpr float DIFFUSE_FRACTION = 0.7F;
    constexpr float MIN_ALBEDO = 0.05F;
    constexpr float MIN_LIGHT = 1e-6F;
    float albedo =
        hw_max(DIFFUSE_FRACTION * hw_get_max_component(hw_get_color_row(row->denoising_albedo), x), MIN_ALBEDO);
    float light = hw_max(hw_get_max_component(hw_get_color_row(row->channels + HW_ROW_BEAUTY), x) / albedo, MIN_LIGHT);
    float hue[3];
    for (int i = 0; i < 3; i++)
        hue[i] = sum_neighborhood(above, row, below, i, x) + MIN_LIGHT;
    float max_hue = hw_max(hue[0], hw_max(hue[1], hue[2]));
    for (int i = 0; i < 3; i++) {
        float *albedo_value = &row->channels[HW_ROW_ALBEDO + i][x], *light_value = &row->channels[HW_ROW_LIGHT + i][x];
        *albedo_value = hw_mix(*albedo_value, hue[i] * albedo / max_hue, weight);
        *light_value = hw_mix(*light_value, light, weight);
    }
    row->channels[HW_ROW_NON_DIFFUSE][x] -= weight;
    if (!has_shadow_pass)
        row->channels[HW_ROW_SHADOW][x] = hw_get_luma(hw_get_color_row(row->channels + HW_ROW_LIGHT), x);
}

/* Adds the high-pass of the denoising normal. The normal itself would contradict the depth, from which strokes are
 * anchored. Only the magnitude of the result matters, so its space does not. */
static void add_creases(const HwRow *above, HwRow *row, const HwRow *below, int x, float weight) {
    constexpr float GAIN = 3;
    constexpr float NOISE_FLOOR = 0.06F;
    int left = MAX(x - 1, 0), right = MIN(x + 1, row->width - 1);
    for (int i = 0; i < 3; i++) {
        const float *center = row->denoising_normal[i];
        float mean = (center[left] + center[right] + above->denoising_normal[i][x] + below->denoising_normal[i][x]) / 4;
        float detail = center[x] - mean;
        row->channels[HW_ROW_NORMAL + i][x] += GAIN * weight * (detail - hw_clamp(detail, -NOISE_FLOOR, NOISE_FLOOR));
    }
}

void hw_see_through_glass(const HwConversion *conversion, const HwRow *above, HwRow *row, const HwRow *below) {
    bool has_normal = hw_requires_color_pass(conversion, HW_PASS_DENOISING_NORMAL);
    for (int x = 0; x < row->width; x++) {
        float weight = row->channels[HW_ROW_NON_DIFFUSE][x];
        if (weight > row->glass_fraction[x] && !is_flat(row, below, x))
            weight = row->glass_fraction[x];
        if (weight == 0)
            continue;
        replace_shading(above, row, below, x, weight, hw_uses_pass(conversion->parameters, HW_PASS_SHADOW));
        if (has_normal)
            add_creases(above, row, below, x, weight);
    }
}
