// A bilateral filter over the blocks, guided by normal and depth. Its range and its radius grow with the noise.
#pragma pass canvas/8
#pragma target filtered_shading block_shading
#include "api/camera.glsl"

// In a coarse G-buffer, adjacent blocks share their pixels.
int STRIDE = round_to_int(precompute(max(4 / (Grid.spacing * GBuffer.scale), 1)));

// `radius` is the distance between the blocks, in strides.
float compute_geometry_weight(BlockShading center, BlockShading neighbor, float radius) {
    const float NORMAL_SELECTIVITY = 9.0, MAX_SLOPE = 15.0; // the slope is in octaves of depth per radian
    float depth_distance = (neighbor.log_inverse_depth - center.log_inverse_depth) *
                           (1.0 / (MAX_SLOPE * radius * float(STRIDE) * Grid.spacing * Camera.pixel_angle));
    return saturate(1.0 - NORMAL_SELECTIVITY * square(neighbor.normal - center.normal) - square(depth_distance));
}

// A block's mean has a quarter of a pixel's noise, so `range` is in units of a pixel's sigma.
vec2 compute_range_weight(vec2 difference, vec2 sigma, float range) {
    return saturate(1.5 - 1.5 * abs(difference) / (range * sigma + 1e-4));
}

void main() {
    const float INNER_RANGE = 1.6, OUTER_RANGE = 1.1, MIN_GEOMETRY_WEIGHT = 0.05;
    BlockShading center = load_channels(Target.block_shading, TEXEL), neighbors[8];
    float geometry_weights[8], sigma_weight = 1.0;
    vec2 sigma = center.sigma;
    for (int i = 0; i < 8; i++) {
        int index = i + i / 4;
        neighbors[i] = load_channels_clamped(Target.block_shading, TEXEL + STRIDE * (ivec2(index % 3, index / 3) - 1));
        geometry_weights[i] = compute_geometry_weight(center, neighbors[i], 1.0) + MIN_GEOMETRY_WEIGHT;
        sigma += geometry_weights[i] * neighbors[i].sigma;
        sigma_weight += geometry_weights[i];
    }
    vec2 sum = center.shading_sqrt, weight_sum = vec2(1), near_sigma = sigma / sigma_weight;
    for (int i = 0; i < 8; i++) {
        vec2 weight = geometry_weights[i] *
                      compute_range_weight(neighbors[i].shading_sqrt - center.shading_sqrt, near_sigma, INNER_RANGE);
        sum += weight * neighbors[i].shading_sqrt;
        weight_sum += weight;
    }

    // Noisy light also takes a ring of distant pairs. Elsewhere the loop has one iteration, of weight 0.
    const vec2 NOISY_RATIO = vec2(0.04, 0.08);
    const int PAIR_COUNT = 6;
    vec2 near_mean = sum / weight_sum, offset = float(STRIDE) * vec2(2.6, 0.7);
    float noisiness = linearstep(NOISY_RATIO.x, NOISY_RATIO.y,
                                 (near_sigma.x + near_sigma.y) / (near_mean.x + near_mean.y + 1e-3));
    int remaining = noisiness > 0.0 ? PAIR_COUNT : 1;
    do {
        for (int side = -1; side <= 1; side += 2) {
            BlockShading neighbor = load_channels_clamped(Target.block_shading, TEXEL + side * round_to_int(offset));
            float geometry_weight = noisiness * compute_geometry_weight(center, neighbor, 2.0);
            vec2 weight =
                geometry_weight * compute_range_weight(neighbor.shading_sqrt - near_mean, near_sigma, OUTER_RANGE);
            sum += weight * neighbor.shading_sqrt;
            weight_sum += weight;
            sigma += weight.x * neighbor.sigma;
            sigma_weight += weight.x;
        }
        offset = mat2(0.866, 0.5, -0.5, 0.866) * offset; // 180 degrees over PAIR_COUNT
    } while (--remaining > 0);
    store_channels(filtered_shading,
                   BlockShading(sum / weight_sum, sigma / sigma_weight, center.normal, center.log_inverse_depth));
}
