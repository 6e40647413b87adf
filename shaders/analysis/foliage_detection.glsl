// Finds masses of small leaves, and grass, from the geometry alone. Among leaves the depth is discontinuous in every
// direction, whereas spokes, tiles, cobbles and railings each continue in some direction.
#include "api/camera.glsl"
#include "api/gbuffer.glsl"
#include "api/grid.glsl"

#pragma pass canvas/8 sparse
#pragma target leaf_samples fixed16x8
#pragma channel float roughness         // 0 to about 1
#pragma channel float blades            // 0 to 1: narrow upright surfaces
#pragma channel float weight            // 0 to 1: the fraction of such pixels that are in front of their neighbors
#pragma channel float log_inverse_depth // log2 of their mean
#pragma channel vec2 chroma             // their mean: see analysis/leaf_chroma.glsl
#pragma channel float squared_chroma    // the mean of its squared length
#include "analysis/leaf_chroma.glsl"

// The samples lie on a grid of about 4 canvas pixels, of which the texel has the first 2x2.
int STRIDE = round_to_int(precompute(max(2 * GBuffer.scale, 1)));

ivec2 get_sample_quad(ivec2 index) {
    const float BIAS = 0.01; // keeps a sample off the boundary between two quads
    ivec2 origin = round_to_int(floor(get_source_coordinates(GBuffer.inverse_depth) + BIAS - 0.5 * float(STRIDE)));
    return origin + STRIDE * index;
}
Quad load_inverse_depth(ivec2 index) { return load_clamped(GBuffer.inverse_depth, get_sample_quad(index)); }

// Whether the texel is not a plane, on which the quads would differ by the same amount in each pixel.
bool is_rough() {
    const float MIN_TWIST = 3.0;
    Quad corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = load_inverse_depth(CORNER(i));
    Quad step_x = corners[1] - corners[0], step_y = corners[2] - corners[0];
    Quad twist = abs(corners[3] - corners[2] - step_x) + abs(step_x - step_x.wzyx) + abs(step_y - step_y.wzyx);
    return sum_components(twist) > MIN_TWIST * Camera.pixel_angle * mean(corners[0] + corners[3]);
}

// Sums over the pixels of the sampled quads.
struct LeafSums {
    float roughness, blades, weight;
    vec4 weighted; // the inverse depth, the chroma, and its squared length
};

