// The weight of an outline segment, which multiplies the layer's width. `position` is in canvas pixels.
#include "pen/outline_owner.glsl"
#include "pen/outline_ridge.glsl"

// 1 where pen/thin_marks.glsl draws the cell's edges.
float load_mark_proximity(ivec2 cell) {
#if Layer.marks && Layer.solid_marks
    const vec2 INK_RANGE = vec2(0.8, 1.8); // in pixels
    Quad ink = Quad(0);
    for (int i = 0; i < 4; i++)
        ink += load_channels_clamped(Target.thin_marks, cell - 1 + CORNER(i)).ink;
    return linearstep(INK_RANGE.x, INK_RANGE.y, sum_components(ink));
#else
    return 0.0;
#endif
}

#if Layer.mode == sobel
float compute_line_weight(ivec2 cell, vec2 position, vec2 normal, float inverse_depth, EdgeSample edges) {
    const vec2 DEPTH_RANGE = vec2(0.3, 0.6), CREASE_RANGE = vec2(0.25, 0.5), ALBEDO_RANGE = vec2(0.1, 0.25);
    return max(max(Layer.silhouettes, Layer.objects) * smoothstep(DEPTH_RANGE.x, DEPTH_RANGE.y, edges.depth),
               max(Layer.creases * smoothstep(CREASE_RANGE.x, CREASE_RANGE.y, edges.crease),
                   Layer.marks * smoothstep(ALBEDO_RANGE.x, ALBEDO_RANGE.y, edges.albedo)));
}
#else
#include "api/noise.glsl"
#include "pen/albedo_lightness.glsl"
#include "pen/depth_cues.glsl"
#include "pen/margin.glsl"
#include "pen/plant_weight.glsl"
#include "surface/rest_anchor.glsl"

// 0 in shadow, and 1 in the light.
float load_lit_fraction(ivec2 cell) {
    const float SHADOW_TONE = 0.3, LIT_TONE = 0.75;
    return smoothstep(SHADOW_TONE, LIT_TONE, mean(load_channels_clamped(Target.denoised_tone, cell - 1).tone +
                                                  load_channels_clamped(Target.denoised_tone, cell).tone) * 0.5);
}

// The weight of creases and albedo edges, whose thresholds rise among many edges.
float compute_interior_weight(EdgeSample edges, float edge_density, float thinning, float noise) {
    const vec2 CREASE_RANGE = vec2(0.06, 0.45), ALBEDO_RANGE = vec2(0.04, 0.22);
    const float SPARSE_DENSITY = 0.15;
    float crease = edges.crease - 0.5 * Layer.thinning * max(edge_density - SPARSE_DENSITY, 0.0);
    return max(Layer.creases * smoothstep(CREASE_RANGE.x, CREASE_RANGE.y, crease) * (1.0 - 0.3 * thinning),
               Layer.marks * smoothstep(ALBEDO_RANGE.x, ALBEDO_RANGE.y, edges.albedo * (1.0 + noise) - 0.3 * thinning));
}

// 1 at the border between two pale colors of one surface, as around a blush. The patch may be a decal that floats
// above the surface. Its tone shows it, unless a high `marks` asks for a line.
float detect_pale_patch(ivec2 cell, EdgeSample edges, float edge_density) {
    const vec2 PALE_LIGHTNESS = vec2(0.38, 0.46), ALBEDO_RANGE = vec2(0.06, 0.12), CREASE_RANGE = vec2(0.45, 0.7);
    const vec2 DISTINCT_ALBEDO = vec2(0.6, 0.8), SILHOUETTE_RANGE = vec2(1.0, 1.3);
    const vec2 CLUTTER_DENSITY = vec2(0.2, 0.3);
    const float DECAL_DEPTH_EDGE = 0.05;
    const float STRENGTH = precompute(min(max((1 - Layer.marks) / 0.5, 0), 1));
    float darkest = min_component(load_albedo_lightness(cell));
    return STRENGTH * linearstep(PALE_LIGHTNESS.x, PALE_LIGHTNESS.y, darkest) *
           linearstep(ALBEDO_RANGE.x, ALBEDO_RANGE.y, edges.albedo) *
           linearstep(0.0, DECAL_DEPTH_EDGE, edges.depth) *
           linearstep(CLUTTER_DENSITY.y, CLUTTER_DENSITY.x, edge_density) *
           linearstep(DISTINCT_ALBEDO.y, DISTINCT_ALBEDO.x, edges.albedo) *
           linearstep(CREASE_RANGE.y, CREASE_RANGE.x, edges.crease) *
           linearstep(SILHOUETTE_RANGE.y, SILHOUETTE_RANGE.x, edges.depth);
}

