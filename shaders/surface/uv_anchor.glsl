// The UV pass as an anchor, whose point is (u, 0, v).
#include "surface/anchor.glsl"

// Of two one-sided differences, the smaller nonzero one does not cross a UV seam.
vec2 select_smaller_difference(vec2 a, vec2 b) {
    return square(a) < square(b) && square(a) > 0.0 || square(b) == 0.0 ? a : b;
}

// Of the quad's top left pixel.
vec2 load_uv(ivec2 quad) { return vec2(load_clamped(GBuffer.u, quad).x, load_clamped(GBuffer.v, quad).x); }

// Per canvas pixel.
vec2 compute_uv_derivative(ivec2 quad, vec2 uv, ivec2 axis) {
    return select_smaller_difference(load_uv(quad + axis) - uv, uv - load_uv(quad - axis)) * (0.5 * GBuffer.scale);
}

Anchor load_uv_anchor(vec2 position) {
    ivec2 quad = position_to_pixel(position) >> 1;
    vec2 uv = load_uv(quad);
    vec2 dx = compute_uv_derivative(quad, uv, ivec2(1, 0)), dy = compute_uv_derivative(quad, uv, ivec2(0, 1));
    Anchor anchor = Anchor(vec3(uv.x, 0, uv.y), vec3(dx.x, 0, dx.y), vec3(dy.x, 0, dy.y),
                           sqrt(min(square(dx), square(dy))) + 1e-12);
    return offset_anchor(anchor, position - (2.0 * vec2(quad) + 0.5) * precompute(1.0 / GBuffer.scale));
}
