// Places leaves on a jittered lattice. It lies in one of a stack of parallel planes that are fixed in the world, or in
// the rest position, so the leaves move with their canopy.
#include "api/noise.glsl"
#include "pen/leaf_shapes.glsl"
#include "surface/anchor.glsl"
#include "surface/chart_blend.glsl"

struct LeafLattice {
    vec2 position; // of the quad, in cells
    mat2 basis;    // the edges of a cell, in output pixels
    uint key;
    float weight; // the fraction of its leaves that is drawn
};

// Call it while has_next_chart(blend). `pitch` is the intended size of a cell.
LeafLattice get_next_lattice(inout ChartBlend blend, vec2 position, float inverse_depth, float pitch) {
    const float PLANE_SPACING = 400.0; // in pixel footprints
    const float ASPECT_LEVELS = 0.7;   // per half octave
    float t = blend.start, next_t = blend.end;
    vec3 view = compute_view_direction(position), normal = select_projection_axis(normalize(view), t, next_t);
    vec3 right = vec3(1.0 - normal.x, normal.x, 0), up = vec3(0, normal.z, 1.0 - normal.z);
    Anchor anchor = compute_world_anchor(position, inverse_depth, compute_depth_slope(normal, position));
#if GBuffer.rest_x
    anchor.point += sample_channels_nearest(Target.canopy_displacement, position / Canvas.size).displacement;
#endif
    float plane_spacing = exp2(quantize_soft(log2(PLANE_SPACING * anchor.size), t, next_t));
    float height = dot(anchor.point, normal);
    float plane_height = quantize_soft(height / plane_spacing, t, next_t) * plane_spacing;
    float ray_offset = (plane_height - height) / dot(view, normal);
    float footprint_scale =
        (1.0 + ray_offset * inverse_depth * (1.0 - Camera.orthographic)) * precompute(1.0 / Output.scale);
    // `u` and `v` each hold a coordinate and its two derivatives. Their scales are quantized in half octaves.
    mat3 coordinates =
        transpose(mat3(anchor.point + ray_offset * view, footprint_scale * anchor.dx, footprint_scale * anchor.dy));
    vec3 u = coordinates * right, v = coordinates * up;
    float scale_level = quantize_soft(log2(square(v.yz) * square(pitch)), t, next_t);
    float aspect_level = quantize_soft(ASPECT_LEVELS * log2(square(u.yz) / square(v.yz)), t, next_t) / ASPECT_LEVELS;
    u *= exp2(-0.5 * (scale_level + aspect_level));
    v *= exp2(-0.5 * scale_level);
    uint key = hash(floatBitsToUint(plane_height + 0.0) + SEED); // adding 0 turns -0 into 0
    return LeafLattice(vec2(u.x, v.x), inverse(transpose(mat2(u.yz, v.yz))), key, advance_chart_blend(blend, next_t));
}

// Leaf `index` of the 3x3 around the quad. Leaves droop to the left or to the right.
Leaf get_leaf(LeafLattice lattice, int index) {
    const float JITTER = 0.33;
    int row = index * 11 >> 5; // index / 3
    vec2 cell = floor(lattice.position) + vec2(index - 3 * row, row) - 1.0;
    uint bits = hash(hash(lattice.key + float_to_key(cell.x) * PRIME_X + float_to_key(cell.y) * PRIME_Y));
    vec4 shape = HASH_SCALE * hash_to_vec4(bits), placement = HASH_SCALE * hash_to_vec4(hash(bits));
    vec2 direction = vec2(shape.x + (shape.x < 0.0 ? -0.5 : 0.5), 0.55 + 0.75 * shape.y);
    return Leaf(lattice.basis * (lattice.position - cell - 0.5 - JITTER * placement.xy),
                direction * inversesqrt(square(direction)), shape.x, shape.y, shape.z, shape.w, placement.z);
}

// The shadow on grass: short vertical strokes, whose mean coverage is about `coverage`.
Quad draw_grass_shadow(LeafLattice lattice, float coverage) {
    const float LINES_PER_CELL = 3.0, STROKES_PER_CELL = 0.6;
    float line = floor(LINES_PER_CELL * lattice.position.x);
    float spacing = length(lattice.basis[0]) * (1.0 / LINES_PER_CELL);
    float t = fract(STROKES_PER_CELL * lattice.position.y +
                    HASH_SCALE * hash_to_vec4(hash(hash(lattice.key + float_to_key(line) * PRIME_X))).x);
    Quad offset = (LINES_PER_CELL * lattice.position.x - line - 0.5) * spacing + sign(lattice.basis[0].x) * QUAD_X;
    return saturate(compute_line_coverage(offset, Quad(spacing * coverage * min(6.0 * t, 1.6 - 1.3 * t))));
}
