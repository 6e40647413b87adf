// Statistics within about 40 canvas pixels. Weights are from 0 to 1.
#pragma pass canvas/8
#pragma target neighborhood_color rgba16f
#pragma channel vec3 absorbance   // the mean, without nearer surfaces
#pragma channel float noise_sigma // of the light, in stops
#pragma target neighborhood_light rgba16f
#pragma channel float foliage         // weight
#pragma channel float mean_stops      // the light at about the same depth, in stops from full sun
#pragma channel float major_edge      // weight of an edge between two large shapes
#pragma channel float curvature       // 1 on a large rounded form, and 2 on a small one
#pragma target neighborhood_detail rgba16f
#pragma channel float sheen_minus_background  // -1 to 1
#pragma channel float noise_sigma             // of the light, in stops
#pragma channel float ground_minus_thin_parts // 1 on the ground, -1 among wires, spokes and railings
#pragma channel float clutter                 // weight of dense edges on diffuse surfaces
#pragma target canopy rgba32f
#pragma channel float foliage         // weight
#pragma channel float inverse_depth   // of a smooth envelope over the leaves
#pragma channel float facing_up       // the mean z of the normal; 1 on a lawn
#pragma channel float light_deviation // the mean absolute deviation of the light, in stops
#pragma target major_edges rgba16f
#pragma channel vec2 gradient                 // from the pale side to the dark side; its length is a weight
#pragma channel float gap_weight              // 1 where a gap between washes may open
#pragma channel float foliage_exposure_offset // stops to add to the light on leaves
#include "api/grid.glsl"
#include "paint/encoding.glsl"
#include "surface/anchor.glsl"

struct RingMeans {
    vec3 absorbance;
    float stops, light_deviation;
    float leaf_density;
};

// Samples two rings of six texels.
RingMeans compute_ring_means(Appearance center, Features center_features) {
    const float INNER_RADIUS = 17.0, OUTER_RADIUS = 34.0, CENTER_WEIGHT = 0.3, RING_WEIGHT = 0.9;
    const vec2 SAME_DEPTH = vec2(0.15, 0.04);
    vec3 absorbance_sum = CENTER_WEIGHT * center.absorbance;
    float light_sum = CENTER_WEIGHT * center.light, leaf_density = 0.0, deviation_sum = 0.1;
    float total_color_weight = CENTER_WEIGHT, total_light_weight = CENTER_WEIGHT;
    for (int ring = 0; ring < 2; ring++)
        for (int i = 0; i < 6; i++) {
            float radius = ring == 0 ? INNER_RADIUS : OUTER_RADIUS;
            ivec2 texel = TEXEL + ivec2(round(get_ring_point(2 * i + ring, 12) * radius / TEXEL_SIZE));
            Features features = load_channels_clamped(Target.features8, texel);
            Appearance neighbor = load_channels_clamped(Target.appearance8, texel);
            float same_depth = linearstep_range(
                SAME_DEPTH, compute_depth_distance(features.inverse_depth, center_features.inverse_depth));
            bool is_behind = features.inverse_depth < center_features.inverse_depth;
            float color_weight = RING_WEIGHT * (is_behind ? 1.0 : same_depth), light_weight = RING_WEIGHT * same_depth;
            absorbance_sum += color_weight * neighbor.absorbance;
            light_sum += light_weight * neighbor.light;
            deviation_sum += light_weight * abs(neighbor.light - center.light);
            total_color_weight += color_weight;
            total_light_weight += light_weight;
            leaf_density += features.leaf_density * (1.0 / 12.0);
        }
    return RingMeans(absorbance_sum / total_color_weight, light_sum / (LIGHT_PER_STOP * total_light_weight),
                     deviation_sum / (LIGHT_PER_STOP * total_light_weight), leaf_density);
}

vec3 load_normal(vec2 offset) {
    return decode_normal(load(GBuffer.normal, position_to_pixel(GRID_POSITION + offset) >> 1).x);
}

