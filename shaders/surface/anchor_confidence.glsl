// 0 along silhouettes, where the G-buffer mixes two surfaces and anchored noise would flicker; 1 elsewhere.
#include "api/gbuffer.glsl"

float compute_anchor_confidence(ivec2 quad) {
    // A renderer averages normals, which shortens them at an edge.
    const float MIXED_SQUARED_LENGTH = 0.7, PURE_SQUARED_LENGTH = 0.9, MAX_BACKGROUND_COVERAGE = 0.02;
    float squared_length = square(mean(decode_normals(load(GBuffer.normal, quad))));
    float confidence = linearstep(MIXED_SQUARED_LENGTH, PURE_SQUARED_LENGTH, squared_length);
#if GBuffer.rest_x
    // A rest position is blended as far as the renderer's pixel filter extends.
    for (int i = 0; i < 4; i++) {
        ivec2 neighbor = quad + ivec2(i == 1, i == 3) - ivec2(i == 0, i == 2);
        confidence *= float(min_component(load_channels_clamped(Target.valid_inverse_depth,
                                                                neighbor).inverse_depth) > 0.0);
    }
#endif
    return max(confidence, linearstep(MAX_BACKGROUND_COVERAGE, 0.0, mean(load(GBuffer.coverage, quad))));
}
