// Renderers often store the rest position as half, and blend it along edges. So each quad gets the least-squares plane
// through the valid pixels of its own surface around it.
#include "api/stencil.glsl"
#include "surface/anchor.glsl"

// Larger values are HW_NO_REST.
const float MAX_REST_COORDINATE = 1e29;

#pragma pass gbuffer/2
#pragma target valid_inverse_depth rgba32f
#pragma channel Quad inverse_depth // 0 where the rest position is missing, or blended across an edge

void main() {
    const float MAX_CURVATURE = 3.0; // the second difference of the depth, in pixel footprints
    Quad center = load(GBuffer.inverse_depth, TEXEL), curvature = Quad(0);
    for (int axis = 0; axis < 2; axis++) {
        Quad previous = load_clamped(GBuffer.inverse_depth, TEXEL - AXIS_STEP(axis));
        Quad next = load_clamped(GBuffer.inverse_depth, TEXEL + AXIS_STEP(axis));
        curvature = max(curvature, abs(get_previous_pixels(axis, previous, center) +
                                       get_next_pixels(axis, center, next) - 2.0 * center));
#if GBuffer.object
        ivec4 ids = load(GBuffer.object, TEXEL);
        ivec4 previous_ids = get_previous_pixels(axis, load_clamped(GBuffer.object, TEXEL - AXIS_STEP(axis)), ids);
        ivec4 next_ids = get_next_pixels(axis, ids, load_clamped(GBuffer.object, TEXEL + AXIS_STEP(axis)));
        curvature += center * (Quad(notEqual(previous_ids, ids)) + Quad(notEqual(next_ids, ids)));
#endif
    }
    bvec4 is_smooth = lessThan(curvature, center * Camera.pixel_angle * (MAX_CURVATURE / GBuffer.scale));
    Quad has_rest = step(abs(load(GBuffer.rest_x, TEXEL)), Quad(MAX_REST_COORDINATE));
    store_channels(valid_inverse_depth, ValidInverseDepth(mix(Quad(0), center * has_rest, is_smooth)));
}

#pragma pass gbuffer/2
#pragma target rest_point rgba32f
#pragma channel vec3 point    // the rest position at the quad's center; unless is_rest, an offset for the world anchor
#pragma channel float is_rest // 1 or 0
#pragma target rest_dx rgba32f
#pragma channel vec3 derivative // per canvas pixel
#pragma channel float scale     // lengths in the rest position over lengths in the world
#pragma target rest_dy rgba32f
#pragma channel vec3 derivative
#include "api/noise.glsl"

ColorQuad load_rest_positions(ivec2 quad) {
    return ColorQuad(load_clamped(GBuffer.rest_x, quad), load_clamped(GBuffer.rest_y, quad),
                     load_clamped(GBuffer.rest_z, quad));
}

// The pixel that represents the quad: the nearest valid one, else the nearest.
struct ReferencePixel {
    vec2 offset; // from the quad's center, in G-buffer pixels
    float inverse_depth;
    vec2 slope;
    Anchor world; // at the quad's center
    vec3 rest_position;
    int object;
};

ReferencePixel select_reference_pixel() {
    ReferencePixel pixel;
    Quad inverse_depths = load(GBuffer.inverse_depth, TEXEL);
    Quad priority = inverse_depths + 1e6 * load_channels(Target.valid_inverse_depth, TEXEL).inverse_depth;
    bool is_bottom = max(priority.z, priority.w) > max(priority.x, priority.y);
    bool is_right = is_bottom ? priority.w > priority.z : priority.y > priority.x;
    pixel.offset = vec2(is_right, is_bottom) - 0.5;
    pixel.inverse_depth = select_pixel(inverse_depths, is_right, is_bottom);

    vec2 center = (2.0 * vec2(TEXEL) + 1.0) * precompute(1.0 / GBuffer.scale);
    vec2 position = center + pixel.offset * precompute(1.0 / GBuffer.scale);
    ivec4 normals = load(GBuffer.normal, TEXEL);
    pixel.slope = compute_depth_slope(decode_normal(select_pixel(normals, is_right, is_bottom)), position);
    pixel.world = offset_anchor(compute_world_anchor(position, pixel.inverse_depth, pixel.slope), center - position);

    ColorQuad rest = load_rest_positions(TEXEL);
    vec3 point = vec3(select_pixel(rest[0], is_right, is_bottom), select_pixel(rest[1], is_right, is_bottom),
                      select_pixel(rest[2], is_right, is_bottom));
    pixel.rest_position = abs(point.x) < MAX_REST_COORDINATE ? point : pixel.world.point;
    ivec4 objects = ivec4(0);
#if GBuffer.object
    objects = load(GBuffer.object, TEXEL);
#endif
    pixel.object = select_pixel(objects, is_right, is_bottom);
    return pixel;
}

