// Measures the density, depth and tone of the foliage that the [foliage] layers draw.
#include "api/grid.glsl"
#include "surface/anchor.glsl"

#pragma pass canvas/8 sparse
#pragma target leaf_shading fixed16x8
#pragma channel float coverage          // the fraction of the texel that is foliage
#pragma channel float tone              // times `coverage`
#pragma channel float log_inverse_depth // log2 of the mean
#pragma channel float lawn              // the fraction that `only` selects and that faces up
#include "pen/leaf_selection.glsl"

ivec2 get_sample_quad(int index) {
    const float BIAS = 0.01; // keeps a sample off the boundary between two quads
    vec2 offset = (vec2(CORNER(index)) - 0.5) * precompute(0.25 * Grid.spacing * GBuffer.scale);
    return round_to_int(floor(get_source_coordinates(GBuffer.albedo) + offset + BIAS));
}

bool has_foliage() {
    return sample_channels(Target.foliage_mask, UV).proximity + mean(load_forced_foliage(get_sample_quad(0)) +
                                                                   load_forced_foliage(get_sample_quad(3))) > 0.0;
}

ivec4 compute_leaf_shading() {
    const float MAX_LEAF_TONE = 0.8, LAWN_NORMAL_Z = 0.95;
    FoliageMask plant = sample_channels(Target.foliage_mask, UV);
    FoliageColor color = sample_channels(Target.foliage_color, UV);
    vec4 sums = vec4(0);
    for (int i = 0; i < 4; i++) {
        ivec2 quad = get_sample_quad(i);
        Quad forced = load_forced_foliage(quad), mask = max(compute_foliage_mask(quad, plant, color), forced);
        Quad tone = min(load_channels_clamped(Target.denoised_tone, quad).tone, MAX_LEAF_TONE);
        sums += vec4(sum_components(mask), dot(mask, tone), dot(mask, load_clamped(GBuffer.inverse_depth, quad)),
                     dot(forced, step(LAWN_NORMAL_Z, decode_normals(load_clamped(GBuffer.normal, quad))[2])));
    }
    return pack_leaf_shading(LeafShading(sums[0] / 16.0, sums[1] / 16.0, log2(sums[2] / (sums[0] + 1e-6) + 1e-20),
                                         sums[3] / 16.0));
}

void main() { DISPATCH_SPARSE(leaf_shading, has_foliage, compute_leaf_shading); }

// The weight favors near leaves, so that a bush outweighs the tree behind it.
#pragma pass canvas/16
#pragma target clump_shading rgba32f
#pragma channel float coverage // as in leaf_shading
#pragma channel float tone     // times `coverage`
#pragma channel float lawn
#pragma target clump_depth rg32f
#pragma channel float weight            // the coverage times the inverse depth
#pragma channel float log_inverse_depth // log2, times `weight`

void main() {
    vec3 shading = vec3(0);
    vec2 depth = vec2(0);
    for (int i = 0; i < 16; i++) {
        vec2 offset = vec2(i & 3, i >> 2) - 1.5, tent = (2.0 - abs(offset)) / 4.0;
        LeafShading texel =
            sample_channels_nearest(Target.leaf_shading, UV + offset * (0.5 * TEXEL_SIZE) * CANVAS_PIXEL);
        shading += tent.x * tent.y * vec3(texel.coverage, texel.tone, texel.lawn);
        depth += tent.x * tent.y * texel.coverage * exp2(texel.log_inverse_depth) * vec2(1, texel.log_inverse_depth);
    }
    store_channels(clump_shading, ClumpShading(shading[0], shading[1], shading[2]));
    store_channels(clump_depth, ClumpDepth(depth[0], depth[1]));
}

#pragma pass canvas/16
#pragma target plant_tone r32f
#pragma channel float tone // 0 to 1: the mean of the leaves within 24 canvas pixels

void main() {
    const float RADIUS = 24.0;
    vec4 sum = load(Target.clump_shading, TEXEL);
    for (int i = 0; i < 6; i++)
        sum += sample_bilinear(Target.clump_shading, UV + RADIUS * get_ring_point(i, 6) * CANVAS_PIXEL);
    store_channels(plant_tone, PlantTone(unpack_clump_shading(sum).tone / (unpack_clump_shading(sum).coverage + 1e-6)));
}

