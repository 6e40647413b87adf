// The anchor at any canvas position. It is extrapolated from the nearest pixel, and never blends two surfaces.
#include "surface/anchor.glsl"
#include "surface/rest_anchor.glsl"

Anchor load_anchor(vec2 position) {
    ivec2 pixel = position_to_pixel(position);
    bool is_right = (pixel.x & 1) != 0, is_bottom = (pixel.y & 1) != 0;
    Quad inverse_depths = load(GBuffer.inverse_depth, pixel >> 1);
    ivec4 normals = load(GBuffer.normal, pixel >> 1);
    vec2 center = (vec2(pixel) + 0.5) * precompute(1.0 / GBuffer.scale);
    vec2 slope = compute_depth_slope(decode_normal(select_pixel(normals, is_right, is_bottom)), center);
    Anchor world = compute_world_anchor(center, select_pixel(inverse_depths, is_right, is_bottom), slope);
    return apply_rest_position(offset_anchor(world, position - center), position);
}
