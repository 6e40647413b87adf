// Detects edges in the depth, the normals and the albedo, at the bottom right corners of the 2x2 pixels at TEXEL.
#include "analysis/bit_compare.glsl"
#include "api/camera.glsl"
#include "api/gbuffer.glsl"
#include "api/stencil.glsl"

// 0 along the image's border. An odd size repeats its last pixel, which affects one more quad.
float compute_interior_mask() {
    return any(equal(TEXEL, ivec2(0))) || any(greaterThan(2 * TEXEL + 4, GBuffer.size)) ? 0.0 : 1.0;
}

// `a` to `d` are consecutive inverse depths. Measures how far the step from `b` to `c` lies outside the range of the
// steps beside it, which is zero on any plane, however steep. `scale` converts that to pixel footprints.
Quad measure_depth_step(Quad a, Quad b, Quad c, Quad d, float scale) {
    const float MIN_STEP = max(4.0, 2.8 / GBuffer.scale); // a coarse pixel spans more of a curve
    const float SMALL_STEP_SLOPE = 0.55 / 6.5, LARGE_STEP_BASE = 0.5, LARGE_STEP_SLOPE = 0.0045;
    // A one-pixel spike is usually a wire, which the depth samples only intermittently, so it is mostly left to the
    // antialiased passes. In a coarse G-buffer it is more often a rail or a chair leg.
    const float MIN_SPIKE_RATIO = 0.72, SPIKE_WEIGHT = lerp(0.7, 0.15, linearstep(0.25, 0.5, GBuffer.scale));
    // The distance from the middle of the range, minus half its width. On llvmpipe `abs` is cheaper than `min`.
    Quad previous_step = b - a, center_step = c - b, next_step = d - c;
    Quad excess = (abs(2.0 * center_step - previous_step - next_step) - abs(next_step - previous_step)) * (0.5 * scale);
    Quad return_step = mix(next_step, previous_step, lessThan(center_step, Quad(0)));
    bvec4 is_spike = lessThan(return_step * center_step, -MIN_SPIKE_RATIO * center_step * center_step);
    Quad strength =
        saturate(min_by_bits((excess - MIN_STEP) * SMALL_STEP_SLOPE, LARGE_STEP_BASE + LARGE_STEP_SLOPE * excess));
    return mix(strength, SPIKE_WEIGHT * strength, is_spike);
}

#if GBuffer.photo
#include "analysis/image_edges.glsl"

// In a photo, strong edges stand for silhouettes, and all edges for creases.
Quad detect_depth_edges() {
    const vec2 SILHOUETTE_CONTRAST = vec2(0.1, 0.3);
    ImageEdges edges = detect_image_edges();
    return compute_interior_mask() * edges.ridge *
           linearstep(SILHOUETTE_CONTRAST.x, SILHOUETTE_CONTRAST.y, edges.contrast);
}
Quad detect_creases() {
    const vec2 CREASE_CONTRAST = vec2(0.026, 0.095);
    ImageEdges edges = detect_image_edges();
    return compute_interior_mask() * edges.ridge * linearstep(CREASE_CONTRAST.x, CREASE_CONTRAST.y, edges.contrast);
}
Quad detect_albedo_edges() { return Quad(0); }
Quad detect_sobel_creases() { return detect_creases(); }
#else
// 0 where the geometry is invisible, as a shadow catcher is at its horizon.
float compute_visibility() {
    const float MIN_COVERAGE = 0.25;
    Quad coverage = load(GBuffer.coverage, TEXEL) + Quad(load_clamped(GBuffer.coverage, TEXEL + AXIS_STEP(0)).xz,
                                                         load_clamped(GBuffer.coverage, TEXEL + AXIS_STEP(1)).xy);
    return sum_components(coverage) > MIN_COVERAGE ? compute_interior_mask() : 0.0;
}

Quad detect_depth_edges() {
    Quad center = load(GBuffer.inverse_depth, TEXEL), squared_sum = Quad(0);
    for (int axis = 0; axis < 2; axis++) {
        Quad previous = load_clamped(GBuffer.inverse_depth, TEXEL - AXIS_STEP(axis));
        Quad next = load_clamped(GBuffer.inverse_depth, TEXEL + AXIS_STEP(axis));
        Quad shifted = get_next_pixels(axis, center, next);
        Quad nearer = max_by_bits(center, shifted);
        float nearest = max_by_bits(max_by_bits(nearer.x, nearer.y), max_by_bits(nearer.z, nearer.w));
        Quad strength = measure_depth_step(get_previous_pixels(axis, previous, center), center, shifted, next,
                                           1.0 / (nearest * Camera.pixel_angle + 1e-30));
        squared_sum += strength * strength;
    }
    return compute_visibility() * sqrt(squared_sum);
}

