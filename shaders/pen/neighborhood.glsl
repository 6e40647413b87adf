// Statistics of each pixel's neighborhood, at three radii. They decide where the pen layers simplify.
#include "api/camera.glsl"
#include "api/gbuffer.glsl"

// The blur radius is about 2.7 canvas pixels, including the reader's bilinear filter.
#pragma pass canvas/4
#pragma target detail_statistics rgba32f
#pragma channel float edge_density  // 0 to MAX_EDGE_STRENGTH
#pragma channel float inverse_depth // the mean
#pragma channel float tone          // 0 to MAX_TONE
#pragma channel float tone_deficit  // the mean of max(tone.white - tone, 0)
#include "pen/edge_encoding.glsl"

void main() {
    DetailStatistics detail = DetailStatistics(0.0, 0.0, 0.0, 0.0);
    for (int i = 0; i < 4; i++) {
        vec2 offset = (vec2(CORNER(i)) - 0.5) * precompute(4 / Canvas.size);
        QuadStatistics means = sample_channels(Target.quad_statistics, UV + offset);
        detail.edge_density += 0.25 * (MAX_EDGE_STRENGTH * means.edge_density);
        detail.tone += 0.25 * means.tone;
        detail.tone_deficit += 0.25 * max(Tone.white - means.tone, 0.0);
        detail.inverse_depth += 0.25 * mean(sample_nearest(GBuffer.inverse_depth, UV + 0.5 * offset));
    }
    store_channels(detail_statistics, detail);
}

// The radius is 5 pixels.
#pragma pass canvas/8
#pragma target region_statistics rgba32f
#pragma channel float edge_density  // as in detail_statistics
#pragma channel float inverse_depth // the same
#pragma channel float tone          // the same
#pragma channel float relief        // 0 to 1: has many edges, and is foreshortened

void main() {
    const float RELIEF_GAIN = 3.5;
    const vec2 TAP_SPACING = precompute(7 / Canvas.size);
    const vec2 GRAZING_COSINE = vec2(0.45, 0.62), COHERENT_NORMAL_LENGTH = vec2(0.75, 0.9);
    vec4 sum = vec4(0);
    for (int i = 0; i < 4; i++)
        sum += 0.25 * sample_bilinear(Target.detail_statistics, UV + (vec2(CORNER(i)) - 0.5) * TAP_SPACING);
    DetailStatistics detail = unpack_detail_statistics(sum);
    vec3 normal = load_channels(Target.block_shading, TEXEL).normal, view = compute_view_direction(GRID_POSITION);
    float normal_length = length(normal), facing = abs(dot(normal, view)) * inversesqrt(square(view));
    float foreshortening = smoothstep(GRAZING_COSINE.y, GRAZING_COSINE.x, facing / (normal_length + 1e-6)) *
                           smoothstep(COHERENT_NORMAL_LENGTH.x, COHERENT_NORMAL_LENGTH.y, normal_length);
    store_channels(region_statistics, RegionStatistics(detail.edge_density, detail.inverse_depth, detail.tone,
                                                       foreshortening * min(RELIEF_GAIN * detail.edge_density, 1.0)));
}

#pragma pass canvas/8
#pragma target wide_detail_statistics rg32f
#pragma channel float edge_density // 0 to 1, over a radius of 10 pixels
#pragma channel float tone         // over a radius of 14 pixels
#pragma target depth_context rgba32f
#pragma channel float inverse_depth // the mean over a radius of 5 pixels
#pragma channel vec2 slope          // of the mean plane over a radius of 14 pixels: see compute_depth_slope
#pragma channel float relief        // 0 to 1: a foreshortened plane with a dense relief, such as cobbles or roof tiles

// The smaller of two differences, which is the one that crosses no silhouette; 0 if their signs differ.
vec2 apply_minmod(vec2 a, vec2 b) { return max(min(a, b), 0.0) + min(max(a, b), 0.0); }

// Of a tap at `offset` in a normalized 3x3 Gaussian kernel. `falloff` is the relative weight of an adjacent tap.
float compute_tap_weight(vec2 offset, float falloff) {
    vec2 weights = lerp(vec2(1), vec2(falloff), abs(offset)) / (1.0 + 2.0 * falloff);
    return weights.x * weights.y;
}

void main() {
    const float TAP_SPACING = 13.0, NARROW_FALLOFF = 0.3, WIDE_FALLOFF = 0.8;
    const vec2 RELIEF_RANGE = vec2(0.33, 0.5);
    float edge_density = 0.0, tone = 0.0, relief = 0.0, depths[9];
    for (int i = 0; i < 9; i++) {
        vec2 offset = vec2(i % 3, i / 3) - 1.0;
        RegionStatistics region =
            sample_channels(Target.region_statistics, UV + offset * TAP_SPACING * precompute(1 / Canvas.size));
        edge_density += compute_tap_weight(offset, NARROW_FALLOFF) * region.edge_density;
        tone += compute_tap_weight(offset, WIDE_FALLOFF) * region.tone;
        relief += compute_tap_weight(offset, WIDE_FALLOFF) * region.relief;
        depths[i] = region.inverse_depth;
    }
    // An edge is two pixels wide at any resolution, so its density is corrected for the resolution. A coarse G-buffer
    // keeps its higher density, which omits the detail that it cannot resolve.
    edge_density = 1.0 - pow(max(1.0 - edge_density, 1e-4), precompute(max(2 * GBuffer.scale, 1)));
    store_channels(wide_detail_statistics, WideDetailStatistics(edge_density, tone));
    // A tap outside the image is clamped, so it takes the difference of the opposite one.
    vec2 forward = vec2(depths[5], depths[7]) - depths[4], backward = depths[4] - vec2(depths[3], depths[1]);
    forward = mix(forward, backward, greaterThan(GRID_POSITION + TAP_SPACING, Canvas.size));
    backward = mix(backward, forward, lessThan(GRID_POSITION, vec2(TAP_SPACING)));
    vec2 slope = apply_minmod(forward, backward) / (TAP_SPACING * depths[4] + 1e-30);
    store_channels(depth_context, DepthContext(depths[4], slope, smoothstep(RELIEF_RANGE.x, RELIEF_RANGE.y, relief)));
}
