// Converts the tone to darkness, with the adjustments of the [tone] section. pen/darkness.glsl reads the result.
#pragma pass gbuffer/2
#pragma target darkness_map rgba32i
#pragma channel unorm8x4 darkness         // over MAX_DARKNESS; 0 is bare paper, and 1 is black
#pragma channel unorm8x4 thin_darkness    // 0 to 1: the excess over the close neighborhood
#pragma channel unorm8x4 blurred_darkness // over MAX_DARKNESS
#pragma channel unorm8x4 clutter          // see encode_clutter
#include "api/gbuffer.glsl"
#include "api/stencil.glsl"
#include "pen/darkness_encoding.glsl"
#include "pen/depth_cues.glsl"
#include "pen/sky_darkness.glsl"

// 0 where a G-buffer pixel is as wide as the blurs, so that a difference from them is only aliasing.
float DETAIL_GAIN = precompute(min(max((GBuffer.scale - 0.14) / 0.11, 0), 1));

Quad load_clipped_tone(ivec2 quad) { return min(load_channels_clamped(Target.denoised_tone, quad).tone, MAX_TONE); }

// The layers threshold the tone, so a coarse one is slightly blurred against jaggies.
Quad load_antialiased_tone() {
    Quad center = min(load_channels(Target.denoised_tone, TEXEL).tone, MAX_TONE);
#if GBuffer.scale < 0.75
    const float SIDE_WEIGHT = precompute(0.05 + 0.12 * GBuffer.scale);
    Quad sides = Quad(0);
    for (int axis = 0; axis < 2; axis++)
        sides += get_previous_pixels(axis, load_clipped_tone(TEXEL - AXIS_STEP(axis)), center) +
                 get_next_pixels(axis, center, load_clipped_tone(TEXEL + AXIS_STEP(axis)));
    center += SIDE_WEIGHT * (sides - 4.0 * center);
#endif
    return center;
}

// Interpolated to each pixel of the quad.
Quad load_tone_deficit() {
    BilinearSample texel = resample_with_gradient(Target.detail_statistics);
    vec2 texels_per_pixel = get_extent(Target.detail_statistics) * precompute(1 / GBuffer.size);
    return unpack_detail_statistics(texel.value).tone_deficit +
           unpack_detail_statistics(texel.dx).tone_deficit * texels_per_pixel.x * QUAD_X +
           unpack_detail_statistics(texel.dy).tone_deficit * texels_per_pixel.y * QUAD_Y;
}

// How much tone.halo and tone.distance lighten each pixel. A halo needs an edge nearby, and is not drawn among leaves.
Quad compute_fade(DarknessContext context, float foliage, Quad inverse_depth) {
    const vec2 HALO_EDGE_DENSITY = vec2(0.04, 0.14), NIGHT_TONE = vec2(0.14, 0.3);
    const float NIGHT_HALO = 0.3; // a full halo would be a white line in the dark
    float halo = Tone.halo * lerp(NIGHT_HALO, 1.0, linearstep(NIGHT_TONE.x, NIGHT_TONE.y, context.tone));
    float nearest = max_component(inverse_depth);
    float distance_fade = nearest > 0.0 ? compute_distance_fade(nearest) : 0.0;
    return max(DETAIL_GAIN * halo * (1.0 - foliage) *
                   smoothstep(HALO_EDGE_DENSITY.x, HALO_EDGE_DENSITY.y, context.edge_density) *
                   compute_halo(context, inverse_depth),
               Tone.distance * distance_fade);
}

// The darkness that is removed on thin light marks, around small features of a pale surface, and on a backdrop.
// It is limited, so that these stay dark at night.
Quad compute_clearance(DarknessWeights weights, ivec4 albedo_words, Quad darkness) {
    const float MARK_CLEARANCE = 0.75, DETAIL_CLEARANCE = 0.3, BACKDROP_DARKNESS = 0.85;
    const vec2 PALE_LIGHTNESS = vec2(0.62, 0.78);
    float paleness = linearstep(PALE_LIGHTNESS.x, PALE_LIGHTNESS.y, luma(decode_albedo_sqrt(albedo_words)).x);
    return max(MARK_CLEARANCE * load_channels(Target.thin_marks, TEXEL).paper,
               max(DETAIL_CLEARANCE * weights.fine_detail * paleness,
                   weights.backdrop * (BACKDROP_DARKNESS - mean(darkness))));
}

