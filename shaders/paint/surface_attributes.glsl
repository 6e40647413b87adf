// Everything but color and light that the layers read about a surface. Weights are from 0 to 1.
#pragma pass canvas/4
#pragma target surface_attributes fixed16x8
#pragma channel float haze                     // 0 to air.haze
#pragma channel float foliage_minus_foreground // -1 near the silhouette of an object in front of another
#pragma channel float facing_up                // the z of the normal, smoothed over small detail
#pragma channel float exposure_offset          // stops to add to the light, including local contrast
#pragma channel vec2 hue_noise                 // the channels of Target.mixing_noise
#pragma channel float water_noise
#pragma channel float uniformity // 1 inside a large area of one color
// These are sampled without filtering.
#pragma target shading_attributes fixed16x8
#pragma channel vec2 light_tint           // see Target.illumination
#pragma channel float non_diffuse         // 1 on metal, glass and emitters
#pragma channel float major_edge          // weight of an edge between two large shapes
#pragma channel float min_edge_width      // in stops; large where the light is too even or too noisy to threshold
#pragma channel float edge_jitter_scale   // small in even light, where a given offset in stops moves an edge far
#pragma channel float curvature           // 1 on a large rounded form, and 2 on a small one
#pragma channel float overlap             // of adjacent washes; see Target.misregistration
#pragma target prefiltered4 prefiltered
#include "analysis/haze.glsl"
#include "api/grid.glsl"
#include "paint/encoding.glsl"
#include "paint/wetness.glsl"

// How far `inverse_depth` is in front of the 16 px mean. Dilated by one texel on pale colors, which is as far as a
// glaze may be misregistered.
float compute_foreground_weight(float inverse_depth, vec3 absorbance) {
    const vec2 FOREGROUND_CONTRAST = vec2(0.004, 0.025), PALE_LUMA = vec2(0.4, 0.25),
               NO_BACKGROUND = vec2(-0.12, -0.01);
    float dilated = inverse_depth, wide = sample_channels(Target.features16, UV).inverse_depth;
    for (int i = 0; i < 4; i++)
        dilated = max(dilated, load_channels_clamped(Target.features, TEXEL + 2 * CORNER(i) - 1).inverse_depth);
    float weight = linearstep_range(FOREGROUND_CONTRAST, compute_depth_contrast(inverse_depth, wide));
    float dilated_weight = linearstep_range(FOREGROUND_CONTRAST, compute_depth_contrast(dilated, wide));
    // Against the background an object needs its full shadow, and leaves may merge with what is behind them.
    return lerp(weight, dilated_weight, 0.7 * linearstep_range(PALE_LUMA, luma(absorbance))) *
           linearstep_range(NO_BACKGROUND, sample_channels(Target.illumination16, UV).glint_minus_background);
}

float compute_min_edge_width(Canopy canopy, float noise_sigma, float foliage, float non_diffuse) {
    const vec2 LOW_DEVIATION = vec2(0.45, 0.12), EVEN_LIGHT_DEVIATION = vec2(0.2, 0.06);
    const vec2 LAWN_NORMAL_Z = vec2(0.85, 0.97), COARSE_GBUFFER_SCALE = vec2(0.45, 0.25);
    float width = max((0.15 + 1.05 * linearstep_range(LOW_DEVIATION, canopy.light_deviation)) * noise_sigma,
                      0.09 * linearstep_range(EVEN_LIGHT_DEVIATION, canopy.light_deviation)) *
                  (1.0 - foliage);
    // A lawn has no clumps to outline.
    width += 0.14 * foliage * linearstep_range(LAWN_NORMAL_Z, canopy.facing_up);
    // A hard edge would show the pixels of a coarse G-buffer.
    width +=
        (0.08 + 0.3 * non_diffuse) * linearstep_range(COARSE_GBUFFER_SCALE, GBuffer.scale / min(Output.scale, 1.0));
    return width;
}

