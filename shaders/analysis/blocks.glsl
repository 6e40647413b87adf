// Samples the shading and the geometry in blocks of about 8x8 canvas pixels, for the denoiser.
#pragma pass canvas/8
#pragma target block_shading fixed16x8
#pragma channel vec2 shading_sqrt       // the square roots of the light and the specular, averaged over the geometry
#pragma channel vec2 sigma              // the standard deviation of one pixel's render noise in them
#pragma channel vec3 normal             // the mean over the geometry; 0 if there is none
#pragma channel float log_inverse_depth // log2 of the mean over the geometry
#include "analysis/noisy_shading.glsl"

// Four quads around the block's center. If it is larger than those, they are staggered in two rows, since the
// time goes into reading rows from memory.
ivec2 get_sample_quad(int index) {
    const vec2 BIAS = vec2(0.01); // keeps a sample off the boundary between two quads
    float spacing = precompute(max(0.25 * Grid.spacing * GBuffer.scale, 1));
    vec2 corner = vec2(CORNER(index)) - 0.5;
    vec2 offset = spacing * corner + (spacing - 1.0) * vec2(-corner.y, 0);
    ivec2 quad = round_to_int(floor(get_source_coordinates(GBuffer.albedo) + offset + BIAS));
    return clamp(quad, ivec2(0), get_size(GBuffer.albedo) - 1);
}

void main() {
    const Quad CHECKERBOARD = Quad(1, -1, -1, 1);
    const float SIGMA_PER_AMPLITUDE = 0.61; // for the sum of the two smallest of four amplitudes of Gaussian noise
    vec2 shading_sum = vec2(0);
    mat4x2 amplitudes;
    vec3 normal_sum = vec3(0);
    float inverse_depth_sum = 0.0, pixel_count = 1e-4;
    for (int i = 0; i < 4; i++) {
        ivec2 quad = get_sample_quad(i);
        Quad inverse_depth = load(GBuffer.inverse_depth, quad), mask = compute_geometry_mask(inverse_depth);
        Shading noisy =
            split_shading(load(GBuffer.albedo, quad), load_light(quad), load_beauty(quad),
                          load(GBuffer.coverage, quad));
        float geometry_count = sum_components(mask);
        shading_sum += vec2(dot(mask, clamp_firefly(noisy.light_sqrt)), dot(mask, clamp_firefly(noisy.specular_sqrt)));
        amplitudes[i] = float(geometry_count == 4.0) *
                        abs(vec2(dot(CHECKERBOARD, noisy.light_sqrt), dot(CHECKERBOARD, noisy.specular_sqrt)));
        normal_sum += mask * decode_normals(load(GBuffer.normal, quad));
        inverse_depth_sum += sum_components(inverse_depth);
        pixel_count += geometry_count;
    }
    // Only noise gives every quad a checkerboard component, so the two largest, which may be edges, are ignored.
    vec2 first = min(amplitudes[0], amplitudes[1]), second = min(amplitudes[2], amplitudes[3]);
    vec2 smaller_maximum = min(max(amplitudes[0], amplitudes[1]), max(amplitudes[2], amplitudes[3]));
    vec2 sigma = SIGMA_PER_AMPLITUDE * (min(first, second) + min(max(first, second), smaller_maximum));
    float weight = 1.0 / pixel_count;
    store_channels(block_shading, BlockShading(weight * shading_sum, sigma, weight * normal_sum,
                                               log2(weight * inverse_depth_sum + 1e-20)));
}
