// Three image pyramids, on the grids canvas/4, canvas/8 and canvas/16. No filter built on them reaches farther than
// about 60 canvas pixels, so that a moving figure has no halo.
#include "api/grid.glsl"
#include "paint/encoding.glsl"

#pragma pass canvas/4
#pragma target appearance rgba16f
#pragma channel vec3 absorbance
#pragma channel float light // in stops from full sun, times LIGHT_PER_STOP
#pragma target features rgba32f
#pragma channel float inverse_depth
#pragma channel float wire_density // 0 to 1
#pragma channel float leaf_density // the coverage by foliage, times brush.foliage
#pragma channel float edge_density // 0 to 1
#pragma target illumination rgba16f
#pragma channel vec2 light_tint              // the light's red and blue, over its luma
#pragma channel float non_diffuse            // 1 on metal, glass and emitters
#pragma channel float glint_minus_background // -1 to 1
#include "analysis/foliage.glsl"
#include "analysis/lighting.glsl"
#include "surface/anchor.glsl"

void main() {
    const float MIN_LIGHT = 0.004, FULL_COVERAGE = 0.9, ALBEDO_BIAS = 0.15, MIN_ALBEDO = 0.05;
    Prefiltered color = sample_channels(Target.prefiltered, UV);
    FineFeatures fine = sample_channels(Target.fine_features, UV);
    ivec2 quad = position_to_pixel(GRID_POSITION) >> 1;
    float leaf_density = Brush.foliage * mean(compute_foliage_mask(quad, sample_channels(Target.foliage_mask, UV),
                                                                   sample_channels_nearest(Target.foliage_color, UV)));
    // From the beauty, so that the colors of reflections, fog and glass count.
    ColorQuad beauty = load_beauty(quad), albedo = decode_albedo(load(GBuffer.albedo, quad));
    Quad mask = step(FULL_COVERAGE, load(GBuffer.coverage, quad));
    vec3 surface = mask * albedo + 1e-3, reflected = mask * beauty;
    float bias = ALBEDO_BIAS * luma(surface) + MIN_ALBEDO;
    vec3 light = (reflected + bias * luma(reflected) / luma(surface)) / (surface + bias) + MIN_LIGHT;
    float inverse_depth = sample_channels(Target.scene_guide, UV).inverse_depth;
    float non_diffuse = mean(decode_non_diffuse_fraction(load(GBuffer.albedo, quad)));
    // After filtering, the variance is only a rounding error in the light.
    store_channels(appearance, Appearance(color.absorbance, color.light_and_variance * (1.0 / LIGHT_STEPS)));
    store_channels(features, Features(inverse_depth, fine.wire * (1.0 - leaf_density),
                                      leaf_density, fine.edge_density));
    store_channels(illumination, Illumination(light.rb / luma(light), non_diffuse,
                                              -fine.background_minus_glint));
}

#pragma pass canvas/8
#pragma target appearance8 appearance
#pragma target features8 features
#pragma target illumination8 illumination

void main() {
    store(appearance8, downsample(Target.appearance));
    store(features8, downsample(Target.features));
    store(illumination8, downsample(Target.illumination));
}

#pragma pass canvas/16
#pragma target appearance16 appearance
#pragma target features16 features
#pragma target illumination16 illumination

void main() {
    store(appearance16, downsample(Target.appearance8));
    store(features16, downsample(Target.features8));
    store(illumination16, downsample(Target.illumination8));
}