void add_leaf_sample(inout LeafSums sums, ivec2 index) {
    // Each is used with both signs. The first four reach the adjacent samples.
    const ivec2 OFFSETS[12] = ivec2[](ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, -1), ivec2(2, 1), ivec2(2, -1),
                                      ivec2(1, 2), ivec2(-1, 2), ivec2(3, 0), ivec2(0, 3), ivec2(2, 2), ivec2(2, -2));
    // In the footprints of canvas pixels. Steps of a leaf's size count extra: between tiles they are smaller, and
    // behind spokes larger.
    const vec2 ROUGH_CURVATURE = vec2(2, 5), BLADE_STEP = vec2(4, 10), BLADE_NORMAL_Z = vec2(0.7, 0.5);
    const float LEAF_STEP = 34.0, LEAF_STEP_RANGE = 27.0, LEAF_STEP_WEIGHT = 0.5, BLADE_WEIGHT = 0.2;
    ivec2 quad = get_sample_quad(index);
    Quad center = load_inverse_depth(index), left_step, right_step;
    Quad scale = compute_geometry_mask(center) * precompute(2 * GBuffer.scale) /
                 (center * (float(STRIDE) * Camera.pixel_angle) + 1e-30);
    // Positive floats are ordered like their bits, which compare faster.
    ivec4 min_bits = ivec4(0x7F000000), adjacent_min_bits, sign_bits = ivec4(0);
    for (int i = 0; i < 12; i++) {
        Quad forward = center - load_inverse_depth(index + OFFSETS[i]);
        Quad backward = center - load_inverse_depth(index - OFFSETS[i]);
        min_bits = min(min_bits, floatBitsToInt(forward + backward) & 0x7FFFFFFF);
        sign_bits |= floatBitsToInt(forward + backward);
        adjacent_min_bits = i < 4 ? min_bits : adjacent_min_bits;
        right_step = i == 0 ? scale * forward : right_step;
        left_step = i == 0 ? scale * backward : left_step;
    }
    Quad rough = linearstep(ROUGH_CURVATURE.x, ROUGH_CURVATURE.y, scale * intBitsToFloat(min_bits));
    Quad leaf_step =
        saturate(3.0 - abs(scale * intBitsToFloat(adjacent_min_bits) - LEAF_STEP) * (3.0 / LEAF_STEP_RANGE));
    Quad blades = linearstep(BLADE_STEP.x, BLADE_STEP.y, max(min(left_step, right_step), -max(left_step, right_step))) *
                  linearstep(BLADE_NORMAL_Z.x, BLADE_NORMAL_Z.y, decode_normals(load_clamped(GBuffer.normal, quad))[2]);
    // The rim of a smooth object is rough too, but convex in every direction.
    const float CONVEX_WEIGHT = 0.02;
    Quad weight = mix(Quad(0), mix(CONVEX_WEIGHT * rough, rough, lessThan(sign_bits, ivec4(0))) + BLADE_WEIGHT * blades,
                      greaterThan(left_step + right_step, Quad(0)));
    ColorQuad albedo = decode_albedo_sqrt(load_clamped(GBuffer.albedo, quad));
    Quad red = compute_red_chroma(albedo), blue = compute_blue_chroma(albedo);
    sums.roughness += sum_components(rough + LEAF_STEP_WEIGHT * leaf_step);
    sums.blades += sum_components(blades);
    sums.weight += sum_components(weight);
    sums.weighted += weight * mat4(center, red, blue, red * red + blue * blue);
}

ivec4 compute_leaf_samples() {
    LeafSums sums = LeafSums(0.0, 0.0, 1e-5, vec4(0));
    add_leaf_sample(sums, ivec2(0));
    add_leaf_sample(sums, ivec2(1));
    vec4 means = sums.weighted / sums.weight;
    return pack_leaf_samples(LeafSamples(sums.roughness / 8.0, sums.blades / 8.0, sums.weight / 8.0,
                                         log2(means.x + 1e-20), means.yz, means.w));
}

void main() { DISPATCH_SPARSE(leaf_samples, is_rough, compute_leaf_samples); }

// Means over about 9 canvas pixels. Their weight favors near leaves, so that a bush outweighs the hill behind it.
#pragma pass canvas/16
#pragma target leaf_geometry rgba32f
#pragma channel float roughness         // as in leaf_samples
#pragma channel float blades            // the same
#pragma channel float weight            // leaf_samples' weight, times the inverse depth
#pragma channel float log_inverse_depth // log2, times `weight`
#pragma target leaf_chroma rgba32f
#pragma channel vec2 chroma          // times leaf_geometry's weight
#pragma channel float squared_chroma // the same
#pragma channel float coverage       // 0 in the background, and 1 on geometry

void main() {
    vec4 geometry = vec4(0), chroma = vec4(0);
    for (int i = 0; i < 16; i++) {
        vec2 offset = vec2(i & 3, i >> 2) - 1.5, tent = (2.5 - abs(offset)) / 6.0;
        vec2 uv = UV + offset * (0.5 * TEXEL_SIZE) * CANVAS_PIXEL;
        LeafSamples samples = sample_channels_nearest(Target.leaf_samples, uv);
        float weight = samples.weight * exp2(samples.log_inverse_depth);
        geometry +=
            tent.x * tent.y * vec4(samples.roughness, samples.blades, weight, weight * samples.log_inverse_depth);
        chroma += tent.x * tent.y *
                  vec4(weight * vec3(samples.chroma, samples.squared_chroma), sample_nearest(GBuffer.coverage, uv).x);
    }
    store(leaf_geometry, geometry);
    store(leaf_chroma, chroma);
}

