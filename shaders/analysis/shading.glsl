// The denoised light and specular, at the G-buffer's resolution. analysis/denoise.glsl filters blocks of pixels,
// and denoise_shading restores the detail that exceeds the noise. Neither uses an absolute level, so they work at any
// exposure.
#include "analysis/noisy_shading.glsl"
#include "analysis/render_noise.glsl"

// Wavelet shrinkage on two levels: the quad's mean, and its pixels. A pixel's difference from `filtered` is noise up to
// `threshold`, and signal from twice that.
Quad restore_detail(Quad noisy, Quad filtered, float threshold) {
    const float QUAD_THRESHOLD_RATIO = 0.6;
    float inverse_threshold = 1.0 / (threshold + 1e-5);
    Quad detail = noisy - filtered;
    float quad_detail = mean(detail);
    quad_detail *= saturate(abs(quad_detail) * inverse_threshold * (1.0 / QUAD_THRESHOLD_RATIO) - 1.0);
    detail -= quad_detail;
    Quad signal = min_by_bits(max_by_bits(abs(detail) * inverse_threshold - 1.0, 0.0), 1.0);
    return abs(filtered + quad_detail + detail * signal);
}

// A joint bilateral upsampling by the normals. It costs four loads. `noisy` and `normals` are those of `quad`.
Shading denoise_shading(ivec2 quad, Shading noisy, ColorQuad normals) {
    const float NORMAL_TOLERANCE = 0.02;              // a squared distance
    const float EDGE_SIGMAS = 1.8, FLAT_SIGMAS = 4.0; // far from an edge, an outlier is more likely a firefly
    const vec2 SMOOTH_WEIGHT = vec2(0.05, 0.2) / (NORMAL_TOLERANCE * NORMAL_TOLERANCE);
    const float MIN_NOISY_RATIO = 0.02;
    bvec4 is_background = equal(dot_colors(normals, normals), Quad(0));
    // In a fine G-buffer the four pixels share their weights, and the compiler merges their arithmetic.
    const bool IS_COARSE = bool(specialize(GBuffer.scale < 0.75));
    normals = IS_COARSE ? normals : to_color_quad(mean(normals));
    vec2 blocks_per_pixel = get_extent(Target.filtered_shading) * precompute(1 / GBuffer.size);
    vec2 position = vec2(2 * quad + 1) * blocks_per_pixel - 0.5, t = position - floor(position);
    Quad tx = IS_COARSE ? saturate(t.x + blocks_per_pixel.x * QUAD_X) : t.xxxx;
    Quad ty = IS_COARSE ? saturate(t.y + blocks_per_pixel.y * QUAD_Y) : t.yyyy;
    Quad light_sum = Quad(0), specular_sum = Quad(0), weight_sum = Quad(0);
    vec2 sigma = vec2(0), corners[4];
    for (int i = 0; i < 4; i++) {
        BlockShading block = load_channels_clamped(Target.filtered_shading, round_to_int(floor(position)) + CORNER(i));
        ColorQuad difference = normals - to_color_quad(block.normal);
        Quad squared_distance = NORMAL_TOLERANCE + dot_colors(difference, difference);
        Quad weight = ((i & 1) == 0 ? 1.0 - tx : tx) * (i < 2 ? 1.0 - ty : ty) / (squared_distance * squared_distance);
        corners[i] = block.shading_sqrt;
        light_sum += weight * block.shading_sqrt.x;
        specular_sum += weight * block.shading_sqrt.y;
        sigma += weight.x * block.sigma;
        weight_sum += weight;
    }
    Quad normalization = 1.0 / weight_sum;
    Quad light_sqrt = light_sum * normalization, specular_sqrt = specular_sum * normalization;
    sigma = sigma * normalization.x + 1e-6;
    vec2 edge_weight = saturate(0.6 * (abs(corners[0] - corners[3]) + abs(corners[1] - corners[2])) / sigma - 0.5);
    vec2 threshold = sigma * lerp(FLAT_SIGMAS, EDGE_SIGMAS, edge_weight);

    // A single bright pixel is a firefly if the surface is smooth and the render noisy. Otherwise it is a glint.
    vec2 relative_sigma = sigma / (vec2(light_sqrt.x, specular_sqrt.x) + 1e-5);
    bvec2 is_firefly = greaterThan(relative_sigma * linearstep(SMOOTH_WEIGHT.x, SMOOTH_WEIGHT.y, weight_sum.x),
                                   vec2(MIN_NOISY_RATIO));
    Quad noisy_light = mix(noisy.light_sqrt, light_sqrt, is_background);
    light_sqrt = restore_detail(is_firefly.x ? clamp_firefly(noisy_light) : noisy_light, light_sqrt, threshold.x);
    specular_sqrt = restore_detail(is_firefly.y ? clamp_firefly(noisy.specular_sqrt) : noisy.specular_sqrt,
                                   specular_sqrt, threshold.y);
    return Shading(mix(light_sqrt, Quad(1), is_background), mix(specular_sqrt, Quad(0), is_background),
                   relative_sigma_to_stops(relative_sigma.x));
}

// For a pass that does not load these planes itself.
Shading load_shading(ivec2 quad) {
    Shading noisy = split_shading(load_clamped(GBuffer.albedo, quad), load_light(quad), load_beauty(quad),
                                  load_clamped(GBuffer.coverage, quad));
    return denoise_shading(quad, noisy, decode_normals(load_clamped(GBuffer.normal, quad)));
}
