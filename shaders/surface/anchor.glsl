// An anchor is the point that strokes and textures are attached to: the rest position where there is one, else the
// world position; in the background, the view direction.
#include "api/camera.glsl"
#include "api/gbuffer.glsl"

struct Anchor {
    vec3 point;
    vec3 dx, dy; // the derivatives of `point` per canvas pixel
    float size;  // of a canvas pixel, on a surface that faces the camera
};

// The largest tangent of a surface's tilt from the image plane.
const float MAX_SURFACE_SLOPE = 50.0;

// Of unit length, in the anchor's space. Its sign is arbitrary.
vec3 compute_anchor_normal(Anchor anchor) {
    vec3 normal = cross(anchor.dx * (1.0 / anchor.size), anchor.dy * (1.0 / anchor.size));
    return normal * inversesqrt(square(normal) + 1e-20);
}

// Extrapolates by `offset` canvas pixels.
Anchor offset_anchor(Anchor anchor, vec2 offset) {
    anchor.point += anchor.dx * offset.x + anchor.dy * offset.y;
    return anchor;
}

// The relative change of the inverse depth per canvas pixel, on the tangent plane of `normal`.
vec2 compute_depth_slope(vec3 normal, vec2 position) {
    float facing = dot(normal, compute_view_direction(position)), max_slope = MAX_SURFACE_SLOPE * Camera.pixel_angle;
    RayDifferential pixel = compute_ray_differential(position, false);
    vec2 tilt = vec2(dot(normal, pixel.dx), dot(normal, pixel.dy));
    return clamp(tilt * (1.0 / (facing + (facing > 0.0 ? 1e-20 : -1e-20))), -max_slope, max_slope);
}

// The derivatives come from the tangent plane: differences of neighbors would cost loads, and show facets.
Anchor compute_world_anchor(vec2 position, float inverse_depth, vec2 slope) {
    bool is_background = inverse_depth <= 0.0;
    RayDifferential pixel = compute_ray_differential(position, is_background);
    vec3 ray = pixel.ray, view = get_view_direction(ray);
    float scale = compute_footprint_scale(is_background ? length(ray) : inverse_depth);
    slope = is_background ? vec2(dot(ray, pixel.dx), dot(ray, pixel.dy)) * ((1.0 - Camera.orthographic) / square(view))
                          : slope;
    return Anchor(ray * scale + (is_background ? vec3(0) : Camera.eye + (1.0 - inverse_depth) * Camera.depth_axis),
                  scale * (pixel.dx - slope.x * view), scale * (pixel.dy - slope.y * view), scale * length(pixel.dy));
}

// The G-buffer pixel that contains a canvas position.
ivec2 position_to_pixel(vec2 position) {
    return clamp(round_to_int(floor(position * GBuffer.scale)), ivec2(0), GBuffer.size - 1);
}
