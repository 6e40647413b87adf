#include "gbuffer/reconstruct_shading.h"

#include "gbuffer/color_row.h"
#include "gbuffer/see_through.h"

#include <string.h>

/* Rare cases are tested for each block of this many pixels, and most blocks skip them. */
constexpr int BLOCK_SIZE = 64;

constexpr int STENCIL_PIXEL_COUNT = 3 * 3;

constexpr float DEFAULT_ALBEDO = 0.7F;

/* Between these lumas, a diffuse pass goes from black to very dark. */
constexpr float BLACK_LUMA = 0.001F;
constexpr float NEARLY_BLACK_LUMA = 0.004F;

/* Keeps divisions by a color finite. */
constexpr float EPSILON = 1e-4F;

typedef struct {
    const HwConversion *conversion;
    const HwRow *rows[3]; /* above, center and below */
    bool has_albedo, has_light, has_beauty;
    bool has_raw_light; /* light without the albedo */
    bool has_premultiplied_normals;
    const float *inverse_depth, *alpha;
    float *const *normal;
    float *coverage, *non_diffuse, *shadow;
    HwColorRow albedo, light, beauty;
    HwColorRow unmixed; /* the beauty, without the background on geometry and without geometry in the background */
} Shading;

/* Without transparency, a short normal indicates partial coverage only next to the background. Elsewhere it is a
 * crease. */
HW_VECTORIZED static void compute_coverage(const HwRow *above, HwRow *row, const HwRow *below) {
    const uint8_t *top = above->is_opaque_background, *center = row->is_opaque_background,
                  *bottom = below->is_opaque_background;
    const float *raw_coverage = row->raw_coverage, *alpha = row->alpha;
    float *coverage = row->channels[HW_ROW_COVERAGE];
    int width = row->width;
    HW_SIMD_FOR (x, 0, width) {
        float partial = raw_coverage[x], opacity = alpha[x];
        uint8_t touches_background = top[x - 1] | top[x] | top[x + 1] | center[x - 1] | center[x] | center[x + 1] |
                                     bottom[x - 1] | bottom[x] | bottom[x + 1];
        coverage[x] = touches_background ? partial : opacity;
    }
}

HW_VECTORIZED static bool has_partial_coverage(const Shading *shading, int start, int end) {
    const float *coverage = shading->coverage, *inverse_depth = shading->inverse_depth;
    int found = 0;
    for (int x = start; x < end; x++)
        found |= ((coverage[x] > 0) | (inverse_depth[x] > 0)) & (coverage[x] < 1);
    return found;
}

/* Sets `color` to the beauty of the nearby background pixel with the least coverage. Returns false if there is none. */
static bool find_background_color(const Shading *shading, int x, float color[3]) {
    constexpr int SEARCH_RADIUS = 3;
    constexpr float MAX_COVERAGE = 0.6F;
    constexpr float NEGLIGIBLE_COVERAGE = 0.02F;
    float min_coverage = MAX_COVERAGE;
    for (int distance = 0; distance <= SEARCH_RADIUS && min_coverage > NEGLIGIBLE_COVERAGE; distance++)
        for (int i = 0; i < 2 * 3; i++) { /* left and right in each row */
            const HwRow *row = shading->rows[i / 2];
            int neighbor = CLAMP(i % 2 ? x + distance : x - distance, 0, row->width - 1);
            if (row->channels[HW_ROW_INVERSE_DEPTH][neighbor] > 0 || row->raw_coverage[neighbor] >= min_coverage)
                continue;
            min_coverage = row->raw_coverage[neighbor];
            for (int k = 0; k < 3; k++)
                color[k] = row->channels[HW_ROW_BEAUTY + k][neighbor];
        }
    return min_coverage < MAX_COVERAGE;
}

/* Counts the geometry among the 3x3 pixels around `x`. */
static int count_geometry_pixels(const Shading *shading, int x) {
    int count = 0;
    for (int i = 0; i < STENCIL_PIXEL_COUNT; i++) {
        const HwRow *row = shading->rows[i / 3];
        count += row->channels[HW_ROW_INVERSE_DEPTH][CLAMP(x + i % 3 - 1, 0, row->width - 1)] > 0;
    }
    return count;
}

static float get_normal_length(const Shading *shading, int x) {
    float *const *normal = shading->normal;
    return sqrtf(normal[0][x] * normal[0][x] + normal[1][x] * normal[1][x] + normal[2][x] * normal[2][x]);
}

/* Whether geometry, and not a volume, causes the partial alpha of a pixel. */
static bool touches_geometry(const Shading *shading, int x) {
    return get_normal_length(shading, x) > 0 || count_geometry_pixels(shading, x) > 0;
}

