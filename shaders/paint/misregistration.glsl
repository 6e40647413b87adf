// A misregistered wash leaves a gap on one side of its shape, and overlaps its neighbor on the other.
#include "api/grid.glsl"
#include "paint/encoding.glsl"

#pragma pass canvas/8
#pragma target misregistration rgba32f
#pragma channel vec2 offset   // in canvas pixels; 0 where no gap opens
#pragma channel float overlap // positive where the washes overlap; about -1 to 1

void main() {
    const vec2 BIAS = vec2(0.25, 0.4); // gaps are mostly at the top left, like highlights
    const vec2 GAP_JITTER_LENGTH = vec2(0.3, 0.85);
    const float MAX_OFFSET = 7.0;
    MajorEdges edge = load_channels(Target.major_edges, TEXEL);
    vec2 jitter = load_channels(Target.paint_jitter, TEXEL).offset, offset = 0.5 * jitter.yx + BIAS;
    offset *=
        edge.gap_weight * MAX_OFFSET * smoothstep_range(GAP_JITTER_LENGTH, length(offset)) / (length(offset) + 1e-3);
    float overlap = -0.27 * (dot(jitter.yx, edge.gradient) + jitter.x * length(edge.gradient));
    store_channels(misregistration, Misregistration(offset, overlap));
}

#pragma pass canvas/2 sparse
#pragma target wash_gaps r32i
#pragma channel int coverage // 0 to 255

bool is_misregistered() {
    const float MIN_SQUARED_OFFSET = 0.5;
    return square(resample_channels_nearest(Target.misregistration).offset) > MIN_SQUARED_OFFSET;
}

int compute_gap_coverage() {
    const vec4 PROFILE_OFFSETS = vec4(-5, -2, 4, 7); // in units of 2 canvas pixels
    const vec2 EDGE_SQUARED_CONTRAST = vec2(0.09, 0.17), FLAT_SIDES_RATIO = vec2(0.3, 0.15), NOT_BLACK = vec2(1.35, 1);
    vec2 offset = unpack_misregistration(resample_with_gradient(Target.misregistration).value).offset;
    vec2 direction = offset * (2.0 / TEXEL_SIZE * inversesqrt(square(offset) + 0.01));
    vec3 profile[4];
    for (int i = 0; i < 4; i++)
        profile[i] =
            load_channels_clamped(Target.prefiltered, TEXEL + round_to_int(PROFILE_OFFSETS[i] * direction)).absorbance;
    vec3 center = load_channels(Target.prefiltered, TEXEL).absorbance;
    vec3 shifted =
        unpack_prefiltered(sample_with_gradient(Target.prefiltered, UV + offset * CANVAS_PIXEL).value).absorbance;
    // Both sides must be flat shapes, not stripes or a gradient.
    vec3 edge_step = profile[2] - profile[1];
    float squared_contrast = square(edge_step) + 1e-4;
    float side_variance = square(profile[1] - profile[0]) + 0.5 * square(profile[3] - profile[2]);
    float weight = linearstep_range(EDGE_SQUARED_CONTRAST, squared_contrast) *
                   linearstep_range(FLAT_SIDES_RATIO, side_variance / squared_contrast) *
                   saturate(0.1 * square(offset));
    // Black is painted last, over any gap.
    weight *= linearstep_range(NOT_BLACK, max(min_component(profile[1]), min_component(profile[2])));
    // The gap is where the edge lies between the center and the shifted sample.
    float coverage =
        min(dot(shifted - profile[1], edge_step), 1.3 * dot(profile[2] - center, edge_step)) / squared_contrast;
    return round_to_int(255.0 * weight * saturate(coverage));
}

void main() { DISPATCH_SPARSE(wash_gaps, is_misregistered, compute_gap_coverage); }
