// The inputs of pen/darkness_map.glsl that vary slowly, gathered so that it needs few loads.
#pragma pass canvas/8
#pragma target darkness_context rgba32f
#pragma channel float inverse_depth // as in depth_context
#pragma channel float tone          // as in wide_detail_statistics
#pragma channel float edge_density  // the same
#pragma channel float gain          // the darkness per unit of tone
#pragma target darkness_weights rgba8
#pragma channel float relief      // as in depth_context
#pragma channel float foliage     // see sample_plant_weight
#pragma channel float fine_detail // as in wide_fine_detail
#pragma channel float backdrop    // 0 to 1: light tones are left as paper
#include "analysis/background.glsl"
#include "api/grid.glsl"
#include "pen/depth_cues.glsl"
#include "pen/plant_weight.glsl"

// 1 around lamps and glints, which a pen can only make shine by lightening their surroundings.
float compute_glow() {
    const vec2 SPECULAR_SQRT = vec2(0.7, 1.6);
    const float NEIGHBOR_WEIGHT = 0.35;
    float sum = 0.0;
    for (int i = 0; i < 9; i++) {
        BlockShading block = load_channels_clamped(Target.filtered_shading, TEXEL + ivec2(i % 3, i / 3) - 1);
        sum += NEIGHBOR_WEIGHT * linearstep(SPECULAR_SQRT.x, SPECULAR_SQRT.y, block.shading_sqrt.y);
    }
    return min(sum, 1.0);
}

// In a shot without a sky, a floor that recedes at a grazing angle is the backdrop.
float compute_backdrop_weight(DepthContext context) {
    const vec2 DEPTH_OCTAVES = vec2(-1.8, -0.9), GRAZING_TANGENT = vec2(4.0, 6.0); // octaves beyond the haze onset
    const float STRENGTH = precompute(min(max(10 * Tone.distance - 1.7, 0), 1)); // full from the default tone.distance
    return STRENGTH * (1.0 - get_sky_weight()) *
           linearstep(DEPTH_OCTAVES.x, DEPTH_OCTAVES.y, Camera.haze_onset - log2_approx(context.inverse_depth)) *
           linearstep(GRAZING_TANGENT.x, GRAZING_TANGENT.y, length(context.slope) / Camera.pixel_angle);
}

void main() {
    const float GLOW_LIGHTENING = 0.35;
    DepthContext context = load_channels(Target.depth_context, TEXEL);
    WideDetailStatistics wide = load_channels(Target.wide_detail_statistics, TEXEL);
    float gain = precompute(1 / (Tone.white - Tone.black)) * (1.0 - GLOW_LIGHTENING * compute_glow());
    store_channels(darkness_context, DarknessContext(context.inverse_depth, wide.tone, wide.edge_density, gain));
    store_channels(darkness_weights, DarknessWeights(context.relief, sample_plant_weight(UV, wide.edge_density),
                                                     sample_channels(Target.wide_fine_detail, UV).weight,
                                                     compute_backdrop_weight(context)));
}