// 1 on the joints of a relief at a grazing angle, except for those that run across the direction in which it recedes.
float detect_receding_joint(vec2 normal, float inverse_depth, float depth_edge, DepthContext context) {
    const vec2 GRAZING_COTANGENT = vec2(0.23, 0.44), ACROSS_COSINE = vec2(0.8, 0.93);
    const vec2 DEPTH_TOLERANCE = vec2(0.03, 0.05), SILHOUETTE_RANGE = vec2(1.1, 1.5);
    const float DENSE_RELIEF = 0.6;
    float inverse_steepness = inversesqrt(square(context.slope) + 1e-20);
    float grazing = smoothstep(GRAZING_COTANGENT.y, GRAZING_COTANGENT.x,
                               Camera.pixel_angle * inverse_steepness * precompute(2 * GBuffer.scale));
    return smoothstep(DENSE_RELIEF, 1.0, context.relief) * grazing *
           smoothstep(ACROSS_COSINE.y, ACROSS_COSINE.x, abs(dot(normal, context.slope)) * inverse_steepness) *
           smoothstep(DEPTH_TOLERANCE.y, DEPTH_TOLERANCE.x,
                      abs(context.inverse_depth / inverse_depth - 1.0) * min(GBuffer.scale + 0.1, 1.0)) *
           smoothstep(SILHOUETTE_RANGE.y, SILHOUETTE_RANGE.x, depth_edge);
}

// 1 in the patches of dense detail that `omit` removes: first on a relief, in foliage and in the light.
float compute_omission(Anchor anchor, float lit, float depth_edge, float edge_density, float plant_weight,
                       DepthContext context) {
    const float PATCH_SIZE = 150.0, THRESHOLD = 1.6, SOFTNESS = 0.3;
    const vec2 DENSITY_RANGE = vec2(0.12, 0.3), SILHOUETTE_RANGE = vec2(1.1, 1.6);
    float priority = sample_world_space_noise(anchor.point, PATCH_SIZE * anchor.size, derive_seed(12)).x + 0.3 * lit +
                     0.2 * plant_weight + context.relief;
    return smoothstep(0.0, SOFTNESS, priority + 2.0 * Layer.omit - THRESHOLD) *
           smoothstep(DENSITY_RANGE.x, DENSITY_RANGE.y, edge_density) *
           max(smoothstep(SILHOUETTE_RANGE.y, SILHOUETTE_RANGE.x, depth_edge), plant_weight);
}

