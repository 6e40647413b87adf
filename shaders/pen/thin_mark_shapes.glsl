// Near thin albedo lines, thresholds the albedo at its local mean: see pen/thin_marks.glsl. The line detector's own
// response is not drawn, because it has holes where lines meet.
// The neighborhood statistics refine them only in a preset that computes those anyway.
#include "api/gbuffer.glsl"

#pragma pass gbuffer/4
#pragma target mark_blocks rgba8
#pragma channel float weight // 0 to 1: the block has a thin line of high contrast
#include "analysis/thin_lines.glsl"

#if Requested.pen_statistics || Target.foliage_cover
#include "pen/plant_weight.glsl"

// Low on a relief and among leaves, whose gaps are no marks.
float compute_surface_weight() {
    const float RELIEF_REDUCTION = 0.6;
    float edge_density = sample_channels_nearest(Target.wide_detail_statistics, UV).edge_density;
    return (1.0 - RELIEF_REDUCTION * sample_channels_nearest(Target.depth_context, UV).relief) *
           (1.0 - sample_plant_weight(UV, edge_density));
}
#else
// Low where the normals are incoherent, and on metal and glass, whose albedo has the beauty's noise.
float compute_surface_weight() {
    const vec2 SQUARED_NORMAL = vec2(0.75, 0.95);
    ivec2 first = 2 * TEXEL, second = first + 1;
    vec3 normal = 0.5 * mean(decode_normals(load_clamped(GBuffer.normal, first)) +
                             decode_normals(load_clamped(GBuffer.normal, second)));
    return linearstep(SQUARED_NORMAL.x, SQUARED_NORMAL.y, square(normal)) *
           (1.0 - max_component(decode_non_diffuse_fraction(load_clamped(GBuffer.albedo, first))));
}
#endif

void main() {
    const vec2 LINE_CONTRAST = vec2(0.14, 0.28);
    Quad peaks = Quad(0);
    for (int i = 0; i < 4; i++)
        peaks = max(peaks, abs(load_thin_lines(2 * TEXEL + CORNER(i))));
    // The mean is higher on a line than on a speck.
    float contrast = max_component(peaks) + mean(peaks);
    contrast *= compute_surface_weight();
    // In a coarse G-buffer that is much upscaled, two pixels are no thin line, and would be drawn as a blob.
    contrast *= precompute(!(GBuffer.scale < 0.35 && Output.scale > 1.5 * GBuffer.scale));
    store_channels(mark_blocks, MarkBlocks(linearstep(LINE_CONTRAST.x, LINE_CONTRAST.y, contrast)));
}

#pragma pass gbuffer/4
#pragma target mark_region r32f
#pragma channel float weight // the same, dilated by a block

void main() {
    const float SIDE_WEIGHT = precompute(min(0.2 + 0.4 * GBuffer.scale, 0.7));
    float sum = load_channels(Target.mark_blocks, TEXEL).weight;
    for (int i = 0; i < 4; i++) {
        ivec2 offset = ivec2(i == 0, i == 1) - ivec2(i == 2, i == 3);
        sum += SIDE_WEIGHT * load_channels_clamped(Target.mark_blocks, TEXEL + offset).weight;
    }
    store_channels(mark_region, MarkRegion(min(sum, 1.0)));
}

#pragma pass gbuffer/2 sparse
#pragma target thin_marks rg32i
#pragma channel unorm8x4 ink   // 1 on a dark line, and beside a light one
#pragma channel unorm8x4 paper // 1 on a light line, and beside a dark one
#include "api/grid.glsl"
#include "api/stencil.glsl"
#include "pen/albedo_lightness.glsl"

const vec2 REGION_WEIGHT = vec2(0.15, 0.7);

bool is_near_thin_line() { return load_channels(Target.mark_region, TEXEL >> 1).weight > REGION_WEIGHT.x; }

Quad apply_tent_filter(int axis, Quad previous, Quad center, Quad next) {
    return 0.13 * (previous + next) + 0.3 * center +
           0.22 * (get_previous_pixels(axis, previous, center) + get_next_pixels(axis, center, next));
}

// Over a radius of about 4 canvas pixels.
Quad compute_mean_lightness() {
    Quad rows[3];
    for (int y = 0; y < 3; y++)
        rows[y] = apply_tent_filter(0, load_albedo_lightness(TEXEL + ivec2(-1, y - 1)),
                                    load_albedo_lightness(TEXEL + ivec2(0, y - 1)),
                                    load_albedo_lightness(TEXEL + ivec2(1, y - 1)));
    Quad inner_mean = apply_tent_filter(1, rows[0], rows[1], rows[2]);
#if GBuffer.scale > 0.75
    const float RING_WEIGHT = 0.6, RING_RADIUS = precompute(1.9 * GBuffer.scale); // in quads
    Quad ring_sum = Quad(0);
    for (int i = 0; i < 8; i++)
        ring_sum += load_albedo_lightness(TEXEL + round_to_int(RING_RADIUS * get_ring_point(i, 8)));
    return lerp(inner_mean, 0.125 * ring_sum, RING_WEIGHT);
#else
    return inner_mean;
#endif
}

#if Requested.pen_statistics || Target.foliage_cover
// The albedo of metal and glass comes from the beauty, and that of a glossy coat is sampled with its reflection.
float compute_albedo_noise() {
    const float NOISE_PER_SIGMA = 6.0, MIN_SIGMA = 0.035;
    const float NON_DIFFUSE_GAIN = 30.0;
    float sigma = sample_channels_nearest(Target.filtered_shading, UV).sigma.y;
    // The top byte is the non-diffuse fraction.
    ivec4 words = load_clamped(GBuffer.albedo, TEXEL - 1) | load(GBuffer.albedo, TEXEL) |
                  load_clamped(GBuffer.albedo, TEXEL + 1);
    bool has_non_diffuse = uint(words.x | words.y | words.z | words.w) >> 29 != 0u;
    return has_non_diffuse ? NON_DIFFUSE_GAIN * sigma : NOISE_PER_SIGMA * max(sigma - MIN_SIGMA, 0.0);
}
#endif

ivec4 compute_thin_marks() {
    const float INK_CONTRAST = 0.042, PAPER_CONTRAST = 0.035, MIN_SOFTNESS = 0.05, ANTIALIASING = 0.35;
    const float CLUTTER_CONTRAST = 0.08; // among geometric edges, borders are narrower, so that they do not clot
    float weight = unpack_mark_region(interpolate_texels(Target.mark_region, 0.5 * vec2(TEXEL) - 0.25).value).weight;
    Quad contrast =
        (load_albedo_lightness(TEXEL) - compute_mean_lightness()) *
        linearstep(REGION_WEIGHT.x, REGION_WEIGHT.y, weight);
#if Requested.pen_statistics || Target.foliage_cover
    float noise = compute_albedo_noise();
    float edge_density = sample_channels_nearest(Target.wide_detail_statistics, UV).edge_density;
#else
    const float noise = 0.0, edge_density = 0.0;
#endif
    float ink_threshold = INK_CONTRAST + noise + CLUTTER_CONTRAST * edge_density;
    float softness = max(MIN_SOFTNESS, ANTIALIASING * (max_component(contrast) - min_component(contrast)));
    return pack_thin_marks(
        ThinMarks(0.5 - (contrast + ink_threshold) * (1.0 / softness), (contrast - noise) * (1.0 / PAPER_CONTRAST)));
}

void main() { DISPATCH_SPARSE(thin_marks, is_near_thin_line, compute_thin_marks); }