// Averages over a wider area, so that a plant is classified as a whole.
#pragma pass canvas/16
#pragma target plant_statistics rg32f
#pragma channel float roughness // of the geometry within about 25 canvas pixels
#pragma channel float grass     // 0 to 1
#include "surface/anchor.glsl"

void main() {
    const float RADIUS = 22.0, LEVEL_RADIUS = 45.0, MIN_COVERAGE = 0.5;
    LeafGeometry center = load_channels(Target.leaf_geometry, TEXEL);
    float roughness = center.roughness, blades = center.blades,
          coverage = load_channels(Target.leaf_chroma, TEXEL).coverage;
    float ground_slope = compute_depth_slope(vec3(0, 0, 1), GRID_POSITION).y;
    // In octaves of depth: the deviation from a level plane, and that plane's change.
    float residual_sum = 0.0, ground_sum = 1e-3;
    for (int i = 0; i < 6; i++) {
        vec2 uv = UV + RADIUS * get_ring_point(i, 6) * CANVAS_PIXEL;
        LeafGeometry neighbor = sample_channels(Target.leaf_geometry, uv);
        roughness += neighbor.roughness;
        blades += neighbor.blades;
        coverage += sample_channels_nearest(Target.leaf_chroma, uv).coverage;

        vec2 offset = round(LEVEL_RADIUS / TEXEL_SIZE * get_ring_point(2 * i + 1, 12));
        neighbor = load_channels_clamped(Target.leaf_geometry, TEXEL + round_to_int(offset));
        float octaves = neighbor.log_inverse_depth / (neighbor.weight + 1e-20) -
                        center.log_inverse_depth / (center.weight + 1e-20);
        float ground_octaves = log2(max(1.0 + ground_slope * TEXEL_SIZE * offset.y, 0.1));
        residual_sum += neighbor.blades * min(abs(octaves - ground_octaves), 2.0 * abs(ground_octaves));
        ground_sum += neighbor.blades * abs(ground_octaves);
    }
    // Grass is a dense mass of upright blades that is level as a whole.
    const vec2 LEVEL_RESIDUAL = vec2(0.6, 0.4), BLADE_DENSITY = vec2(0.1, 0.13);
    float grass = linearstep(LEVEL_RESIDUAL.x, LEVEL_RESIDUAL.y, residual_sum / ground_sum) *
                  linearstep(BLADE_DENSITY.x, BLADE_DENSITY.y, blades / 7.0) * float(ground_slope > 0.0);
    store_channels(plant_statistics, PlantStatistics(roughness / lerp(coverage, 7.0, MIN_COVERAGE), grass));
}

// Grows each plant from its core to where the depth is smooth.
#pragma pass canvas/16
#pragma target foliage_mask rgba32f
#pragma channel float foliage           // 0 to 1; it extends a few pixels into the background
#pragma channel float grass             // 0 to 1; at most `foliage`
#pragma channel float log_inverse_depth // log2, of the canopy; only meaningful near foliage
#pragma channel float proximity         // as `foliage`, but reaching about 10 canvas pixels farther
#pragma target foliage_color rgba32f
#pragma channel vec2 chroma             // the mean of the nearby leaves
#pragma channel float squared_tolerance // the squared distance from it within which most of them lie

