// A segment belongs to the nearest surface in its cell, so that its weight and its masks move with that surface.
#include "api/camera.glsl"

float find_owner_inverse_depth(ivec2 cell) {
    Quad nearest = Quad(0);
    for (int i = 0; i < 4; i++)
        nearest = max(nearest, load_clamped(GBuffer.inverse_depth, cell - 1 + CORNER(i)));
    return max_component(nearest);
}

// The mean of the cell's four quads `a` to `d`, over the pixels at the owner's depth.
float average_over_owner(ivec2 cell, float inverse_depth, Quad a, Quad b, Quad c, Quad d) {
    const float DEPTH_TOLERANCE = 12.0; // in pixel footprints
    Quad values[4] = Quad[](a, b, c, d);
    vec2 sum = vec2(0, 1e-6); // of the values, and of their weights
    for (int i = 0; i < 4; i++) {
        Quad is_owner = step(inverse_depth * (1.0 - DEPTH_TOLERANCE * Camera.pixel_angle / GBuffer.scale),
                             load_clamped(GBuffer.inverse_depth, cell - 1 + CORNER(i)));
        sum += vec2(dot(is_owner, values[i]), sum_components(is_owner));
    }
    return sum.x / sum.y;
}
#define load_owner_mask(mask, cell, inverse_depth) \
    average_over_owner(cell, inverse_depth, load_clamped(mask, cell - 1), load_clamped(mask, cell - ivec2(0, 1)), \
                       load_clamped(mask, cell - ivec2(1, 0)), load_clamped(mask, cell))