void main() {
    const vec2 RELIEF_DEPTH_TOLERANCE = vec2(0.02, 0.04);
    const float METAL_CONTRAST = 0.85, MAX_BACKGROUND_DARKNESS = 1.0, WIRE_COVERAGE_GAIN = 3.0;
    const float RELIEF_GAIN = 1.45, RELIEF_BIAS = 0.06, RELIEF_THIN_REDUCTION = 0.8, FOLIAGE_THIN_REDUCTION = 0.6;
    const float TOE_START = 0.5, TOE_CONTRAST = 3.5, MAX_TOE_CONTRAST = 1.2;
    const float TOE_LIFT = precompute(min(0.6 * Tone.contrast, 0.22));
    DarknessContext context = unpack_darkness_context(resample_with_gradient(Target.darkness_context).value);
    DarknessWeights weights = sample_channels(Target.darkness_weights, UV);
    Quad inverse_depth = load(GBuffer.inverse_depth, TEXEL), geometry_mask = compute_geometry_mask(inverse_depth);
    ivec4 albedo_words = load(GBuffer.albedo, TEXEL);
    Quad tone = load_antialiased_tone();
    // An object in front of a relief differs from the local mean depth.
    float relief =
        weights.relief * smoothstep(RELIEF_DEPTH_TOLERANCE.y, RELIEF_DEPTH_TOLERANCE.x,
                                    abs(context.inverse_depth / (max_component(inverse_depth) + 1e-30) - 1.0));

    // Large dark areas are lightened and get more contrast, so that only their accents are solid black.
    float wide_deficit = max(Tone.white - context.tone, 0.0);
    float toe = max(wide_deficit * precompute(1 / (Tone.white - Tone.black)) - TOE_START, 0.0);
    // An unsharp mask, which is stronger on metal to make it look shiny.
    float contrast = DETAIL_GAIN * (Tone.contrast * (1.0 + min(TOE_CONTRAST * toe, MAX_TOE_CONTRAST)) +
                                    METAL_CONTRAST * mean(decode_non_diffuse_fraction(albedo_words)));
    Quad gain = context.gain * (1.0 - compute_fade(context, weights.foliage, inverse_depth)) *
                compute_sky_gain(tone, geometry_mask);
    Quad darkness = max(Tone.white - tone - contrast * (tone - context.tone), 0.0) * gain;
    darkness -= TOE_LIFT * geometry_mask * clamp(darkness - TOE_START, 0.0, toe);
    // The background never reaches solid black, but a wire in front of it can.
    Quad coverage = min(WIRE_COVERAGE_GAIN * load(GBuffer.coverage, TEXEL) + geometry_mask, 1.0);
    darkness = min(darkness, MAX_BACKGROUND_DARKNESS + coverage);

    Quad deficit = load_tone_deficit();
    Quad blurred = (deficit + Tone.contrast * (deficit - wide_deficit)) * gain;
    Quad thin = (Tone.white - tone - deficit) * gain * coverage *
                (DETAIL_GAIN * (1.0 + contrast) * (1.0 - RELIEF_THIN_REDUCTION * relief) *
                 (1.0 - FOLIAGE_THIN_REDUCTION * weights.foliage));
    // On a relief the outline draws the joints, and a cast shadow needs more darkness to show between them.
    darkness = lerp(darkness, RELIEF_GAIN * max(blurred - RELIEF_BIAS, 0.0), relief);
    Quad clearance = compute_clearance(weights, albedo_words, darkness) * geometry_mask;
    Quad uncovered = Quad(1);
#if Target.foliage_cover
    uncovered -= load_channels(Target.foliage_cover, TEXEL).coverage;
#endif
    Quad scale = uncovered * (1.0 / MAX_DARKNESS);
    store_channels(darkness_map,
                   DarknessMap((darkness - clearance) * scale, thin * uncovered, (blurred - clearance) * scale,
                               encode_clutter(Clutter(context.edge_density, relief))));
}