/* Whether a pixel's alpha is that of its surface, and not of a silhouette. */
static bool is_transparent_surface(const Shading *shading, int x) {
    constexpr float MIN_EXCESS_LENGTH = 0.1F;
    return shading->alpha[x] < 1 && shading->inverse_depth[x] > 0 && shading->has_beauty &&
           (count_geometry_pixels(shading, x) == STENCIL_PIXEL_COUNT ||
            (shading->has_premultiplied_normals &&
             get_normal_length(shading, x) > shading->alpha[x] + MIN_EXCESS_LENGTH));
}

/* Composites the albedo over white, as the beauty is, and derives the light from both. A shadow catcher, which is black
 * with the shadow as its alpha, becomes a white surface in that shadow. */
static void composite_transparent_surface(const Shading *shading, HwRow *row, int x) {
    for (int i = 0; i < 3; i++) {
        float *albedo = &row->channels[HW_ROW_ALBEDO + i][x];
        *albedo = shading->has_albedo ? hw_min(*albedo + 1 - shading->alpha[x], 1) : 1;
    }
    HwRgb light = hw_divide_color(shading->beauty, shading->albedo, x);
    for (int i = 0; i < 3; i++)
        row->channels[HW_ROW_LIGHT + i][x] =
            shading->has_raw_light ? light.values[i] : row->channels[HW_ROW_BEAUTY + i][x];
    if (!hw_uses_pass(shading->conversion->parameters, HW_PASS_SHADOW))
        shading->shadow[x] = hw_get_luma(shading->light, x);
}

/* A silhouette pixel is either geometry or background by its depth. This removes the other from its colors. */
static void unmix_silhouette_pixel(const Shading *shading, HwRow *row, int x) {
    constexpr float MIN_COVERAGE = 0.1F;
    float coverage = hw_max(shading->coverage[x], MIN_COVERAGE), background[3] = {1, 1, 1};
    bool is_geometry = shading->inverse_depth[x] > 0;
    bool is_opaque = shading->alpha[x] == 1;
    /* Geometry was composited over white, but the background beside it may be a volume. */
    bool has_neighbor =
        shading->has_beauty && (is_opaque || !is_geometry) && find_background_color(shading, x, background);
    bool has_background = is_opaque ? has_neighbor : shading->has_beauty && touches_geometry(shading, x);
    for (int i = 0; i < 3; i++) {
        float *albedo = &row->channels[HW_ROW_ALBEDO + i][x], *unmixed = &row->scratch[i][x];
        if (is_geometry && shading->has_albedo)
            *albedo = hw_min(*albedo / coverage, 1);
        if (is_geometry && shading->has_light && !shading->has_raw_light)
            row->channels[HW_ROW_LIGHT + i][x] /= coverage;
        if (has_background)
            *unmixed = is_geometry ? hw_max(*unmixed - (1 - shading->coverage[x]) * background[i], 0) / coverage
                                   : background[i];
    }
}

/* Points `shading->unmixed` at the beauty or, if the block has silhouette pixels, at a corrected copy. */
static void unmix_silhouettes(Shading *shading, HwRow *row, int start, int end) {
    shading->unmixed = shading->beauty;
    if (!has_partial_coverage(shading, start, end))
        return;
    shading->unmixed = hw_get_color_row(row->scratch);
    for (int i = 0; i < 3; i++)
        memcpy(row->scratch[i] + start, row->channels[HW_ROW_BEAUTY + i] + start, (end - start) * sizeof(float));
    for (int x = start; x < end; x++)
        if (is_transparent_surface(shading, x))
            composite_transparent_surface(shading, row, x);
        else if (shading->coverage[x] > 0 && shading->coverage[x] < 1)
            unmix_silhouette_pixel(shading, row, x);
}

/* `quotient` may be `dividend`. */
HW_VECTORIZED static void divide_colors(HwColorRow dividend, HwColorRow divisor, float max, int start, int end,
                                        HwColorRow quotient) {
    HW_SIMD_FOR (x, start, end) {
        HwRgb color = hw_divide_color(dividend, divisor, x);
        quotient.r[x] = hw_min(color.values[0], max);
        quotient.g[x] = hw_min(color.values[1], max);
        quotient.b[x] = hw_min(color.values[2], max);
    }
}

/* One color does not distinguish a dark albedo from shadow. Most of the luma, to the power 5/8, is attributed to a gray
 * light, because strokes follow the light. Near black, where the hue is noise, the albedo becomes a dark gray. */