// Of the fit over this quad and its four neighbors, in pixel footprints from the reference pixel's rest position.
struct NormalEquations {
    mat3 moments, right_side;
    float sum_of_squares;
};

NormalEquations accumulate_neighbors(ReferencePixel pixel, float footprint) {
    const float MAX_PLANE_DISTANCE = 6.0; // in pixel footprints
    NormalEquations equations = NormalEquations(mat3(0), mat3(0), 0.0);
    for (int i = 0; i < 5; i++) {
        ivec2 offset = ivec2(i == 1, i == 3) - ivec2(i == 2, i == 4), quad = TEXEL + offset;
        Quad x = 2.0 * float(offset.x) + QUAD_X, y = 2.0 * float(offset.y) + QUAD_Y;
        Quad expected = pixel.inverse_depth *
                        (1.0 + (pixel.slope.x * (x - pixel.offset.x) + pixel.slope.y * (y - pixel.offset.y)) *
                                   precompute(1.0 / GBuffer.scale));
        Quad actual = load_channels_clamped(Target.valid_inverse_depth, quad).inverse_depth;
        float tolerance = pixel.inverse_depth * Camera.pixel_angle * (MAX_PLANE_DISTANCE / GBuffer.scale);
        Quad weight = Quad(lessThan(abs(actual - expected), Quad(tolerance)));
        // At a low resolution, a wide fit would flatten curved surfaces.
        weight *= i == 0 ? 1.0 : clamp(GBuffer.scale + 0.1, 0.35, 1.0);
        weight *= float(clamp(quad, ivec2(0), GRID_SIZE - 1) == quad);
#if GBuffer.object
        weight *= Quad(equal(load_clamped(GBuffer.object, quad), ivec4(pixel.object)));
#endif
        ColorQuad basis = ColorQuad(weight, weight * x, weight * y);
        ColorQuad value =
            multiply(weight * (1.0 / footprint), load_rest_positions(quad) - to_color_quad(pixel.rest_position));
        equations.moments += transpose(basis) * basis;
        equations.right_side += transpose(basis) * value;
        equations.sum_of_squares += sum_components(dot_colors(value, value));
    }
    return equations;
}

void main() {
    ReferencePixel pixel = select_reference_pixel();
    Anchor world = pixel.world;
    float footprint = world.size * precompute(1.0 / GBuffer.scale);
    NormalEquations equations = accumulate_neighbors(pixel, footprint);

    // Where few pixels are valid, the prior keeps the reference pixel's value and the world's derivatives.
    const float PRIOR_WEIGHT = 0.005;
    mat3 prior = transpose(mat3(vec3(0), world.dx / world.size, world.dy / world.size));
    mat3 solution = inverse(equations.moments + mat3(PRIOR_WEIGHT)) * (equations.right_side + PRIOR_WEIGHT * prior);
    mat3 plane = transpose(solution), fitted = equations.moments * solution;
    float residual = equations.sum_of_squares, total_weight = equations.moments[0][0];
    for (int i = 0; i < 3; i++)
        residual += dot(solution[i], fitted[i] - 2.0 * equations.right_side[i]);
    float squared_gradient = square(plane[1]) + square(plane[2]);
    float scale = sqrt(squared_gradient * square(world.size) / (square(world.dx) + square(world.dy)));
    vec3 point = pixel.rest_position + plane[0] * footprint;

    // The world position is more precise, so it serves where an object has not moved, or where the fit is too noisy.
    const float HALF_PRECISION = 0.001, MIN_TOTAL_WEIGHT = 0.3;
    bool is_static = distance(point, world.point) < HALF_PRECISION * length(point) + footprint +
                                                        0.5 * (length(world.dx) + length(world.dy)) / GBuffer.scale;
    bool is_noisy = residual > total_weight * squared_gradient || scale < 1e-6 || total_weight < MIN_TOTAL_WEIGHT;
    bool is_geometry = pixel.inverse_depth > 0.0;
    // All objects' rest positions are centered on 0, so without an offset they would have the same strokes.
    vec3 object_offset = is_geometry && pixel.object != 0
                             ? 2.0 * HASH_SCALE * hash_to_vec4(hash(hash(uint(pixel.object) * PRIME_X))).xyz
                             : vec3(0);
    store_channels(rest_point, is_geometry && !is_static && !is_noisy ? RestPoint(point + object_offset, 1.0)
                                                                      : RestPoint(object_offset, 0.0));
    store_channels(rest_dx, RestDx(plane[1] * world.size, scale));
    store_channels(rest_dy, RestDy(plane[2] * world.size));
}