float compute_line_weight(ivec2 cell, vec2 position, vec2 normal, float inverse_depth, EdgeSample edges) {
    const float WIDTH_NOISE_SIZE = max(34.0, 9.0 * Layer.width), PATCH_NOISE_SIZE = 90.0;
    Anchor anchor = apply_rest_position(compute_world_anchor(position, inverse_depth, vec2(0)), position);
    float width_noise = sample_world_space_noise(anchor.point, WIDTH_NOISE_SIZE * anchor.size, derive_seed(7)).x;
    vec2 patch_noise = sample_world_space_noise(anchor.point, PATCH_NOISE_SIZE * anchor.size, derive_seed(11)).xy;
    vec2 uv = position * precompute(1 / Canvas.size);
    float edge_density =
        unpack_wide_detail_statistics(sample_with_gradient(Target.wide_detail_statistics, uv).value).edge_density;
    float plant_weight = sample_plant_weight(uv, edge_density);
    DepthContext context = sample_channels_nearest(Target.depth_context, uv);
    float lit = load_lit_fraction(cell);

    float foliage = 0.0;
#if Target.foliage_cover
    // An object in front of a [foliage] layer's leaves keeps its outline, and their edges do not thin it.
    Quad cover[4];
    for (int i = 0; i < 4; i++)
        cover[i] = load_channels_clamped(Target.foliage_cover, cell - 1 + CORNER(i)).coverage;
    foliage = average_over_owner(cell, inverse_depth, cover[0], cover[1], cover[2], cover[3]);
    float foliage_behind = linearstep(0.0, 0.3, max_component(cover[0] + cover[3]) - 2.0 * foliage);
    edge_density *= 1.0 - foliage_behind;
    plant_weight *= 1.0 - foliage_behind;
#endif

    // Repeated detail is only indicated: it is skipped in some patches, and more often in the light.
    const vec2 THINNING_DENSITY = vec2(0.22, 0.75), SKIP_DENSITY = vec2(0.2, 0.45), SKIP_NOISE = vec2(0.4, 1.1);
    const vec2 UNSKIPPED_DEPTH_EDGE = vec2(0.5, 0.9);
    const float MIN_DEPTH_EDGE = 0.05, SKIP_REDUCTION = 0.8, HALO_REDUCTION = 0.6;
    float thinning = Layer.thinning * smoothstep(THINNING_DENSITY.x, THINNING_DENSITY.y, edge_density);
    float skip = Layer.thinning * smoothstep(SKIP_NOISE.x, SKIP_NOISE.y, patch_noise.x + 0.5 * lit) *
                 smoothstep(SKIP_DENSITY.x, SKIP_DENSITY.y, edge_density);
    float interior = compute_interior_weight(edges, edge_density, thinning, width_noise);
    float silhouette = max(Layer.silhouettes, Layer.objects) * linearstep(MIN_DEPTH_EDGE, 1.0, edges.depth) *
                       (1.0 - skip * smoothstep(UNSKIPPED_DEPTH_EDGE.y, UNSKIPPED_DEPTH_EDGE.x, edges.depth));
    float has_depth = float(inverse_depth > 0.0); // 0 on a wire that the depth pass missed
    float weight = max(interior * (1.0 - SKIP_REDUCTION * skip) *
                           (1.0 - HALO_REDUCTION * has_depth * compute_halo(context, inverse_depth)),
                       silhouette);
    const vec2 MARK_DEPTH_EDGE = vec2(0.45, 0.8);
    weight *= 1.0 - max(load_mark_proximity(cell) * linearstep(MARK_DEPTH_EDGE.y, MARK_DEPTH_EDGE.x, edges.depth),
                        detect_pale_patch(cell, edges, edge_density));
    weight *= (1.0 + Layer.shade * (1.0 - 2.0 * lit)) * max(1.0 + Layer.variation * width_noise, 0.0);
    weight *= 1.0 - Layer.distance * lerp(0.5, compute_distance_fade(inverse_depth), has_depth);
#if Layer.breaks
    const float BREAK_SOFTNESS = 0.25, BREAK_LIGHT_BIAS = 0.35, BREAK_THRESHOLD = 1.8, BREAK_RANGE = 2.2;
    weight *= smoothstep(0.0, BREAK_SOFTNESS,
                         patch_noise.y - BREAK_LIGHT_BIAS * lit + BREAK_THRESHOLD - BREAK_RANGE * Layer.breaks);
#endif
    weight *= 1.0 - min(2.0 * Layer.thinning, 1.0) * detect_receding_joint(normal, inverse_depth, edges.depth, context);
#if Layer.omit
    weight *= 1.0 - compute_omission(anchor, lit, edges.depth, edge_density, plant_weight, context);
#endif
#if Layer.margin
    weight *= compute_margin_fade(position, Layer.margin);
#endif

    const vec2 FOLIAGE_COVER = vec2(0.1, 0.5), SILHOUETTE_RANGE = vec2(0.9, 1.3);
    const float INTERIOR_THINNING = 0.55, SILHOUETTE_THINNING = 0.3, FOLIAGE_THINNING = 0.5;
    weight *= linearstep(FOLIAGE_COVER.y, FOLIAGE_COVER.x, foliage);
    float is_silhouette = smoothstep(SILHOUETTE_RANGE.x, SILHOUETTE_RANGE.y, edges.depth);
    return weight * (1.0 - thinning * lerp(INTERIOR_THINNING, SILHOUETTE_THINNING, is_silhouette)) *
           (1.0 - FOLIAGE_THINNING * Layer.thinning * plant_weight);
}
#endif
