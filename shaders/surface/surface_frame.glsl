// The anchor on which a texture is projected: that of the underlying plane, without small bumps.
#include "surface/surface_anchor.glsl"

struct SurfaceFrame {
    Anchor anchor;
    float planarity; // 0 where the surface ends on both sides, as a leaf does
    bool is_distant; // the background, or a plane near its horizon: the anchor is the view direction
};

// With ChartOptions.tiling = 1 / size, this gives a single chart.
SurfaceFrame create_screen_frame(vec2 position) {
    return SurfaceFrame(Anchor(vec3(position.x, 0, -position.y), vec3(1, 0, 0), vec3(0, 0, -1), 1.0), 1.0, false);
}

// The center of the farthest pixel in the quad at `position`. A coarse pass that samples there ignores thin features,
// which it would hit in one frame and miss in the next.
vec2 snap_to_farthest_pixel(vec2 position) {
    ivec2 quad = position_to_pixel(position) >> 1;
    Quad depths = load(GBuffer.inverse_depth, quad);
    bool is_bottom = min(depths.z, depths.w) < min(depths.x, depths.y);
    bool is_right = is_bottom ? depths.w < depths.z : depths.y < depths.x;
    return (2.0 * vec2(quad) + vec2(is_right, is_bottom) + 0.5) * precompute(1.0 / GBuffer.scale);
}

// The farthest inverse depths of the quads `offset` away in x and in y.
vec2 load_neighbor_inverse_depths(ivec2 quad, int offset) {
    return vec2(min_component(load_clamped(GBuffer.inverse_depth, quad + ivec2(offset, 0))),
                min_component(load_clamped(GBuffer.inverse_depth, quad + ivec2(0, offset))));
}

// As load_anchor, but where the depth is nearly planar over about 7 canvas pixels each way, with that plane's slope, so
// that bump maps do not break up a chart. A surface without such a plane counts as facing the camera.
SurfaceFrame load_surface_frame(vec2 position) {
    const int RADIUS = int(max(3.5 * GBuffer.scale + 0.5, 1.0)); // in quads
    const float MAX_CURVATURE = 0.4, MIN_AGREEMENT = 0.92, HORIZON_SLOPE = 24.0;
    ivec2 pixel = position_to_pixel(position), quad = pixel >> 1;
    bool is_right = (pixel.x & 1) != 0, is_bottom = (pixel.y & 1) != 0;
    Quad inverse_depths = load(GBuffer.inverse_depth, quad);
    ivec4 normals = load(GBuffer.normal, quad);
    vec2 center = (vec2(pixel) + 0.5) * precompute(1.0 / GBuffer.scale);
    vec3 normal = decode_normal(select_pixel(normals, is_right, is_bottom)), view = compute_view_direction(center);
    vec2 slope = compute_depth_slope(normal, center);

    float farthest = min_component(inverse_depths), to_slope = 0.5 * GBuffer.scale / (float(RADIUS) * farthest + 1e-15);
    vec2 forward = to_slope * (load_neighbor_inverse_depths(quad, RADIUS) - farthest);
    vec2 backward = to_slope * (farthest - load_neighbor_inverse_depths(quad, -RADIUS));
    vec2 central = 0.5 * (forward + backward);
    float curvature = square(forward - backward) / (square(central) + square(Camera.pixel_angle));

    // Next to a silhouette, a one-sided difference serves if it agrees with the normal.
    vec2 one_sided = mix(backward, forward, lessThan(abs(forward - slope), abs(backward - slope)));
    one_sided = clamp(one_sided, -MAX_SURFACE_SLOPE * Camera.pixel_angle, MAX_SURFACE_SLOPE * Camera.pixel_angle);
    RayDifferential ray = compute_ray_differential(center, false);
    vec3 plane_normal = cross(ray.dx - one_sided.x * view, ray.dy - one_sided.y * view) * (1.0 / square(ray.dy));
    float agreement = square(dot(plane_normal, normal)) / (square(plane_normal) + 1e-20); // a squared cosine
    slope = curvature < MAX_CURVATURE ? central : agreement > MIN_AGREEMENT ? one_sided : vec2(0);
    // The same two tests, with soft thresholds.
    float planarity = max(linearstep(0.45, 0.2, curvature), linearstep(0.9, 0.95, agreement));

    float inverse_depth = select_pixel(inverse_depths, is_right, is_bottom);
    bool is_distant = inverse_depth <= 0.0 || square(slope) > square(HORIZON_SLOPE * Camera.pixel_angle);
    Anchor world = offset_anchor(compute_world_anchor(center, is_distant ? 0.0 : inverse_depth, slope),
                                 position - center);
    return SurfaceFrame(is_distant ? world : apply_rest_position(world, position), planarity, is_distant);
}