// Across a rounded form the normal turns at a steady rate. It does not at a crease, or over bumps.
float compute_curvature(float edge_density) {
    const float RADIUS = 22.0;
    const vec2 TURN = vec2(0.015, 0.07), TIGHT_TURN = vec2(0.2, 0.42), STEADY_RATIO = vec2(0.95, 0.6);
    const vec2 FEW_EDGES = vec2(0.6, 0.3);
    vec3 center = load_normal(vec2(0));
    float turn = 0.0;
    for (int i = 0; i < 3; i++) {
        vec2 offset = RADIUS * get_ring_point(i, 6);
        vec3 forward = load_normal(offset), backward = load_normal(-offset);
        float difference = length(forward - backward) + 1e-4;
        float second_difference = length(forward + backward - 2.0 * center);
        turn = max(turn, difference * linearstep_range(STEADY_RATIO, second_difference / difference));
    }
    return (linearstep_range(TURN, turn) + linearstep_range(TIGHT_TURN, turn)) *
           linearstep_range(FEW_EDGES, edge_density);
}

// Keeps a sheen, which extends to all sides, and removes an isolated glint.
float remove_isolated_glint(float glint_minus_background) {
    const float RADIUS = 20.0;
    vec4 neighbors;
    for (int i = 0; i < 4; i++)
        neighbors[i] = sample_channels_nearest(Target.illumination16, UV + RADIUS * get_ring_point(i, 4) * CANVAS_PIXEL)
                           .glint_minus_background;
    return min(glint_minus_background, max(0.5 * (min_component(neighbors) + max_component(neighbors)), 0.0));
}

// Leaves shadow each other, but a painted bush has about as much light as shadow, and a dark underside.
float compute_foliage_exposure_offset(float stops, float leaf_density, float lawn) {
    const vec2 DOWN = vec2(0, 22) * CANVAS_PIXEL, DENSE_LEAVES = vec2(0.3, 0.8);
    const float TARGET_STOPS = -0.7, MAX_DEFICIT = 1.3;
    float underside = saturate(0.8 * (sample_channels(Target.features16, UV - DOWN).leaf_density -
                                      sample_channels(Target.features16, UV + DOWN).leaf_density) + 0.1);
    return 0.1 -
           0.58 * max(smoothstep_range(DENSE_LEAVES, leaf_density), lawn) *
               clamp(stops - TARGET_STOPS, -MAX_DEFICIT, 0.0) -
           0.9 * underside * (1.0 - lawn);
}

float compute_mean_normal_z() {
    const float RADIUS = 7.0;
    float normal_z = 0.0;
    for (int i = 0; i < 4; i++)
        normal_z += 0.25 * load_normal(RADIUS * get_ring_point(i, 4)).z;
    return normal_z;
}

float load_inverse_depth(ivec2 texel) { return load_channels_clamped(Target.features8, texel).inverse_depth; }

vec3 compute_absorbance_difference(ivec2 offset) {
    return load_channels_clamped(Target.appearance8, TEXEL + offset).absorbance -
           load_channels_clamped(Target.appearance8, TEXEL - offset).absorbance;
}