void main() {
    const float RADIUS = 26.0, GAP_RADIUS = 40.0, GAP_BONUS = 0.09;
    const float MIN_TOLERANCE = 0.06, TOLERANCE_PER_DEVIATION = 1.15;
    const vec2 PLANT_ROUGHNESS = vec2(0.385, 0.415), LEAF_ROUGHNESS = vec2(0.2, 0.32), RIM_ROUGHNESS = vec2(0.11, 0.2);
    const vec2 GRASS_BLADES = vec2(0.03, 0.06);
    PlantStatistics plant = load_channels(Target.plant_statistics, TEXEL);
    LeafGeometry center = load_channels(Target.leaf_geometry, TEXEL);
    const float CENTER_WEIGHT = 3.0;
    vec4 geometry_sum = vec4(0), chroma_sum = CENTER_WEIGHT * load(Target.leaf_chroma, TEXEL);
    float grass_sum = plant.grass;
    // The wide mean fills the holes between large leaves. The background does not dilute a plant's rim.
    const float WIDE_WEIGHT = 0.85, MIN_COVERAGE = 0.3;
    float local_roughness = max(center.roughness / max(load_channels(Target.leaf_chroma, TEXEL).coverage, MIN_COVERAGE),
                                WIDE_WEIGHT * plant.roughness);
    for (int i = 0; i < 8; i++) {
        PlantStatistics neighbor =
            sample_channels(Target.plant_statistics, UV + RADIUS * get_ring_point(i, 8) * CANVAS_PIXEL);
        plant.roughness = max(plant.roughness, neighbor.roughness);
        grass_sum += neighbor.grass;
        int index = i + i / 4;
        ivec2 texel = TEXEL + ivec2(index % 3, index / 3) - 1;
        geometry_sum += load_clamped(Target.leaf_geometry, texel);
        chroma_sum += load_clamped(Target.leaf_chroma, texel);
    }
    // A smoother patch between two parts of a plant belongs to it, and one that they enclose is filled.
    float enclosing_roughness = 0.0;
    int margin = round_to_int(GAP_RADIUS / TEXEL_SIZE); // keeps the pairs inside the image
    ivec2 gap_center = max(min(TEXEL, GRID_SIZE - 1 - margin), margin);
    for (int i = 0; i < 3; i++) {
        ivec2 offset = round_to_int(GAP_RADIUS / TEXEL_SIZE * get_ring_point(i, 6));
        float pair_roughness = min(load_channels_clamped(Target.plant_statistics, gap_center + offset).roughness,
                                   load_channels_clamped(Target.plant_statistics, gap_center - offset).roughness);
        plant.roughness = max(plant.roughness, pair_roughness + GAP_BONUS);
        enclosing_roughness += pair_roughness / 3.0;
    }
    local_roughness = max(local_roughness, enclosing_roughness);
    LeafGeometry geometry = unpack_leaf_geometry(geometry_sum + CENTER_WEIGHT * pack_leaf_geometry(center));
    const vec2 GRASS_VOTES = vec2(1.2, 2.5);
    float grass = linearstep(GRASS_VOTES.x, GRASS_VOTES.y, grass_sum) *
                  linearstep(GRASS_BLADES.x, GRASS_BLADES.y, geometry.blades / (8.0 + CENTER_WEIGHT));
    float is_plant = smoothstep(PLANT_ROUGHNESS.x, PLANT_ROUGHNESS.y, plant.roughness);
    float leaves = is_plant * linearstep(LEAF_ROUGHNESS.x, LEAF_ROUGHNESS.y, local_roughness);
    float proximity = is_plant * linearstep(RIM_ROUGHNESS.x, RIM_ROUGHNESS.y, local_roughness);
    LeafChroma color = unpack_leaf_chroma(chroma_sum / (geometry.weight + 1e-20));
    store_channels(foliage_mask, FoliageMask(max(leaves, grass), grass,
                                             geometry.log_inverse_depth / (geometry.weight + 1e-20),
                                             max(proximity, grass)));
    store_channels(foliage_color, FoliageColor(color.chroma, square(MIN_TOLERANCE) + square(TOLERANCE_PER_DEVIATION) *
                                                                 max(color.squared_chroma - square(color.chroma),
                                                                     0.0)));
}
