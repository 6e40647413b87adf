// Edge-preserving local means of the albedo and the light. The layers drop detail that differs little from them.
#include "flat/encoding.glsl"

#pragma pass canvas/8
#pragma target flat_cell_mean rgba32f
#pragma channel vec3 albedo_sqrt
#pragma channel float light // of the geometry; see encode_stops
#pragma target flat_cell_geometry rgba32f
#pragma channel float edge     // 0 to 1: the cell contains a step in the depth or a strong one in the albedo
#pragma channel float coverage // 0 to 1
#pragma channel vec2 tint      // log2 of the light's red and blue over its green, times `coverage`
#include "analysis/lighting.glsl"
#include "api/grid.glsl"
#include "surface/anchor.glsl"

void main() {
    const int TAP_SPACING = int(max(TEXEL_SIZE / 3.0 * GBuffer.scale, 2.0)); // in G-buffer pixels
    const float PRIOR_WEIGHT = 1e-3;                                         // of full sun, for a cell without geometry
    const float MAX_TINT = 2.0;
    const vec2 DEPTH_EDGE = vec2(0.02, 0.06), ALBEDO_EDGE = vec2(0.3, 0.45);
    vec3 min_albedo = vec3(1), max_albedo = vec3(0), albedo_sum = vec3(0);
    float light_sum = encode_stops(0.0) * PRIOR_WEIGHT, pixel_count = PRIOR_WEIGHT;
    vec3 light_color = vec3(1e-6);
    Quad inverse_depths[9], curvature = Quad(0);
    for (int i = 0; i < 9; i++) {
        ivec2 quad = (position_to_pixel(GRID_POSITION) + TAP_SPACING * ivec2(i % 3 - 1, i / 3 - 1)) >> 1;
        vec3 albedo = mean(decode_albedo_sqrt(load_clamped(GBuffer.albedo, quad)));
        min_albedo = min(min_albedo, albedo);
        max_albedo = max(max_albedo, albedo);
        albedo_sum += albedo;
        inverse_depths[i] = load_clamped(GBuffer.inverse_depth, quad);
        Quad geometry_mask = compute_geometry_mask(inverse_depths[i]);
        light_sum += dot(geometry_mask,
                         extract_bits(load_channels_clamped(Target.flat_lighting, quad).words, 8 * LIGHT_BYTE, 8)) /
                     255.0;
        pixel_count += sum_components(geometry_mask);
        if (i == 1 || i == 7)
            light_color += geometry_mask * load_light(quad);
    }
    for (int i = 0; i < 4; i++)
        curvature = max(curvature, abs(inverse_depths[i] + inverse_depths[8 - i] - 2.0 * inverse_depths[4]));
    float relative_curvature = max_component(curvature) / (max_component(inverse_depths[4]) + 1e-20);
    float edge = max(linearstep(DEPTH_EDGE.x, DEPTH_EDGE.y, relative_curvature),
                     linearstep(ALBEDO_EDGE.x, ALBEDO_EDGE.y, max_component(max_albedo - min_albedo)));
    store_channels(flat_cell_mean, FlatCellMean(albedo_sum / 9.0, light_sum / pixel_count));
    float coverage = pixel_count / 36.0;
    vec2 tint = clamp(log2(light_color.rb / light_color.g), -MAX_TINT, MAX_TINT);
    store_channels(flat_cell_geometry, FlatCellGeometry(edge, coverage, coverage * tint));
}

// A bilateral filter over a few cells, with separate weights for the albedo and the light.
#pragma pass canvas/8
#pragma target flat_smooth_color rgba32f
#pragma channel vec3 albedo_sqrt
#pragma channel float edge // as in flat_cell_geometry
#pragma target flat_smooth_light rgba32f
#pragma channel float stops // 0 is full sun
#pragma channel vec2 tint   // as in flat_cell_geometry, without the factor

void main() {
    // Each is used with both signs. The last two are only for the albedo.
    const ivec2 OFFSETS[6] = ivec2[](ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(-1, 1), ivec2(3, 0), ivec2(0, 2));
    const float ALBEDO_SELECTIVITY = 70.0, LIGHT_SELECTIVITY = 50.0;
    FlatCellGeometry geometry = load_channels(Target.flat_cell_geometry, TEXEL);
    float sigma = RESIDUAL_NOISE * sample_channels(Target.light_noise, UV).noise_stops;
    FlatCellMean center = load_channels(Target.flat_cell_mean, TEXEL);
    float albedo_weight_sum = 1.0, light_weight_sum = geometry.coverage + 1e-4;
    vec3 albedo_sum = center.albedo_sqrt;
    vec2 tint_sum = geometry.tint;
    float light_sum = light_weight_sum * center.light;
    for (int i = 0; i < 12; i++) {
        ivec2 cell = TEXEL + OFFSETS[i / 2] * (i % 2 * 2 - 1);
        FlatCellMean neighbor = load_channels_clamped(Target.flat_cell_mean, cell);
        float light_distance = min(4.0 * geometry.coverage, 1.0) * abs(neighbor.light - center.light);
        float albedo_weight = saturate(1.5 - ALBEDO_SELECTIVITY * square(neighbor.albedo_sqrt - center.albedo_sqrt));
        float light_weight = saturate(1.5 - LIGHT_SELECTIVITY / (1.0 + sigma) * light_distance);
        FlatCellGeometry neighbor_geometry = load_channels_clamped(Target.flat_cell_geometry, cell);
        tint_sum += i < 8 ? light_weight * neighbor_geometry.tint : vec2(0);
        light_weight *= i < 8 ? neighbor_geometry.coverage : 0.0;
        albedo_sum += albedo_weight * neighbor.albedo_sqrt;
        light_sum += light_weight * neighbor.light;
        albedo_weight_sum += albedo_weight;
        light_weight_sum += light_weight;
    }
    store_channels(flat_smooth_color, FlatSmoothColor(albedo_sum / albedo_weight_sum, geometry.edge));
    store_channels(flat_smooth_light,
                   FlatSmoothLight(decode_stops(light_sum / light_weight_sum), tint_sum / light_weight_sum));
}

// Brush marks give depth to walls and ground. On a face or another rounded form they would read as stains.
#pragma pass canvas/8
#pragma target flat_planarity rgba8
#pragma channel float weight // 1 on a plane, and 0 where the normal turns within about 30 canvas pixels

void main() {
    const int RADIUS = 4; // in cells
    const vec2 CURVED_SQUARED_DISTANCE = vec2(0.014, 0.003);
    vec3 center = load_channels(Target.block_shading, TEXEL).normal;
    float squared_distance = 0.0;
    // The smaller of two sides, so that a plane counts up to its edges.
    for (int axis = 0; axis < 2; axis++) {
        ivec2 offset = RADIUS * ivec2(axis, 1 - axis);
        squared_distance += min(square(load_channels_clamped(Target.block_shading, TEXEL + offset).normal - center),
                                square(load_channels_clamped(Target.block_shading, TEXEL - offset).normal - center));
    }
    store_channels(flat_planarity,
                   FlatPlanarity(linearstep(CURVED_SQUARED_DISTANCE.x, CURVED_SQUARED_DISTANCE.y, squared_distance)));
}
