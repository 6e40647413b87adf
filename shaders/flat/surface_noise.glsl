// Noises that are anchored to the surfaces, with a standard deviation of about 1.

#pragma pass canvas/8
#pragma target flat_noise rgba32f
#pragma channel float pooling // low frequency: where pigment collects
#pragma channel float wetness // low frequency: where the paper is damp
#pragma channel vec2 detail   // high frequency
#pragma target flat_noise_confidence r32f
#pragma channel float confidence // see compute_anchor_confidence
#include "api/noise.glsl"
#include "surface/anchor_confidence.glsl"
#include "surface/surface_frame.glsl"

void main() {
    const float LARGE_SIZE = 130.0, MEDIUM_SIZE = 60.0, SMALL_SIZE = 26.0; // in canvas pixels
    vec2 position = snap_to_farthest_pixel(GRID_POSITION);
    Anchor anchor = offset_anchor(load_anchor(position), GRID_POSITION - position);
    vec4 large = sample_world_space_noise(anchor.point, LARGE_SIZE * anchor.size, derive_seed(32));
    vec4 medium = sample_world_space_noise(anchor.point.zxy, MEDIUM_SIZE * anchor.size, derive_seed(34));
    vec4 small = sample_world_space_noise(anchor.point.yzx, SMALL_SIZE * anchor.size, derive_seed(33));
    vec2 low = 2.0 * (0.8 * large.xy + 0.55 * medium.xy + 0.2 * small.xy);
    vec2 high = 2.0 * (0.7 * medium.zw + 0.7 * small.zw);
    store_channels(flat_noise, FlatNoise(low.x, low.y, high));
    store_channels(flat_noise_confidence,
                   FlatNoiseConfidence(compute_anchor_confidence(position_to_pixel(position) >> 1)));
}

// Where the anchor is unreliable, the noise is filled in from the neighbors, or else fades to 0.
#pragma pass canvas/8
#pragma target flat_filled_noise flat_noise

void main() {
    const float CENTER_WEIGHT = 20.0, ZERO_WEIGHT = 0.5;
    vec4 sum = vec4(0);
    float weight_sum = ZERO_WEIGHT;
    for (int i = 0; i < 9; i++) {
        ivec2 cell = TEXEL + ivec2(i % 3, i / 3) - 1;
        float weight =
            (i == 4 ? CENTER_WEIGHT : 1.0) * load_channels_clamped(Target.flat_noise_confidence, cell).confidence;
        sum += weight * load_clamped(Target.flat_noise, cell);
        weight_sum += weight;
    }
    store(flat_filled_noise, sum / weight_sum);
}