void main() {
    ivec2 quad = position_to_pixel(GRID_POSITION) >> 1;
    Appearance center = load_channels(Target.appearance, TEXEL), blurred = sample_channels(Target.appearance8, UV);
    Features features = sample_channels(Target.features8, UV);
    NeighborhoodColor mean_color = sample_channels(Target.neighborhood_color, UV);
    NeighborhoodLight mean_light = sample_channels(Target.neighborhood_light, UV);
    Canopy canopy = sample_channels(Target.canopy, UV);
    Illumination illumination = sample_channels(Target.illumination8, UV);
    float inverse_depth = load_channels(Target.features, TEXEL).inverse_depth;

    // Excludes what is behind a bush, beside it, or between its leaves.
    const vec2 LEAF_DENSITY = vec2(0.3, 0.65);
    float lawn = linearstep(0.7, 0.9, canopy.facing_up);
    float leaf_density =
        lerp(load_channels(Target.features, TEXEL).leaf_density, features.leaf_density, 0.45 - 0.25 * lawn);
    float foliage = min(mean_light.foliage, smoothstep_range(LEAF_DENSITY, leaf_density));

    // An unsharp mask on the light, in stops, with coring at the noise level.
    const vec2 SAME_DEPTH = vec2(0.08, 0.015);
    float high_pass = blurred.light * (1.0 / LIGHT_PER_STOP) - mean_light.mean_stops;
    float contrast =
        high_pass * smoothstep_range(SAME_DEPTH, compute_depth_distance(inverse_depth, features.inverse_depth));
    contrast *= 0.5 * linearstep(0.0, 1.0, abs(contrast) / (0.1 + 1.5 * mean_color.noise_sigma));
#if Water.wetness > 0.5
    // Where the light dissolves, only this contrast would remain, as mottling.
    const vec2 LOW_DETAIL = vec2(0.6, 0.2);
    contrast *=
        1.0 + SOAK_WEIGHT *
                  (0.5 - 1.2 * linearstep_range(LOW_DETAIL, resample_channels_nearest(Target.paint_jitter).detail));
#endif
    // A white rounded form has nothing but its shading to show it, so that is exaggerated.
    const vec2 WHITE_ABSORBANCE = vec2(0.3, 0.15);
    const float MAX_FORM_STOPS = 0.6;
    contrast += min(mean_light.curvature, 1.0) * linearstep_range(WHITE_ABSORBANCE, max_component(blurred.absorbance)) *
                clamp(1.2 * blurred.light * (1.0 / LIGHT_PER_STOP), -MAX_FORM_STOPS, 0.0);
    // Clumps of leaves that protrude from the canopy are lit. Unlike the light, the depth has no noise.
    float protrusion = (0.6 * inverse_depth +
                        0.4 * features.inverse_depth / decode_coverage_divisor(illumination.glint_minus_background) -
                        canopy.inverse_depth) /
                       (canopy.inverse_depth * Camera.pixel_angle + 1e-20);
    protrusion *= 0.22 * (1.0 - lawn) * inversesqrt(400.0 + square(protrusion));
    float foliage_contrast =
        0.15 * (1.0 - lawn) * high_pass + protrusion + sample_channels(Target.major_edges, UV).foliage_exposure_offset;
    contrast = lerp(contrast, foliage_contrast, foliage);

    // Tiles, cobbles and blades take the orientation of their roof, street or lawn.
    const vec2 TEXTURED_EDGE_DENSITY = vec2(0.05, 0.3);
    float facing_up = lerp(mean(decode_normals(load(GBuffer.normal, quad))[2]), canopy.facing_up,
                           max(smoothstep_range(TEXTURED_EDGE_DENSITY, features.edge_density), foliage));

    // Ignores faint texture, which would reappear through the uniformity, and nearer objects, which would get a halo.
    const vec2 UNOCCLUDED_CONTRAST = vec2(-0.03, -0.005);
    const float TEXTURE_VARIANCE = 0.025;
    float depth_contrast = compute_depth_contrast(inverse_depth, features.inverse_depth);
    float color_variance = 0.6 * square(blurred.absorbance - mean_color.absorbance) *
                               linearstep_range(UNOCCLUDED_CONTRAST, depth_contrast) +
                           0.7 * max(square(center.absorbance - mean_color.absorbance) - TEXTURE_VARIANCE, 0.0);
    float uniformity = (1.0 - foliage) / (1.0 + 40.0 * color_variance);

    const vec2 HIGH_DEVIATION = vec2(0.1, 0.5), HIGH_EDGE_DENSITY = vec2(0.15, 0.4);
    float min_edge_width = compute_min_edge_width(canopy, mean_color.noise_sigma, foliage, illumination.non_diffuse);
    float edge_jitter_scale = (0.3 + 0.7 * linearstep_range(HIGH_DEVIATION, canopy.light_deviation)) *
                              (1.0 - 0.6 * max(foliage, smoothstep_range(HIGH_EDGE_DENSITY, features.edge_density)));

    const vec2 NO_FOLIAGE = vec2(0.3, 0), NON_FLOOR_NORMAL_Z = vec2(0.9, 0.7);
    float foreground = compute_foreground_weight(inverse_depth, blurred.absorbance) *
                       linearstep_range(NO_FOLIAGE, foliage) * linearstep_range(NON_FLOOR_NORMAL_Z, facing_up);

    // Favors the most distant pixel, so that a wire, which the depth hits only in places, does not remove the haze.
    Quad pixel_haze = compute_haze(load(GBuffer.inverse_depth, quad));
    float haze = min(2.0 * mean(pixel_haze), max_component(pixel_haze));
    // Haze is pale only where it is lit.
    const vec2 LIT_HAZE_STOPS = vec2(-5, -2.5);
    haze *= linearstep_range(LIT_HAZE_STOPS, mean_light.mean_stops);

    MixingNoise noise = sample_channels(Target.mixing_noise, UV);
    store_channels(surface_attributes, SurfaceAttributes(haze, foliage - foreground, facing_up,
                                                         contrast, noise.hue, noise.water,
                                                         uniformity));
    store_channels(shading_attributes,
                   ShadingAttributes(illumination.light_tint, illumination.non_diffuse, mean_light.major_edge,
                                     min_edge_width, edge_jitter_scale,
                                     mean_light.curvature,
                                     resample_channels_nearest(Target.misregistration).overlap));
    vec4 residual = pack_appearance(center) - pack_appearance(blurred);
    float variance = 0.004 + 0.25 * dot(residual, residual);
    store_channels(prefiltered4, Prefiltered(blurred.absorbance, encode_light_and_variance(blurred.light, variance)));
}
