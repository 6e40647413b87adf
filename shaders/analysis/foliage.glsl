// The pixels of the plants that analysis/foliage_detection.glsl found.
#include "analysis/leaf_chroma.glsl"
#include "api/camera.glsl"
#include "api/gbuffer.glsl"

// How far a leaf may be from its canopy's mean depth, in the footprints of canvas pixels.
float get_canopy_thickness(float grass) { return 200.0 + 400.0 * grass; }

// How far each pixel is in front of a canopy, in the same unit.
Quad compute_canopy_offset(Quad inverse_depth, float canopy_log_inverse_depth) {
    const float LN_2 = 0.7;
    return (log2_approx(inverse_depth) - canopy_log_inverse_depth) * (LN_2 / Camera.pixel_angle);
}

// 1 where the albedo is like that of the plant's leaves.
Quad match_leaf_color(ivec4 albedo_words, FoliageColor leaves) {
    ColorQuad color = decode_albedo_sqrt(albedo_words);
    Quad red = compute_red_chroma(color) - leaves.chroma.x, blue = compute_blue_chroma(color) - leaves.chroma.y;
    return saturate(2.0 - (red * red + blue * blue) * (1.0 / leaves.squared_tolerance));
}

// Returns 0 to 1. `plant` and `leaves` are from near `quad`. Leaves far behind the canopy do not count.
Quad compute_foliage_mask(ivec2 quad, FoliageMask plant, FoliageColor leaves) {
    Quad offset = compute_canopy_offset(load_clamped(GBuffer.inverse_depth, quad), plant.log_inverse_depth);
    // At the plant's rim, what lies behind the canopy is more likely a wall than a leaf.
    const float RIM_GAIN = 1.6;
    const vec2 PROTRUDING_OFFSET = vec2(-15, 0);
    Quad weight = lerp(Quad(saturate(RIM_GAIN * plant.foliage)), Quad(plant.proximity),
                       linearstep(PROTRUDING_OFFSET.x, PROTRUDING_OFFSET.y, offset));
    return weight * match_leaf_color(load_clamped(GBuffer.albedo, quad), leaves) *
           saturate(3.0 - max(2.0 * offset, -offset) * (1.0 / get_canopy_thickness(plant.grass)));
}

Quad load_foliage_mask(ivec2 quad) {
    vec2 uv = vec2(2 * quad + 1) * precompute(1 / GBuffer.size);
    return compute_foliage_mask(quad, sample_channels(Target.foliage_mask, uv),
                                sample_channels(Target.foliage_color, uv));
}