HW_VECTORIZED static void factor_color(HwColorRow color, int start, int end, HwColorRow albedo, HwColorRow light) {
    constexpr float NOISE_FLOOR = 0.02F;
    constexpr float ALBEDO_OF_BLACK = 0.25F;
    constexpr float MIN_LIGHT = 1e-6F;
    HW_SIMD_FOR (x, start, end) {
        float r = color.r[x], g = color.g[x], b = color.b[x];
        float root = sqrtf(hw_luma(r, g, b) / DEFAULT_ALBEDO);
        float intensity = hw_max(hw_max(root * sqrtf(sqrtf(root)), MIN_LIGHT), hw_max(r, hw_max(g, b)));
        float bias = ALBEDO_OF_BLACK * NOISE_FLOOR, scale = 1 / (intensity + NOISE_FLOOR);
        albedo.r[x] = (r + bias) * scale;
        albedo.g[x] = (g + bias) * scale;
        albedo.b[x] = (b + bias) * scale;
        light.r[x] = light.g[x] = light.b[x] = intensity;
    }
}

/* Lambertian light from above, to the left of and behind the camera. */
HW_VECTORIZED static void compute_key_light(const Shading *shading, int start, int end) {
    constexpr HwVector VIEW_DIRECTION = {-0.66, -0.62, -0.42};
    constexpr float AMBIENT = 0.1F;
    constexpr float WRAP = 0.04F;
    constexpr float DIFFUSE = 0.8F;
    HwMatrix to_world = hw_transpose(shading->conversion->parameters->camera.axes);
    HwVector direction = hw_transform(&to_world, VIEW_DIRECTION);
    float light_x = (float)direction.x, light_y = (float)direction.y, light_z = (float)direction.z;
    float gain = shading->conversion->exposure_gain;
    const float *nx = shading->normal[0], *ny = shading->normal[1], *nz = shading->normal[2];
    HwColorRow light = shading->light;
    HW_SIMD_FOR (x, start, end) {
        float cosine = nx[x] * light_x + ny[x] * light_y + nz[x] * light_z;
        light.r[x] = light.g[x] = light.b[x] = gain * (AMBIENT + WRAP * cosine + DIFFUSE * hw_max(cosine, 0));
    }
}

static void derive_albedo_and_light(const Shading *shading, int start, int end) {
    constexpr float MAX_DERIVED_LIGHT = 4;
    if (shading->has_albedo && shading->has_raw_light)
        return;
    if (shading->has_albedo && (shading->has_light || shading->has_beauty)) {
        divide_colors(shading->has_light ? shading->light : shading->unmixed, shading->albedo,
                      MAX_DERIVED_LIGHT * shading->conversion->exposure_gain, start, end, shading->light);
    } else if (shading->has_beauty && shading->has_raw_light) {
        divide_colors(shading->unmixed, shading->light, 1, start, end, shading->albedo);
    } else if (shading->has_beauty || (shading->has_light && !shading->has_raw_light)) {
        factor_color(shading->has_beauty ? shading->unmixed : shading->light, start, end, shading->albedo,
                     shading->light);
    } else {
        if (!shading->has_light)
            compute_key_light(shading, start, end);
        for (int i = 0; i < 3 && !shading->has_albedo; i++)
            hw_fill_row(shading->rows[1]->channels[HW_ROW_ALBEDO + i] + start, end - start, DEFAULT_ALBEDO);
    }
}

/* Metal, glass and emitters are black in the diffuse passes, but not in the beauty. A black dielectric also reflects,
 * but only a few percent of the incident light. Returns whether the block has non-diffuse or background pixels. */