// The Roberts cross over 2x2 quads of vectors that are packed as three fields of `bit_count` bits.
Quad apply_roberts_cross(ivec4 top_left, ivec4 top_right, ivec4 bottom_left, ivec4 bottom_right, int bit_count) {
    ivec4 right = get_next_pixels(0, top_left, top_right), below = get_next_pixels(1, top_left, bottom_left);
    ivec4 diagonal = ivec4(top_left.w, top_right.z, bottom_left.y, bottom_right.x);
    Quad squared_sum = Quad(0);
    for (int i = 0; i < 3; i++) {
        Quad falling =
            extract_bits(diagonal, i * bit_count, bit_count) - extract_bits(top_left, i * bit_count, bit_count);
        Quad rising = extract_bits(right, i * bit_count, bit_count) - extract_bits(below, i * bit_count, bit_count);
        squared_sum += falling * falling + rising * rising;
    }
    return sqrt(0.5 * squared_sum);
}
#define compute_plane_gradient(plane, bit_count) \
    (compute_visibility() * apply_roberts_cross(load(plane, TEXEL), load_clamped(plane, TEXEL + AXIS_STEP(0)), \
                                                load_clamped(plane, TEXEL + AXIS_STEP(1)), \
                                                load_clamped(plane, TEXEL + 1), bit_count))

// `gradient` is that of the encoded normals.
Quad gradient_to_crease(Quad gradient) {
    const float SMOOTH_SURFACE_GRADIENT = 0.08 / clamp(1.4 * GBuffer.scale, 0.5, 1.0);
    return max_by_bits(gradient * (1.0 / 511.0) - SMOOTH_SURFACE_GRADIENT, 0.0);
}
Quad detect_creases() { return gradient_to_crease(compute_plane_gradient(GBuffer.normal, 10)); }

bool is_pale_diffuse(int albedo_word) {
    const int MIN_BRIGHTNESS = 306; // twice the green byte plus the red byte: 40% of the maximum
    return uint(albedo_word) >> 24 == 0u && (albedo_word >> 7 & 510) + (albedo_word & 255) > MIN_BRIGHTNESS;
}

// Clouds and reflections get no outline. The albedo of a non-diffuse surface contains some of the beauty's noise, so it
// has an edge only against a pale diffuse surface.
Quad detect_albedo_edges() {
    const float NOISE_FLOOR = 0.025;
    ivec4 center = load(GBuffer.albedo, TEXEL), right = load_clamped(GBuffer.albedo, TEXEL + AXIS_STEP(0));
    ivec4 below = load_clamped(GBuffer.albedo, TEXEL + AXIS_STEP(1));
    int diagonal = load_clamped(GBuffer.albedo, TEXEL + 1).x;
    // The top byte is the non-diffuse fraction.
    int merged_bits = center.x | center.y | center.z | center.w | right.x | right.z | below.x | below.y | diagonal;
    bool is_diffuse = uint(merged_bits) >> 26 == 0u || is_pale_diffuse(center.x) || is_pale_diffuse(diagonal);
    Quad neighbor_depths = Quad(load_clamped(GBuffer.inverse_depth, TEXEL + AXIS_STEP(0)).xz,
                                load_clamped(GBuffer.inverse_depth, TEXEL + AXIS_STEP(1)).xy);
    bool is_geometry = all(greaterThan(min_by_bits(load(GBuffer.inverse_depth, TEXEL), neighbor_depths), Quad(0)));
    return float(is_geometry && is_diffuse) *
           max_by_bits(compute_plane_gradient(GBuffer.albedo, 8) * (1.0 / 255.0) - NOISE_FLOOR, 0.0);
}

// The squared Sobel gradient of the normals' component that starts at `first_bit`.
Quad apply_sobel_filter(int first_bit) {
    Quad differences[3], sums[3]; // three rows of quads, filtered in x
    for (int y = 0; y < 3; y++) {
        Quad quads[3];
        for (int x = 0; x < 3; x++)
            quads[x] = extract_bits(load_clamped(GBuffer.normal, TEXEL + ivec2(x, y) - 1), first_bit, 10);
        differences[y] = get_next_pixels(0, quads[1], quads[2]) - get_previous_pixels(0, quads[0], quads[1]);
        sums[y] = get_next_pixels(0, quads[1], quads[2]) + get_previous_pixels(0, quads[0], quads[1]) + 2.0 * quads[1];
    }
    Quad dx = get_previous_pixels(1, differences[0], differences[1]) +
              get_next_pixels(1, differences[1], differences[2]) + 2.0 * differences[1];
    Quad dy = get_next_pixels(1, sums[1], sums[2]) - get_previous_pixels(1, sums[0], sums[1]);
    return dx * dx + dy * dy;
}

Quad detect_sobel_creases() {
    return gradient_to_crease(compute_visibility() * 0.125 *
                              sqrt(apply_sobel_filter(0) + apply_sobel_filter(10) + apply_sobel_filter(20)));
}
#endif
