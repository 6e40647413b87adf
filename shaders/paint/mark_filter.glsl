// Filters a target with the channels of Target.raw_marks.
#include "paint/encoding.glsl"

// A trimmed mean of five texels, since single texels along silhouettes and wires have a wrong anchor. Where even the
// pools are discontinuous, the surface is too fragmented for strokes, and they fade.
RawMarks compute_trimmed_mean(vec4 center, vec4 right, vec4 below, vec4 left, vec4 above) {
    const vec2 FRAGMENTED_VARIATION = vec2(0.3, 1.2);
    vec4 minimum = min(min(center, right), min(min(below, left), above));
    vec4 maximum = max(max(center, right), max(max(below, left), above));
    float curvature = min(abs(unpack_raw_marks(right + left - 2.0 * center).pools),
                          abs(unpack_raw_marks(below + above - 2.0 * center).pools));
    float fragmentation =
        linearstep_range(FRAGMENTED_VARIATION, curvature + 0.3 * unpack_raw_marks(maximum - minimum).pools);
    return unpack_raw_marks((center + right + below + left + above - minimum - maximum) *
                            (1.0 / 3.0 - pack_raw_marks(RawMarks(0.25, 0.0, 0.25, 0.25)) * fragmentation));
}
#define filter_marks(target) \
    compute_trimmed_mean(load(target, TEXEL), load_clamped(target, TEXEL + ivec2(1, 0)), \
                         load_clamped(target, TEXEL + ivec2(0, 1)), load_clamped(target, TEXEL + ivec2(-1, 0)), \
                         load_clamped(target, TEXEL + ivec2(0, -1)))

// With a second noise, the pools do not repeat with the tile. The channels that are thresholded into shapes must not
// use it: it is blurred on the screen, and so slides over the surface.
RawMarks add_pool_noise(RawMarks marks, float noise) {
    return RawMarks(0.6 * marks.pools + 0.8 * noise, marks.blooms, marks.strokes + 0.3 * marks.pools, marks.dabs);
}
