// Projects Target.mark_tile onto surfaces. Two octaves cross-fade, so that marks keep their size during a zoom.
#include "api/grid.glsl"
#include "api/noise.glsl"
#include "paint/encoding.glsl"
#include "surface/anchor_confidence.glsl"
#include "surface/rest_anchor.glsl"

// The size of the tile, in canvas pixels.
float TILE_PERIOD = 1536.0 * Brush.size;
// Shifts the tile from each octave to the next.
const float OCTAVE_OFFSET = 0.375;

float load_blurred_inverse_depth(ivec2 texel) { return load_channels_clamped(Target.features, texel).inverse_depth; }

// As compute_depth_slope, but from the depth about 8 canvas pixels away, so that bumps do not distort the marks.
vec2 estimate_depth_slope(ivec2 texel, float center) {
    const int RADIUS = max(int(8.0 / (Canvas.size.y / get_extent(Target.features).y) + 0.5), 1); // in texels
    const vec2 GENTLE_SLOPE = vec2(12, 6);
    const ivec2 dx = ivec2(RADIUS, 0), dy = dx.yx;
    vec2 backward = center - vec2(load_blurred_inverse_depth(texel - dx), load_blurred_inverse_depth(texel - dy));
    vec2 forward = vec2(load_blurred_inverse_depth(texel + dx), load_blurred_inverse_depth(texel + dy)) - center;
    backward = mix(backward, forward, lessThan(texel, ivec2(RADIUS)));
    forward = mix(forward, backward, greaterThanEqual(texel, get_size(Target.features) - RADIUS));
    // The larger difference may cross a silhouette. On a thin object both do, with opposite signs.
    vec2 slope = mix(backward, forward, lessThan(abs(forward), abs(backward))) *
                 (get_extent(Target.features).y * CANVAS_PIXEL.y / float(RADIUS) /
                  (Camera.orthographic > 0.0 ? 1.0 : center + 1e-20));
    slope *= lerp(vec2(1), smoothstep_range(GENTLE_SLOPE, abs(slope) / Camera.pixel_angle),
                  vec2(lessThan(backward * forward, vec2(0))));
    return clamp(slope, -MAX_SURFACE_SLOPE * Camera.pixel_angle, MAX_SURFACE_SLOPE * Camera.pixel_angle);
}

// The anchor on the underlying surface: the canopy of foliage, or the plane of paving.
Anchor load_smooth_anchor(vec2 position) {
    ivec2 pixel = position_to_pixel(position), texel = get_source_texel(Target.features);
    Quad inverse_depths = load(GBuffer.inverse_depth, pixel >> 1);
    float inverse_depth = select_pixel(inverse_depths, (pixel.x & 1) != 0, (pixel.y & 1) != 0);
    float blurred = load_blurred_inverse_depth(texel);
    vec2 slope = estimate_depth_slope(texel, blurred), center = (vec2(pixel) + 0.5) * precompute(1.0 / GBuffer.scale);

    const vec2 PAVING_NORMAL_Z = vec2(0.7, 0.85), PAVING_EDGE_DENSITY = vec2(0.01, 0.06), SAME_DEPTH = vec2(0.04, 0.02);
    Canopy canopy = sample_channels(Target.canopy, UV);
    float paving = smoothstep_range(PAVING_NORMAL_Z, canopy.facing_up) *
                   smoothstep_range(PAVING_EDGE_DENSITY, resample_channels_nearest(Target.features16).edge_density);
    slope = lerp(slope, compute_depth_slope(vec3(0, 0, 1), center), paving);
    inverse_depth = lerp(inverse_depth, blurred,
                         paving * linearstep_range(SAME_DEPTH, compute_depth_distance(blurred, inverse_depth)));
    bool is_canopy = canopy.foliage > 0.5 && blurred > 0.6 * canopy.inverse_depth;
    Anchor world =
        compute_world_anchor(center, is_canopy ? canopy.inverse_depth : inverse_depth, is_canopy ? vec2(0) : slope);
    world = offset_anchor(world, position - center);
#if GBuffer.rest_x
    // The rest position's scale is measured over few pixels, so a ratio within these bounds counts as 1.
    const float MIN_IGNORED_SCALE = 0.6, MAX_IGNORED_SCALE = 1.6;
    Anchor rest = apply_rest_position(world, position);
    float scale = rest.size / world.size;
    scale /= clamp(scale, MIN_IGNORED_SCALE, MAX_IGNORED_SCALE);
    rest = Anchor(rest.point, rest.dx * (scale * length(world.dx) / (length(rest.dx) + 1e-20)),
                  rest.dy * (scale * length(world.dy) / (length(rest.dy) + 1e-20)), scale * world.size);
    return is_canopy ? world : rest;
#else
    return world;
#endif
}

// As compute_anchor_confidence, but 1 on foliage and paving, whose anchor is smooth.
float compute_smooth_anchor_confidence() {
    const vec2 SMOOTHED_SURFACE = vec2(0.7, 1);
    Canopy canopy = sample_channels(Target.canopy, UV);
    return max(compute_anchor_confidence(position_to_pixel(GRID_POSITION) >> 1),
               linearstep_range(SMOOTHED_SURFACE, max(canopy.foliage, canopy.facing_up)));
}

// The size makes the period a power of two, so that only one octave is used.
Anchor create_screen_anchor(vec2 position) {
    return Anchor(vec3(position, 0), vec3(1, 0, 0), vec3(0, 1, 0), 1024.0 / TILE_PERIOD);
}