HW_VECTORIZED static bool estimate_non_diffuse_fraction(const Shading *shading, int start, int end) {
    constexpr float DARK_ALBEDO = 0.025F;
    constexpr float MAX_ALBEDO = 0.06F;
    constexpr float MIN_SPECULAR_FRACTION = 0.45F;
    constexpr float FULL_SPECULAR_FRACTION = 0.85F;
    constexpr float DIELECTRIC_REFLECTANCE = 0.1F;
    constexpr float METAL_REFLECTANCE = 0.25F;
    constexpr float MIN_BORDER_FRACTION = 0.15F;
    constexpr float LIGHT_BIAS = 0.05F;
    HwColorRow albedo = shading->albedo, light = shading->light, beauty = shading->unmixed;
    const float *inverse_depth = shading->inverse_depth, *max_non_diffuse = shading->rows[1]->max_non_diffuse;
    float *non_diffuse = shading->non_diffuse;
    const uint8_t *top = shading->rows[0]->is_black_geometry, *center = shading->rows[1]->is_black_geometry,
                  *bottom = shading->rows[2]->is_black_geometry;
    int found = 0;
    HW_SIMD_FOR (x, start, end)
        found |= top[x] | center[x - 1] | center[x + 1] | bottom[x] | (hw_get_luma(albedo, x) < MAX_ALBEDO) |
                 (inverse_depth[x] == 0) | (non_diffuse[x] > 0);
    if (!found)
        return false;
    found = 0;
    HW_SIMD_FOR (x, start, end) {
        float total = hw_get_luma(beauty, x), albedo_luma = hw_get_luma(albedo, x);
        float specular = total - hw_luma(albedo.r[x] * light.r[x], albedo.g[x] * light.g[x], albedo.b[x] * light.b[x]);
        float reflectance = specular / (hw_get_luma(light, x) + LIGHT_BIAS);
        float not_dielectric = hw_max(hw_smoothstep(NEARLY_BLACK_LUMA, BLACK_LUMA, albedo_luma),
                                      hw_smoothstep(DIELECTRIC_REFLECTANCE, METAL_REFLECTANCE, reflectance));
        float fraction = hw_smoothstep(MIN_SPECULAR_FRACTION, FULL_SPECULAR_FRACTION, specular / (total + EPSILON)) *
                         hw_smoothstep(MAX_ALBEDO, DARK_ALBEDO, albedo_luma) * not_dielectric;
        /* A pixel on the border of metal has a part of the diffuse albedo, which would be a thin dark line. */
        int is_border = (top[x] | center[x - 1] | center[x + 1] | bottom[x]) & (center[x] ^ 1);
        float border_fraction =
            hw_smoothstep(MIN_BORDER_FRACTION, MIN_SPECULAR_FRACTION, specular / (total + EPSILON)) * not_dielectric;
        fraction = hw_select(is_border, border_fraction, fraction);
        fraction = hw_max(fraction * max_non_diffuse[x], non_diffuse[x]);
        non_diffuse[x] = inverse_depth[x] > 0 ? fraction : 0;
        found |= (fraction > 0) | (inverse_depth[x] == 0);
    }
    return found;
}

/* Factors the beauty of non-diffuse surfaces and of the background into an albedo and a gray light. A surface's luma
 * is split evenly, so that both its color and its shading show its reflections. The background's light is 1. */
HW_VECTORIZED static void derive_shading_from_beauty(const Shading *shading, int start, int end) {
    constexpr float MIN_LIGHT = 1e-6F;
    HwColorRow albedo = shading->albedo, light = shading->light, beauty = shading->unmixed;
    const float *inverse_depth = shading->inverse_depth, *non_diffuse = shading->non_diffuse;
    HW_SIMD_FOR (x, start, end) {
        int is_background = inverse_depth[x] == 0;
        float weight = hw_select(is_background, 1, non_diffuse[x]), complement = 1 - weight;
        float intensity =
            hw_max(hw_select(is_background, 1, sqrtf(hw_get_luma(beauty, x))), hw_get_max_component(beauty, x));
        float scale = weight / hw_max(intensity, MIN_LIGHT);
        intensity = hw_select(is_background, 1, intensity);
        albedo.r[x] = complement * albedo.r[x] + scale * beauty.r[x];
        albedo.g[x] = complement * albedo.g[x] + scale * beauty.g[x];
        albedo.b[x] = complement * albedo.b[x] + scale * beauty.b[x];
        light.r[x] = complement * light.r[x] + weight * intensity;
        light.g[x] = complement * light.g[x] + weight * intensity;
        light.b[x] = complement * light.b[x] + weight * intensity;
    }
}

/* Without a beauty, a surface that is black in the diffuse passes becomes gray under a hemisphere light, and the
 * background white. The beauty is the product of albedo and light. */
