#include "gbuffer/decode_material.h"

#include "gbuffer/color_row.h"
#include "gbuffer/decode_color.h"

#include <string.h>

/* Keeps divisions by a color finite. */
constexpr float EPSILON = 1e-6F;

/* Without a transmission or glossy lobe that outweighs this diffuse albedo, a surface is diffuse. */
constexpr float MAX_NON_DIFFUSE_ALBEDO = 0.25F;

HW_VECTORIZED static bool is_black(HwColorRow color, int width) {
    int has_color = 0;
    HW_SIMD_FOR (x, 0, width)
        has_color |= color.r[x] + color.g[x] + color.b[x] > 0;
    return !has_color;
}

/* Returns the light under which `new_albedo` has the radiance of `albedo` under `light` plus `emission`. */
HW_INLINE float add_emitted_light(float light, float albedo, float emission, float emitted_light, float new_albedo) {
    float bias = EPSILON * hw_max(light, emitted_light);
    return (albedo * light + emission + bias) / (new_albedo + EPSILON);
}

/* Up to 1, emission is an albedo under a light of 1, so an unlit material is an evenly lit diffuse one. A brighter
 * emitter is a lamp: it is non-diffuse, its albedo is its hue, and its light is its intensity. */
HW_VECTORIZED static void add_emission(const HwConversion *conversion, HwColorRow emission, HwRow *row) {
    constexpr float MIN_LAMP_EMISSION = 1.05F;
    constexpr float FULL_LAMP_EMISSION = 2;
    HwColorRow albedo = hw_get_color_row(row->channels + HW_ROW_ALBEDO);
    HwColorRow light = hw_get_color_row(row->channels + HW_ROW_LIGHT);
    float *non_diffuse = row->channels[HW_ROW_NON_DIFFUSE], *direct_light = row->channels[HW_ROW_SHADOW];
    float gain = conversion->exposure_gain, inverse_gain = 1 / gain;
    int is_lit = conversion->parameters->light_includes_albedo, width = row->width;
    int has_direct_light = !hw_uses_pass(conversion->parameters, HW_PASS_SHADOW);
    HW_SIMD_FOR (x, 0, width) {
        float r = albedo.r[x] + emission.r[x] * inverse_gain, g = albedo.g[x] + emission.g[x] * inverse_gain,
              b = albedo.b[x] + emission.b[x] * inverse_gain;
        float scale = 1 / hw_max(hw_max(r, 1), hw_max(g, b)), intensity = hw_get_max_component(emission, x);
        int emits = intensity > 0;
        r *= scale;
        g *= scale;
        b *= scale;
        /* A channel without albedo takes the light of the others. */
        float emitted_light = intensity / (hw_max(r, hw_max(g, b)) + EPSILON);
        float light_r = add_emitted_light(light.r[x], albedo.r[x], emission.r[x], emitted_light, r);
        float light_g = add_emitted_light(light.g[x], albedo.g[x], emission.g[x], emitted_light, g);
        float light_b = add_emitted_light(light.b[x], albedo.b[x], emission.b[x], emitted_light, b);
        light.r[x] = hw_select(emits & !is_lit, light_r, light.r[x] + emission.r[x]);
        light.g[x] = hw_select(emits & !is_lit, light_g, light.g[x] + emission.g[x]);
        light.b[x] = hw_select(emits & !is_lit, light_b, light.b[x] + emission.b[x]);
        direct_light[x] += hw_select(has_direct_light, emitted_light, 0);
        albedo.r[x] = r;
        albedo.g[x] = g;
        albedo.b[x] = b;
        non_diffuse[x] = hw_smoothstep(MIN_LAMP_EMISSION, FULL_LAMP_EMISSION, intensity * inverse_gain);
    }
}

/* Sets `is_black_geometry`. Returns whether any pixel is dark enough to be glass. */
HW_VECTORIZED static bool find_dark_geometry(HwRow *row) {
    constexpr float MAX_BLACK_ALBEDO = 1e-3F;
    uint8_t *is_black_geometry = row->is_black_geometry;
    HwColorRow albedo = hw_get_color_row(row->channels + HW_ROW_ALBEDO);
    const float *inverse_depth = row->channels[HW_ROW_INVERSE_DEPTH];
    int found = 0, width = row->width;
    HW_SIMD_FOR (x, 0, width) {
        float luma = hw_select(inverse_depth[x] > 0, hw_get_luma(albedo, x), 1);
        found |= luma < MAX_NON_DIFFUSE_ALBEDO;
        is_black_geometry[x] = luma < MAX_BLACK_ALBEDO;
    }
    return found;
}

