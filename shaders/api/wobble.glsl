// The displacement that changes from frame to frame.
#include "api/noise.glsl"

#if Wobble.amount
// From lib/render/wobble.c.
layout(std140, binding = 1) uniform FrameBlock {
    vec2 time; // (seconds, 0); in a seamless loop, a point that moves around a circle at the same speed
    uint wobble_seed;
} Frame;
#endif

// The current layer's `wobble`. In draw code, api/layer.glsl assigns it.
#if Defined.wobble && Changed.wobble
float wobble_scale = Layer.wobble;
#else
float wobble_scale = 1.0;
#endif

// In canvas pixels.
float get_wobble_amount() { return Wobble.amount * wobble_scale; }

// Changes every `wobble.hold` frames.
uint get_wobble_seed() {
#if Wobble.amount
    return Frame.wobble_seed;
#else
    return SEED;
#endif
}

vec4 sample_wobble(vec2 position) {
#if !Wobble.amount
    return vec4(0);
#elif Wobble.motion == drift
    vec2 drift = Wobble.drift * Frame.time.x + vec2(-Wobble.drift.y, Wobble.drift.x) * Frame.time.y;
    return get_wobble_amount() * sample_value_noise(position * Wobble.frequency + drift, derive_seed(40));
#else
    // Without a random offset, the noise would have its zero slope at the same positions in every frame.
    vec2 lattice_offset = HASH_SCALE * hash_to_vec4(Frame.wobble_seed).xy;
    return get_wobble_amount() * sample_value_noise(position * Wobble.frequency + lattice_offset, Frame.wobble_seed);
#endif
}

// Two independent offsets, in canvas pixels.
vec4 compute_wobble(vec2 position) {
#if Output.equirectangular
    // The right edge continues at the left.
    const float BLEND_WIDTH = 100.0;
    return lerp(sample_wobble(position - vec2(Canvas.size.x, 0)), sample_wobble(position),
                smoothstep(0.0, BLEND_WIDTH, Canvas.size.x - position.x));
#else
    return sample_wobble(position);
#endif
}
