// The camera and the shot profile, from lib/render/camera_block.c. A position is in canvas pixels from the top left
// corner.
layout(std140, binding = 0) uniform CameraBlock {
    vec3 eye;
    float pixel_angle;  // a pixel's size in the world, times the inverse depth
    vec3 right;         // the change of the ray per pixel in x; see compute_ray_differential
    float orthographic; // 1 or 0
    vec3 down;          // the same in y
    float haze_onset;   // log2 of the inverse depth at which the distance begins; -1000 if nothing is distant
    vec3 corner;        // the ray at position 0; if equirectangular, at the center
    vec3 depth_axis;    // if orthographic, from inverse depth 1 to inverse depth 0; otherwise 0
    // As `right`, `down` and `corner`, but constant if the profile fixes the background to the screen.
    vec3 background_right, background_down, background_corner;

    // These have one value per shot: see lib/analysis/scene_statistics.h.
    vec3 background_color; // before --exposure; white unless the background is plain and opaque
    float background_variation;
    float scene_scale; // the camera's height above the ground; 0 if the shot shows no ground
    float exposure;    // the stops that would light a very dim or very bright shot normally; 0 for a sunlit one
    float shadow_light, key_light; // before --exposure; 0 and 1 unless the shot is high-key
    float has_view; // 1 if a view transform has mapped the colors to 0 to 1, so that highlights need no roll-off
} Camera;

// A ray with its derivatives per canvas pixel.
struct RayDifferential {
    vec3 ray, dx, dy;
};

// Strokes in the background must use `is_background`: the camera's pose can be unknown in a frame without geometry.
RayDifferential compute_ray_differential(vec2 position, bool is_background) {
    vec3 dx = is_background ? Camera.background_right : Camera.right;
    vec3 dy = is_background ? Camera.background_down : Camera.down;
    vec3 corner = is_background ? Camera.background_corner : Camera.corner;
#if Output.equirectangular
    // The ray has unit length, and the G-buffer's depth is the distance from the eye.
    vec2 pixel_angles = vec2(length(dx), length(dy)), angles = (position - 0.5 * Canvas.size) * pixel_angles;
    vec2 cosines = cos(angles), sines = sin(angles);
    vec3 right = dx / pixel_angles.x, down = dy / pixel_angles.y, level = cosines.x * corner + sines.x * right;
    return RayDifferential(cosines.y * level + sines.y * down,
                           pixel_angles.x * cosines.y * (cosines.x * right - sines.x * corner),
                           pixel_angles.y * (cosines.y * down - sines.y * level));
#else
    return RayDifferential(corner + position.x * dx + position.y * dy, dx, dy);
#endif
}

vec3 compute_ray(vec2 position) { return compute_ray_differential(position, false).ray; }

// These point away from the camera, and are not normalized.
vec3 get_view_direction(vec3 ray) { return Camera.orthographic > 0.0 ? Camera.depth_axis : ray; }
vec3 compute_view_direction(vec2 position) { return get_view_direction(compute_ray(position)); }

// Scales a ray's derivatives to a pixel's size on a surface.
float compute_footprint_scale(float inverse_depth) { return Camera.orthographic > 0.0 ? 1.0 : 1.0 / inverse_depth; }

vec3 compute_world_position(vec2 position, float inverse_depth) {
    return Camera.eye +
           (compute_ray(position) + (1.0 - inverse_depth) * Camera.depth_axis) * compute_footprint_scale(inverse_depth);
}