HW_VECTORIZED static void add_transmission(HwColorRow transmission, HwRow *row) {
    constexpr float MIN_FRACTION = 0.5F;
    constexpr float FULL_FRACTION = 0.85F;
    constexpr float FULL_WEIGHT_ALBEDO = 0.12F;
    HwColorRow albedo = hw_get_color_row(row->channels + HW_ROW_ALBEDO);
    float *non_diffuse = row->channels[HW_ROW_NON_DIFFUSE], *glass_fraction = row->glass_fraction;
    int width = row->width;
    HW_SIMD_FOR (x, 0, width) {
        float transmittance = hw_get_luma(transmission, x), diffuse = hw_get_luma(albedo, x);
        float weight = hw_smoothstep(MIN_FRACTION, FULL_FRACTION, transmittance / (transmittance + diffuse + EPSILON)) *
                       hw_smoothstep(MAX_NON_DIFFUSE_ALBEDO, FULL_WEIGHT_ALBEDO, diffuse);
        non_diffuse[x] = hw_max(non_diffuse[x], weight);
        glass_fraction[x] = weight;
    }
}

/* A low glossy color rules out metal, but a high one proves nothing: Blender 3 writes 1 for any specular lobe. */
HW_VECTORIZED static void limit_by_glossy_color(HwColorRow glossy, HwRow *row) {
    constexpr float DIELECTRIC_REFLECTANCE = 0.08F;
    constexpr float METAL_REFLECTANCE = 0.2F;
    float *max_non_diffuse = row->max_non_diffuse;
    int width = row->width;
    HW_SIMD_FOR (x, 0, width)
        max_non_diffuse[x] = hw_smoothstep(DIELECTRIC_REFLECTANCE, METAL_REFLECTANCE, hw_get_max_component(glossy, x));
}

static void decode_denoising_passes(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row) {
    hw_fill_row(row->glass_fraction, row->width, 0);
    hw_decode_color(conversion, reader, HW_PASS_DENOISING_ALBEDO, y, row->denoising_albedo);
    for (int i = 0; i < 3; i++)
        memcpy(row->raw_beauty[i], row->channels[HW_ROW_BEAUTY + i], row->width * sizeof(float));
    for (int i = 0; i < 3 && hw_requires_color_pass(conversion, HW_PASS_DENOISING_NORMAL); i++) {
        float *values = row->denoising_normal[i];
        hw_read_pass_row(reader, &conversion->passes[HW_PASS_DENOISING_NORMAL], i, y, values);
        for (int x = 0; x < row->width; x++)
            values[x] = hw_clamp(values[x], -1, 1);
    }
}

void hw_decode_materials(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row) {
    HwColorRow color = hw_get_color_row(row->scratch);
    hw_fill_row(row->channels[HW_ROW_NON_DIFFUSE], row->width, 0);
    hw_fill_row(row->max_non_diffuse, row->width, 1);
    if (hw_requires_color_pass(conversion, HW_PASS_DENOISING_ALBEDO))
        decode_denoising_passes(conversion, reader, y, row);
    if (hw_requires_color_pass(conversion, HW_PASS_EMISSION)) {
        hw_decode_color(conversion, reader, HW_PASS_EMISSION, y, row->scratch);
        if (!is_black(color, row->width))
            add_emission(conversion, color, row);
    }
    if (!hw_requires_color_pass(conversion, HW_PASS_ALBEDO) || !find_dark_geometry(row) ||
        !hw_requires_color_pass(conversion, HW_PASS_TRANSMISSION))
        return;
    hw_decode_color(conversion, reader, HW_PASS_TRANSMISSION, y, row->scratch);
    if (!is_black(color, row->width))
        add_transmission(color, row);
    if (hw_requires_color_pass(conversion, HW_PASS_GLOSSY)) {
        hw_decode_color(conversion, reader, HW_PASS_GLOSSY, y, row->scratch);
        limit_by_glossy_color(color, row);
    }
}
