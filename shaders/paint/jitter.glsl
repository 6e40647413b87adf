// Blurs the low-frequency noises of paint/marks.glsl. Each noise has a standard deviation of about 1.
#pragma pass canvas/8
// Continuous, or the image would tear at silhouettes. The nearer surface dominates, so that the offset of an outline
// moves with its object.
#pragma target paint_jitter rgba16f
#pragma channel vec2 offset  // noise that displaces the washes, in units of brush.miss
#pragma channel float water  // the paper's local wetness: noise, plus a bias in shadows
#pragma channel float detail // 1 where there is much to draw; up to 1.5 on metal and glass
// Blurred only within one depth, as a wash flows, so it is discontinuous at silhouettes.
#pragma target mixing_noise rgba16f
#pragma channel vec2 hue    // shifts pigment mixtures; the first is from warm to cool
#pragma channel float water // selects where edges bleed, and varies densities
#pragma channel float pools // is added to the pools of Target.mark_tile
#include "analysis/haze.glsl"
#include "api/grid.glsl"
#include "paint/encoding.glsl"
#include "paint/wetness.glsl"

// On soaked paper, a foreground object must not dissolve, however pale it is. The distance and leaves may.
PaintJitter protect_foreground(PaintJitter jitter) {
    const float RADIUS = 32.0;
    const vec2 OBJECT_CURVATURE = vec2(8, 50), NEAR_GEOMETRY = vec2(-1, -0.7), SAME_DEPTH = vec2(0.06, 0.02);
    Features wide = sample_channels(Target.features16, UV);
    float curvature = 0.0, max_inverse_depth = wide.inverse_depth;
    for (int i = 0; i < 3; i++) {
        vec2 offset = RADIUS * get_ring_point(i, 6) * CANVAS_PIXEL;
        float forward = sample_channels(Target.features16, UV + offset).inverse_depth;
        float backward = sample_channels(Target.features16, UV - offset).inverse_depth;
        curvature += compute_depth_distance(forward + backward, 2.0 * wide.inverse_depth) / Camera.pixel_angle;
        max_inverse_depth = max(max_inverse_depth, max(forward, backward));
    }
    float foreground =
        0.7 * smoothstep_range(OBJECT_CURVATURE, curvature) *
        smoothstep_range(NEAR_GEOMETRY, sample_channels(Target.illumination16, UV).glint_minus_background);
    // What is behind the object is protected less, or the object would have a dry halo.
    float depth_distance =
        compute_depth_distance(load_channels(Target.features8, TEXEL).inverse_depth, max_inverse_depth);
    foreground *= 0.3 + 0.7 * linearstep_range(SAME_DEPTH, depth_distance);
    float foliage = load_channels(Target.neighborhood_light, TEXEL).foliage;
    float dissolve = SOAK_WEIGHT * max(compute_haze(Quad(max_inverse_depth)).x, 0.6 * foliage);
    return PaintJitter(jitter.offset, jitter.water + 1.5 * dissolve,
                       max(jitter.detail, SOAK_WEIGHT * foreground) * (1.0 - 0.8 * dissolve));
}

void main() {
    const vec2 SAME_DEPTH = vec2(0.08, 0.02);
    vec4 jitter_sum = vec4(0), mixing_sum = vec4(0);
    // The totals for noise include the confidence. Their initial values fade the noise out where that is low.
    float total_jitter_weight = 0.08, total_mixing_weight = 0.16, total_detail_weight = 0.0;
    float mean_inverse_depth = sample_channels(Target.features16, UV).inverse_depth + 1e-20;
    float center_inverse_depth = load_channels(Target.features8, TEXEL).inverse_depth;
    for (int i = 0; i < 25; i += 2) { // a checkerboard
        ivec2 offset = ivec2(i % 5, i / 5) - 2;
        float inverse_depth = load_channels_clamped(Target.features8, TEXEL + offset).inverse_depth;
        float jitter_weight =
            exp(-0.17 * square(vec2(offset))) * (0.05 + square(min(inverse_depth / mean_inverse_depth, 2.0)));
        float mixing_weight = linearstep_range(SAME_DEPTH, compute_depth_distance(inverse_depth, center_inverse_depth));
        jitter_sum += jitter_weight * load_clamped(Target.raw_paint_jitter, TEXEL + offset);
        mixing_sum += mixing_weight * load_clamped(Target.raw_mixing_noise, TEXEL + offset);
        float confidence = load_channels_clamped(Target.noise_confidence, TEXEL + offset).weight;
        total_jitter_weight += jitter_weight * confidence;
        total_mixing_weight += mixing_weight * confidence;
        total_detail_weight += jitter_weight;
    }
    PaintJitter jitter =
        unpack_paint_jitter(jitter_sum / pack_paint_jitter(PaintJitter(vec2(total_jitter_weight), total_jitter_weight,
                                                                       total_detail_weight)));

    // A large shadow with little detail is painted wet.
    const vec2 SHADOW_STOPS = vec2(-0.6, -1.5), LOW_DETAIL = vec2(0.4, 0.1);
    jitter.water += (0.4 + Water.wetness) *
                    smoothstep_range(SHADOW_STOPS, load_channels(Target.neighborhood_light, TEXEL).mean_stops) *
                    linearstep_range(LOW_DETAIL, jitter.detail);
#if Water.wetness > 0.5
    jitter = protect_foreground(jitter);
#endif
    store_channels(paint_jitter, PaintJitter(1.1 * jitter.offset, 1.1 * jitter.water, jitter.detail));
    // A soft limit, since extreme values give muddy mixtures.
    vec4 mixing = mixing_sum / total_mixing_weight;
    store(mixing_noise, 1.35 * mixing * inversesqrt(1.0 + 0.4 * mixing * mixing));
}