void main() {
    Features center = load_channels(Target.features8, TEXEL), wide = sample_channels(Target.features16, UV);
    RingMeans rings = compute_ring_means(load_channels(Target.appearance8, TEXEL), center);
    float non_diffuse = load_channels(Target.illumination8, TEXEL).non_diffuse;
    const float RESIDUAL_NOISE = 0.3; // after denoising, along edges
    float noise_sigma =
        RESIDUAL_NOISE * sample_channels(Target.light_noise, UV).noise_stops * (1.0 - 0.7 * non_diffuse);
    float glint_minus_background = sample_channels(Target.illumination16, UV).glint_minus_background;
    float background = decode_background(glint_minus_background);

    FoliageMask plant = sample_channels(Target.foliage_mask, UV);
    float foliage = Brush.foliage * plant.foliage;

    const vec2 MAJOR_EDGE_STRENGTH = vec2(0.1, 0.25), NO_SHEEN = vec2(0.1, 0.02), DEPTH_EDGE = vec2(0.004, 0.03);
    const vec2 FEW_LEAVES = vec2(0.3, 0.1);
    vec3 dx = compute_absorbance_difference(ivec2(1, 0)), dy = compute_absorbance_difference(ivec2(0, 1));
    vec2 gradient = vec2(mean_absorbance(dx), mean_absorbance(dy));
    float depth_discontinuity =
        compute_depth_distance(center.inverse_depth, wide.inverse_depth) +
        0.5 * compute_depth_distance(load_inverse_depth(TEXEL - 1), load_inverse_depth(TEXEL + 1));
    float edge_strength = length(gradient) * max(smoothstep_range(NO_SHEEN, glint_minus_background), non_diffuse) +
                          0.2 * smoothstep_range(DEPTH_EDGE, depth_discontinuity);
    float major_edge = smoothstep_range(MAJOR_EDGE_STRENGTH, edge_strength) *
                       smoothstep_range(FEW_LEAVES, wide.leaf_density + 0.5 * rings.leaf_density);

    const vec2 GROUND_NORMAL_Z = vec2(0.55, 0.8), THIN_PART_DENSITY = vec2(0, 0.04);
    const vec2 ON_LAWN_DENSITY = vec2(0.1, 0.4);
    float lawn = plant.grass * linearstep_range(ON_LAWN_DENSITY, center.leaf_density);
    float facing_up = max(compute_mean_normal_z(), lawn), ground = smoothstep_range(GROUND_NORMAL_Z, facing_up);
    float thin_parts = smoothstep_range(THIN_PART_DENSITY, wide.wire_density - 0.008 - 0.07 * ground) * (1.0 - foliage);

    const vec2 CLUTTER_DENSITY = vec2(0.3, 0.7), DIFFUSE = vec2(0.4, 0.1);
    float clutter = smoothstep_range(CLUTTER_DENSITY, wide.edge_density) * linearstep_range(DIFFUSE, non_diffuse);
    // The features of a face are not bumps.
    float fine_detail = sample_channels(Target.wide_fine_detail, UV).weight;
    float curvature = compute_curvature(wide.edge_density * (1.0 - fine_detail));
    store_channels(neighborhood_color, NeighborhoodColor(rings.absorbance, noise_sigma));
    store_channels(neighborhood_light, NeighborhoodLight(foliage, rings.stops, major_edge, curvature));
    store_channels(neighborhood_detail, NeighborhoodDetail(remove_isolated_glint(glint_minus_background), noise_sigma,
                                                           lerp(ground, -1.0, thin_parts), clutter));
    store_channels(canopy, Canopy(foliage, exp2(plant.log_inverse_depth), facing_up, rings.light_deviation));

    const vec2 FEW_THIN_FEATURES = vec2(0.25, 0.12), FEW_EDGES = vec2(0.85, 0.6), VERY_FEW_EDGES = vec2(0.65, 0.4);
    const vec2 NEAR_GEOMETRY = vec2(0.9, 0.6), GAP_SQUARED_CONTRAST = vec2(0.015, 0.04);
    float simplicity = smoothstep_range(FEW_THIN_FEATURES, wide.leaf_density + 2.0 * wide.wire_density) *
                       smoothstep_range(FEW_EDGES, max(wide.edge_density, 0.85 * center.edge_density)) *
                       smoothstep_range(NEAR_GEOMETRY, background) * (1.0 - fine_detail);
    gradient *=
        major_edge * smoothstep_range(VERY_FEW_EDGES, wide.edge_density) * simplicity / (length(gradient) + 0.04);
    store_channels(major_edges,
                   MajorEdges(gradient, simplicity * smoothstep_range(GAP_SQUARED_CONTRAST, square(dx) + square(dy)),
                              compute_foliage_exposure_offset(rings.stops, wide.leaf_density, lawn)));
}