HW_VECTORIZED static void synthesize_beauty(const Shading *shading, int start, int end) {
    constexpr float GRAY_ALBEDO = 0.35F;
    constexpr float HEMISPHERE_MEAN = 0.45F;
    constexpr float HEMISPHERE_AMPLITUDE = 0.35F;
    HwColorRow albedo = shading->albedo, light = shading->light, beauty = shading->beauty;
    const float *inverse_depth = shading->inverse_depth, *normal_z = shading->normal[2];
    float *non_diffuse = shading->non_diffuse;
    float gain = shading->conversion->exposure_gain, light_weight = shading->has_light ? 1 : 0;
    HW_SIMD_FOR (x, start, end) {
        int is_background = inverse_depth[x] == 0;
        float weight =
            hw_smoothstep(NEARLY_BLACK_LUMA, BLACK_LUMA, hw_get_luma(albedo, x) + light_weight * hw_get_luma(light, x));
        float intensity = gain * (HEMISPHERE_MEAN + HEMISPHERE_AMPLITUDE * normal_z[x]);
        non_diffuse[x] = is_background ? 0 : hw_max(non_diffuse[x], weight);
        beauty.r[x] = (albedo.r[x] = is_background ? 1 : hw_mix(albedo.r[x], GRAY_ALBEDO, weight)) *
                      (light.r[x] = is_background ? 1 : hw_mix(light.r[x], intensity, weight));
        beauty.g[x] = (albedo.g[x] = is_background ? 1 : hw_mix(albedo.g[x], GRAY_ALBEDO, weight)) *
                      (light.g[x] = is_background ? 1 : hw_mix(light.g[x], intensity, weight));
        beauty.b[x] = (albedo.b[x] = is_background ? 1 : hw_mix(albedo.b[x], GRAY_ALBEDO, weight)) *
                      (light.b[x] = is_background ? 1 : hw_mix(light.b[x], intensity, weight));
    }
}

/* Without a shadow pass, thresholds the direct light that hw_decode_colors left in the shadow channel or, where that is
 * unavailable, the total light. */
HW_VECTORIZED static void compute_shadow(const Shading *shading, int width, bool has_shadow_pass) {
    constexpr float SHADOWED_LIGHT = 0.12F;
    constexpr float SUNLIT_LIGHT = 0.36F;
    const float *inverse_depth = shading->inverse_depth, *non_diffuse = shading->non_diffuse;
    float *shadow = shading->shadow, direct_weight = shading->has_raw_light ? 1 : 0;
    HwColorRow light = shading->light;
    HW_SIMD_FOR (x, 0, width) {
        float stored = shadow[x];
        float intensity =
            hw_mix(hw_get_luma(light, x), direct_weight > 0 ? stored : 0, direct_weight * (1 - non_diffuse[x]));
        shadow[x] = inverse_depth[x] == 0 ? 1
                    : has_shadow_pass     ? stored
                                          : hw_smoothstep(SHADOWED_LIGHT, SUNLIT_LIGHT, intensity);
    }
}

void hw_reconstruct_shading(const HwConversion *conversion, const HwRow *above, HwRow *row, const HwRow *below) {
    const HwDecodeParameters *parameters = conversion->parameters;
    float *const *channels = row->channels;
    Shading shading = {.conversion = conversion,
                       .rows = {above, row, below},
                       .has_albedo = hw_uses_pass(parameters, HW_PASS_ALBEDO),
                       .has_light = hw_uses_pass(parameters, HW_PASS_LIGHT),
                       .has_beauty = hw_uses_pass(parameters, HW_PASS_BEAUTY),
                       .has_raw_light = hw_uses_pass(parameters, HW_PASS_LIGHT) && !parameters->light_includes_albedo,
                       .has_premultiplied_normals = hw_has_premultiplied_normals(conversion),
                       .inverse_depth = channels[HW_ROW_INVERSE_DEPTH],
                       .alpha = row->alpha,
                       .normal = channels + HW_ROW_NORMAL,
                       .coverage = channels[HW_ROW_COVERAGE],
                       .non_diffuse = channels[HW_ROW_NON_DIFFUSE],
                       .shadow = channels[HW_ROW_SHADOW],
                       .albedo = hw_get_color_row(channels + HW_ROW_ALBEDO),
                       .light = hw_get_color_row(channels + HW_ROW_LIGHT),
                       .beauty = hw_get_color_row(channels + HW_ROW_BEAUTY)};
    compute_coverage(above, row, below);
    int shaded_width = hw_requires_shading(conversion) ? row->width : 0;
    for (int start = 0; start < shaded_width; start += BLOCK_SIZE) {
        int end = MIN(start + BLOCK_SIZE, row->width);
        unmix_silhouettes(&shading, row, start, end);
        derive_albedo_and_light(&shading, start, end);
        if (!shading.has_beauty)
            synthesize_beauty(&shading, start, end);
        else if (estimate_non_diffuse_fraction(&shading, start, end))
            derive_shading_from_beauty(&shading, start, end);
    }
    if (hw_requires_color_pass(conversion, HW_PASS_DENOISING_ALBEDO))
        hw_see_through_glass(conversion, above, row, below);
    if (hw_requires_plane(conversion, HW_PLANE_SHADOW))
        compute_shadow(&shading, row->width, hw_uses_pass(parameters, HW_PASS_SHADOW));
}
