// A ragged fade toward the edge of the canvas.
#include "api/noise.glsl"

// 1 in the interior, falling to 0 over the last `margin` canvas pixels.
float compute_margin_fade(vec2 position, float margin) {
#if Output.equirectangular
    return 1.0; // a panorama has no edge
#else
    const float BARE_FRACTION = 0.15, NOISE_AMPLITUDE = 0.8, NOISE_SIZE = 60.0;
    vec2 inset = min(position, Canvas.size - position) * (1.0 / margin);
    float noise = sample_value_noise(position * (1.0 / NOISE_SIZE), derive_seed(14)).x;
    return smoothstep(BARE_FRACTION, 1.0, min(inset.x, inset.y) * (1.0 + NOISE_AMPLITUDE * noise));
#endif
}