#pragma pass canvas/8
#pragma target leaf_clump rgba8
#pragma channel float density    // 0 to 1: the coverage by foliage
#pragma channel float darkness   // 0 to 1
#pragma channel float extra_size // the scale of the drawn leaves, minus 1
#pragma channel float proximity  // 0 to 1; 0 if no foliage is near
#pragma target canopy_surface rg32f
#pragma channel float log_inverse_depth // log2
#pragma channel float grass             // 0 to 1

// Near leaves are drawn larger, as if their size were a 25th of the camera's height. Without visible ground, the haze
// onset recedes and there is no such scale.
float compute_extra_size(float log_inverse_depth) {
    const float SIZE_AT_ONSET = 0.34, MAX_EXTRA_SIZE = 0.6;
    const vec2 NO_GROUND_OCTAVES = vec2(6, 10);
    float octaves = log_inverse_depth - Camera.haze_onset;
    return clamp(SIZE_AT_ONSET * exp2(min(octaves, 4.0)) - 1.0, 0.0, MAX_EXTRA_SIZE) *
           linearstep(NO_GROUND_OCTAVES.y, NO_GROUND_OCTAVES.x, octaves);
}

void main() {
    const float NEIGHBOR_WEIGHT = 0.35, WIDE_WEIGHT = 0.65;
    float plant_tone = unpack_plant_tone(resample_with_gradient(Target.plant_tone).value).tone;
    ClumpDepth depth = unpack_clump_depth(resample_with_gradient(Target.clump_depth).value);
    float log_inverse_depth = depth.log_inverse_depth / (depth.weight + 1e-20);
    BilinearSample wide_sample = resample_with_gradient(Target.clump_shading);
    ClumpShading wide = unpack_clump_shading(wide_sample.value);
    float coverage = 0.0, tone_sum = 0.0;
    for (int i = 0; i < 5; i++) {
        ivec2 offset = i < 4 ? (2 * (i & 1) - 1) * ivec2(i < 2, i >= 2) : ivec2(0);
        LeafShading texel = load_channels_clamped(Target.leaf_shading, TEXEL + offset);
        float weight = i < 4 ? 0.25 * NEIGHBOR_WEIGHT : 1.0 - NEIGHBOR_WEIGHT;
        coverage += weight * texel.coverage;
        tone_sum += weight * texel.tone;
    }

    // The contrast between clumps is raised. Undersides are darkened, unless something nearer hides them.
    const float CLUMP_CONTRAST = 2.0, TONE_BIAS = 0.065, UNDERSIDE_GAIN = 0.4, PRIOR_WEIGHT = 1e-3;
    const vec2 BELOW = vec2(0, 20), OCCLUDER_OCTAVES = vec2(0.1, 0.3);
    float inverse_depth_below = sample_channels(Target.depth_context, UV + BELOW * CANVAS_PIXEL).inverse_depth;
    float unoccluded =
        linearstep(OCCLUDER_OCTAVES.y, OCCLUDER_OCTAVES.x, log2_approx(inverse_depth_below) - log_inverse_depth);
    float clump_coverage = lerp(coverage, wide.coverage, WIDE_WEIGHT) + PRIOR_WEIGHT;
    float clump_tone = lerp(tone_sum, wide.tone, WIDE_WEIGHT) + PRIOR_WEIGHT * plant_tone;
    float tone = lerp(plant_tone, clump_tone / clump_coverage, CLUMP_CONTRAST) + TONE_BIAS +
                 UNDERSIDE_GAIN * min(unpack_clump_shading(wide_sample.dy).coverage, 0.0) * unoccluded;

    const vec2 PROXIMITY_COVERAGE = vec2(0.06, 0.16);
    FoliageMask plant = sample_channels(Target.foliage_mask, UV);
    float proximity = linearstep(PROXIMITY_COVERAGE.x, PROXIMITY_COVERAGE.y, max(wide.coverage, coverage));
    store_channels(leaf_clump, LeafClump(coverage, linearstep(Tone.white, Tone.black, tone),
                                         compute_extra_size(log_inverse_depth), proximity));
    store_channels(canopy_surface, CanopySurface(log_inverse_depth, max(plant.grass / (plant.foliage + 1e-3),
                                                                        wide.lawn / (wide.coverage + 1e-3))));
}
