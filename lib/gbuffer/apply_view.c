#include "gbuffer/apply_view.h"

#include "gbuffer/color_row.h"

/* The view applies to straight colors: the white behind a transparent pixel is paper. */
HW_VECTORIZED static void remove_white(const float *beauty, const float *alpha, int width, float *straight) {
    constexpr float MIN_ALPHA = 1e-3F;
    HW_SIMD_FOR (x, 0, width)
        straight[x] = hw_max(beauty[x] - (1 - alpha[x]), 0) / hw_max(alpha[x], MIN_ALPHA);
}

HW_VECTORIZED static void multiply_rows(const float *albedo, const float *light, int width, float *product) {
    HW_SIMD_FOR (x, 0, width)
        product[x] = albedo[x] * light[x];
}

/* `diffuse` and the albedo are transformed. The background's albedo is its beauty where that was brighter than white or
 * is transparent, and a transparent surface is white under the light that gives its beauty. */
HW_VECTORIZED static void restore_light(HwRow *row, HwColorRow diffuse, const float *peak_albedo) {
    constexpr float MIN_ALBEDO = 1e-4F;
    constexpr float CLIPPED_ALBEDO = 0.999F;
    const float *inverse_depth = row->channels[HW_ROW_INVERSE_DEPTH], *alpha = row->alpha;
    int width = row->width;
    for (int i = 0; i < 3; i++) {
        float *albedo = row->channels[HW_ROW_ALBEDO + i], *light = row->channels[HW_ROW_LIGHT + i];
        const float *beauty = row->channels[HW_ROW_BEAUTY + i], *product = i == 0   ? diffuse.r
                                                                           : i == 1 ? diffuse.g
                                                                                    : diffuse.b;
        HW_SIMD_FOR (x, 0, width) {
            int is_background = inverse_depth[x] == 0, is_transparent = alpha[x] < 1;
            int is_clipped = peak_albedo[x] > CLIPPED_ALBEDO;
            float color = hw_select(is_background & (is_clipped | is_transparent), beauty[x], albedo[x]);
            color = hw_select(is_transparent & is_clipped, 1, color);
            float radiance = hw_select(is_transparent & is_clipped, beauty[x], product[x]);
            light[x] = hw_select(is_background, 1, (radiance + MIN_ALBEDO * light[x]) / (color + MIN_ALBEDO));
            albedo[x] = color;
        }
    }
}

HW_VECTORIZED static void add_white(const float *straight, const float *alpha, int width, float *beauty) {
    HW_SIMD_FOR (x, 0, width)
        beauty[x] = straight[x] * alpha[x] + (1 - alpha[x]);
}

void hw_apply_view(const HwConversion *conversion, HwRow *row) {
    float *const *albedo = row->channels + HW_ROW_ALBEDO, *const *beauty = row->channels + HW_ROW_BEAUTY;
    bool has_shading = hw_requires_plane(conversion, HW_PLANE_ALBEDO) || hw_requires_plane(conversion, HW_PLANE_LIGHT);
    if (!has_shading && !hw_requires_plane(conversion, HW_PLANE_BEAUTY))
        return;
    for (int i = 0; i < 3; i++)
        remove_white(beauty[i], row->alpha, row->width, beauty[i]);
    hw_apply_view_lut(conversion->view, beauty, row->width);
    for (int i = 0; i < 3; i++)
        add_white(beauty[i], row->alpha, row->width, beauty[i]);
    if (!has_shading)
        return;
    float *peak_albedo = row->scratch[3];
    for (int x = 0; x < row->width; x++)
        peak_albedo[x] = hw_get_max_component(hw_get_color_row(albedo), x);
    for (int i = 0; i < 3; i++)
        multiply_rows(albedo[i], row->channels[HW_ROW_LIGHT + i], row->width, row->scratch[i]);
    hw_apply_view_lut(conversion->view, row->scratch, row->width);
    hw_apply_view_lut(conversion->view, albedo, row->width);
    restore_light(row, hw_get_color_row(row->scratch), peak_albedo);
}

void hw_apply_view_to_scene(const HwViewLut *view, HwSceneStatistics *scene) {
    double gain = exp2(scene->exposure);
    HwVector color = hw_scale(scene->background_color, gain);
    float red = hw_max((float)color.x, 0), green = hw_max((float)color.y, 0), blue = hw_max((float)color.z, 0);
    hw_apply_view_lut(view, (float *[]){&red, &green, &blue}, 1);
    scene->background_color = hw_scale((HwVector){red, green, blue}, 1 / gain);
    scene->has_view = true;
}
