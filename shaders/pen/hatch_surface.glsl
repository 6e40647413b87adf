// Selects the one surface on which the 2x2 output pixels at TEXEL are hatched.
#include "api/resample.glsl"
#include "pen/darkness.glsl"
#include "surface/anchor.glsl"

struct TangentPlane {
    vec2 slope;          // see compute_depth_slope
    float inverse_depth; // at the center of the four pixels
    float flatness;      // 1 if flat, 0 if curved, and down to -1 if tightly curved
};

// In canvas pixels.
vec2 get_quad_center(ivec2 quad) { return (2.0 * vec2(quad) + 1.0) * precompute(1.0 / GBuffer.scale); }

// Along the edge of a flat face, the normals are blended. Returns the normal of a flat neighbor in whose plane the
// pixel at `position` lies, or else `normal_word`.
int snap_to_flat_neighbor(int normal_word, ivec2 quad, vec2 position, float inverse_depth) {
    const float DEPTH_TOLERANCE = 0.5; // in pixel footprints
    for (int i = 0; i < 4; i++) {
        ivec2 neighbor = clamp(quad + (2 * (i & 1) - 1) * ivec2(i < 2, i >= 2), ivec2(0), get_size(GBuffer.normal) - 1);
        int neighbor_word = load(GBuffer.normal, neighbor).x;
        Quad depths = load(GBuffer.inverse_depth, neighbor);
        vec2 offset = (position - get_quad_center(neighbor)) * (0.5 * GBuffer.scale);
        float extrapolated = mean(depths) + offset.x * (depths.y + depths.w - depths.x - depths.z) +
                             offset.y * (depths.z + depths.w - depths.x - depths.y);
        bool is_coplanar =
            abs(extrapolated - inverse_depth) < inverse_depth * Camera.pixel_angle * (DEPTH_TOLERANCE / GBuffer.scale);
        normal_word =
            !is_flat_quad(normal_word) && is_flat_quad(neighbor_word) && is_coplanar ? neighbor_word : normal_word;
    }
    return normal_word;
}

// 1 where the normal turns within a pixel or two, as on a rail. That can carry no strokes, unless it is much upscaled.
float compute_tightness(ivec4 normal_words) {
    const vec2 TURN_RANGE = vec2(0.1, 0.25);
    const float UPSCALE_FADE = linearstep(0.25, 0.5, GBuffer.scale / Output.scale);
    float turn = square(decode_normal(normal_words.x) - decode_normal(normal_words.w)) +
                 square(decode_normal(normal_words.y) - decode_normal(normal_words.z));
    return linearstep(TURN_RANGE.x, TURN_RANGE.y, turn * square(clamp(GBuffer.scale, 0.5, 1.0))) * UPSCALE_FADE;
}

TangentPlane load_tangent_plane() {
    vec2 position = POSITION;
#if Output.upscaled
    ivec2 pixel = position_to_pixel(position), quad = pixel >> 1;
    bool is_right = (pixel.x & 1) != 0, is_bottom = (pixel.y & 1) != 0;
#else
    // The darkest pixel decides, since it gets the most ink.
    ivec2 quad = TEXEL;
    Quad tone = load_channels(Target.denoised_tone, TEXEL).tone;
    bool is_bottom = min(tone.z, tone.w) < min(tone.x, tone.y);
    bool is_right = is_bottom ? tone.w < tone.z : tone.y < tone.x;
#endif
    vec2 pixel_center = get_quad_center(quad) + (vec2(is_right, is_bottom) - 0.5) * precompute(1.0 / GBuffer.scale);
    Quad inverse_depths = load(GBuffer.inverse_depth, quad);
    ivec4 normal_words = load(GBuffer.normal, quad);
    float inverse_depth = select_pixel(inverse_depths, is_right, is_bottom);
    int normal_word =
        snap_to_flat_neighbor(select_pixel(normal_words, is_right, is_bottom), quad, pixel_center, inverse_depth);

    // On a dense relief, every facet would get its own lines, so the mean plane is hatched instead.
    DepthContext context = unpack_depth_context(resample_with_gradient(Target.depth_context).value);
    // A shot without a depth pass has a constant depth, whatever its normals are.
    bool has_constant_depth = max_component(inverse_depths) == min_component(inverse_depths) &&
                              abs(context.inverse_depth - inverse_depth) < 1e-6 * inverse_depth;
    vec2 slope = has_constant_depth ? vec2(0) : compute_depth_slope(decode_normal(normal_word), pixel_center);
    // A flat face that is parallel to that plane is more precise.
    const float MAX_SQUARED_SLOPE_ERROR = 0.04;
    bool is_parallel = square(slope - context.slope) < MAX_SQUARED_SLOPE_ERROR * square(slope);
    float relief = is_flat_quad(normal_word) && is_parallel ? 0.0 : load_clutter(quad).relief;
    inverse_depth = lerp(inverse_depth * (1.0 + dot(slope, position - pixel_center)), context.inverse_depth, relief);
    return TangentPlane(lerp(slope, context.slope, relief), inverse_depth,
                        is_flat_quad(normal_word) || relief > 0.5 ? 1.0 : -compute_tightness(normal_words));
}
