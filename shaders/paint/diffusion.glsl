// The image as it would spread if all the paper were wet: a blur whose radius grows with water.run.
#pragma pass canvas/16
#pragma target diffused fixed16x8
#pragma channel vec3 absorbance
#pragma channel float light      // in stops from full sun, times LIGHT_PER_STOP
#pragma channel float background // 0 to 1
#pragma channel float pools      // of Target.raw_marks, blurred within one depth; 0 unless the paper is soaked
#pragma channel float blooms     // likewise
#include "api/grid.glsl"
#include "paint/encoding.glsl"

void main() {
    const float radius = max(0.8 * Water.run - 8.0, 0.0);
    vec4 appearance_sum = load(Target.appearance16, TEXEL);
    for (int i = 0; i < 5; i++)
        appearance_sum += sample_bilinear(Target.appearance16, UV + radius * get_ring_point(i, 5) * CANVAS_PIXEL);
    vec2 mark_sum = vec2(0);
    float total_weight = 0.5;
#if Water.wetness > 0.5
    const float MARK_RADIUS = 24.0;
    const vec2 SAME_DEPTH = vec2(0.2, 0.08);
    float center_inverse_depth = load_channels(Target.features16, TEXEL).inverse_depth;
    for (int i = 0; i < 16; i++) {
        vec2 uv = UV + MARK_RADIUS * get_disk_point(i) * CANVAS_PIXEL;
        float inverse_depth = sample_channels_nearest(Target.features, uv).inverse_depth;
        float weight = 0.05 + linearstep_range(SAME_DEPTH, compute_depth_distance(inverse_depth, center_inverse_depth));
        RawMarks marks = sample_channels(Target.raw_marks, uv);
        mark_sum += weight * vec2(marks.pools, marks.blooms);
        total_weight += weight;
    }
#endif
    Appearance blurred = unpack_appearance(appearance_sum / 6.0);
    float background = decode_background(load_channels(Target.illumination16, TEXEL).glint_minus_background);
    vec2 mean_marks = mark_sum * (1.5 / total_weight);
    store_channels(diffused, Diffused(blurred.absorbance, blurred.light, background, mean_marks.x, mean_marks.y));
}
