// The render noise: the standard deviation of one pixel's light before denoising, in stops.

// `ratio` is the sigma of the light's square root, over that root.
float relative_sigma_to_stops(float ratio) {
    const float STOPS_PER_RELATIVE_SQRT = 2.885, MAX_NOISE_STOPS = 2.5;
    return min(STOPS_PER_RELATIVE_SQRT * ratio, MAX_NOISE_STOPS);
}

// Smooth enough to soften a threshold without flicker.
#pragma pass canvas/16
#pragma target light_noise r32f
#pragma channel float noise_stops // 0 to 2.5
#include "api/grid.glsl"

void main() {
    const float TAP_SPACING = max(TEXEL_SIZE, 6.0 / GBuffer.scale);
    float sum = 0.0, geometry_count = 1e-3;
    for (int i = 0; i < 9; i++) {
        vec2 uv = UV + TAP_SPACING * CANVAS_PIXEL * vec2(i % 3 - 1, i / 3 - 1);
        BlockShading block = sample_channels_nearest(Target.filtered_shading, uv);
        float is_geometry = float(square(block.normal) > 0.0);
        sum += is_geometry * relative_sigma_to_stops(block.sigma.x / (block.shading_sqrt.x + 1e-3));
        geometry_count += is_geometry;
    }
    store_channels(light_noise, LightNoise(sum / geometry_count));
}