// A surface without UVs has a UV anchor of size 0.
Anchor select_valid_anchor(Anchor uv_anchor, Anchor fallback) { return uv_anchor.size > 1e-9 ? uv_anchor : fallback; }

struct TriplanarMapping {
    vec3 point;                // in periods of the finer octave
    vec3 plane_weights;        // of the projections along X, Y and Z
    float octave_offset;       // of the finer octave, in periods
    float octave_blend;        // the weight of the coarser octave
    bool has_vertical_strokes; // on the X and Y planes, as along a wall, a fold or a limb
    float squared_stretch;     // the square of the foreshortening; 1 on a surface that faces the camera
    float visibility;          // 0 on a surface that is seen edge-on, and has no marks
};

TriplanarMapping compute_triplanar_mapping(Anchor anchor, bool has_vertical_strokes) {
    const float MIN_PLANE_WEIGHT = 0.12;
    const vec2 VISIBLE_STRETCH = vec2(1300, 200);
    // With the last squaring below, the exponent is 12.
    vec3 weights = abs(compute_anchor_normal(anchor)) + vec3(0, 0, 1e-6);
    weights *= 1.0 / max_component(weights);
    weights *= weights * weights;
    weights *= weights;
    float squared_stretch = max(square(anchor.dx / anchor.size), square(anchor.dy / anchor.size));
    float period = TILE_PERIOD * anchor.size * sqrt(sqrt(clamp(0.15 * squared_stretch, 1.0, 12.0)));
    float octave_period = floor_power_of_two(period);
    return TriplanarMapping(anchor.point * invert_power_of_two(octave_period),
                            max(weights * weights - MIN_PLANE_WEIGHT, 0.0),
                            float(floatBitsToInt(octave_period) >> 23) * OCTAVE_OFFSET, fract_log2_approx(period),
                            has_vertical_strokes, squared_stretch, linearstep_range(VISIBLE_STRETCH, squared_stretch));
}

// Projects `vector` onto the plane with the largest weight.
vec2 project_to_main_plane(TriplanarMapping mapping, vec3 vector) {
    vec3 weights = mapping.plane_weights;
    return weights.x == max_component(weights)   ? vector.yz
           : weights.y == max_component(weights) ? vector.xz
                                                 : vector.xy;
}

struct PlaneProjection {
    vec2 uv;
    float weight;
};

// Removes the plane with the largest weight from `mapping`. Most surfaces have only one.
PlaneProjection pop_main_plane(inout TriplanarMapping mapping) {
    // Without different offsets, two planes would mirror each other where they meet.
    const float X_PLANE_OFFSET = 0.31, Z_PLANE_OFFSET = 0.57;
    float weight = max_component(mapping.plane_weights);
    vec2 uv = project_to_main_plane(mapping, mapping.point);
    bool is_x = mapping.plane_weights.x == weight, is_y = !is_x && mapping.plane_weights.y == weight;
    mapping.plane_weights = mix(mapping.plane_weights, vec3(0), bvec3(is_x, is_y, !is_x && !is_y));
    return PlaneProjection((mapping.has_vertical_strokes && (is_x || is_y) ? uv.yx : uv) +
                               (is_x ? X_PLANE_OFFSET : is_y ? 0.0 : Z_PLANE_OFFSET),
                           weight);
}

// Returns a raw texel with the tile's channels, in standard deviations. Foreshortening fades out the small marks.
vec4 sample_mark_tile(TriplanarMapping mapping) {
    const vec2 STROKE_STRETCH = vec2(400, 30), DAB_STRETCH = vec2(70, 8);
    // Decodes the tile, and restores the variance that blending removes.
    float gain = 8.0 * inversesqrt(square(mapping.plane_weights) *
                                   square(vec2(mapping.octave_blend, 1.0 - mapping.octave_blend)));
    vec4 sum = vec4(0);
    do {
        PlaneProjection plane = pop_main_plane(mapping);
        vec4 fine = sample_bilinear(Target.mark_tile, plane.uv + mapping.octave_offset);
        vec4 coarse = sample_bilinear(Target.mark_tile, 0.5 * plane.uv + (mapping.octave_offset + OCTAVE_OFFSET));
        sum += plane.weight * (lerp(fine, coarse, mapping.octave_blend) - 0.5);
    } while (max_component(mapping.plane_weights) > 0.0);
    MarkTile fade = MarkTile(1.0, 1.0, smoothstep_range(STROKE_STRETCH, mapping.squared_stretch),
                             smoothstep_range(DAB_STRETCH, mapping.squared_stretch));
    return sum * (gain * mapping.visibility) * pack_mark_tile(fade);
}

// Four noises each, with a standard deviation of 1.
struct LowFrequencyNoise {
    vec4 jitter, mixing;
};

// The noises are solid, so that a railing gets the same values as the wall behind it. The first four warp the domain
// of the others, whose straight waves would show.
LowFrequencyNoise sample_low_frequency_noise(Anchor anchor, TriplanarMapping mapping) {
    float size = 0.065 * TILE_PERIOD * anchor.size;
    vec4 jitter = sample_world_space_noise(anchor.point, size, derive_seed(82));
    vec4 mixing = sample_world_space_noise(anchor.point + 0.4 * size * jitter.wxy, 0.75 * size, derive_seed(80));
    float gain = 2.0 * mapping.visibility;
    return LowFrequencyNoise(gain * jitter, gain * mixing);
}
