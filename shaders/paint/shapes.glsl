// The simplified image that the layers paint: flat shapes, with thin features extracted into channels of their own.
#pragma pass canvas/2
#pragma target paint_shapes fixed16x8
#pragma channel vec3 absorbance        // of the local color
#pragma channel float background       // 1 in the background; negative on glints
#pragma channel float light            // in stops from full sun
#pragma channel float line_minus_glint // a line's darkness relative to both its sides, in stops; glints are up to 1.5
#pragma channel float contour          // crosses 0 at silhouettes and creases
#pragma channel float gap_minus_wire   // the coverage of a gap between washes, or of a wire; -0.8 to 1
#include "paint/kuwahara.glsl"

float compute_lightness(vec4 appearance) { return appearance.a - 0.7 * luma(appearance.rgb); }

// In stops. A line is darker than both its sides, also farther along; a speck of noise is not.
float compute_line_darkness(vec4 center, Prefiltered sectors[8]) {
    mat2x4 differences; // the columns hold opposite sectors
    for (int i = 0; i < 8; i++)
        differences[i >> 2][i & 3] = compute_lightness(to_appearance_vector(sectors[i])) - compute_lightness(center);
    vec4 across = min(differences[0], differences[1]), along = (differences[0] + differences[1]).zwxy;
    return max_component(min(across - 0.225 * along, 1.15 * across)) * (0.95 / LIGHT_PER_STOP);
}

// The Kuwahara filter aliases strong edges. The blurred `center` still has their subtexel position.
vec4 restore_antialiasing(vec4 filtered, vec4 center, Prefiltered sectors[8]) {
    const vec2 STRONG_SQUARED_COLOR_EDGE = vec2(0.05, 0.2), STRONG_EDGE_STOPS = vec2(0.4, 1.2);
    vec4 minimum = to_appearance_vector(sectors[0]), maximum = minimum;
    for (int i = 1; i < 8; i++) {
        minimum = min(minimum, to_appearance_vector(sectors[i]));
        maximum = max(maximum, to_appearance_vector(sectors[i]));
    }
    float color_edge = smoothstep_range(STRONG_SQUARED_COLOR_EDGE, square(maximum.rgb - minimum.rgb));
    float light_edge = smoothstep_range(STRONG_EDGE_STOPS, (maximum.a - minimum.a) / LIGHT_PER_STOP);
    return lerp(filtered, clamp(center, minimum, maximum), 0.8 * vec4(vec3(color_edge), light_edge));
}

// A coarse G-buffer has no edge that is sharp enough for a gap.
float load_gap_coverage() {
#if Requested.wash_gaps && GBuffer.scale > 0.4
    return float(load_channels(Target.wash_gaps, TEXEL).coverage) * (1.0 / 255.0);
#else
    return 0.0;
#endif
}

// Among leaves, the fine contour roughens the clumps of light. Where detail is kept, the smooth one is for the pencil.
float select_contour(float fine_contour, float detail_weight) {
#if Requested.smooth_contours
    return lerp(0.4 * fine_contour, sample_channels(Target.sketch_contour, UV).contour,
                linearstep(0.0, 0.3, detail_weight) * (0.4 + 0.6 * detail_weight));
#else
    return 0.4 * fine_contour;
#endif
}

void main() {
    const float RANGE_WEIGHT = 0.3;
    const float sector_radius = max(Brush.simplify, min(2.0 / GBuffer.scale, 8.0));
    vec4 center = to_appearance_vector(load_channels(Target.prefiltered, TEXEL));
    BilinearSample8 coarse_sample = resample_with_gradient(Target.coarse_shapes);
    CoarseShapes coarse = unpack_coarse_shapes(coarse_sample.first.value, coarse_sample.second.value);
    Prefiltered sectors[8];
    for (int i = 0; i < 8; i++)
        sectors[i] = load_channels_clamped(Target.prefiltered, get_sector_texel(i, sector_radius));
    vec4 filtered = restore_antialiasing(compute_kuwahara_mean(center, sectors, RANGE_WEIGHT), center, sectors);
    vec3 absorbance = filtered.rgb;
    float light = filtered.a;

    // A large residual is a small object, not texture or noise, and is restored.
    const vec2 OBJECT_SQUARED_RESIDUAL = vec2(0.06, 0.3), OBJECT_LIGHT_RESIDUAL = vec2(0.15, 0.7) * LIGHT_PER_STOP;
    vec3 unfiltered = load_channels(Target.scene_color, TEXEL).absorbance, color_residual = unfiltered - absorbance;
    float light_residual = center.a - light;
    float detail_weight = min(coarse.detail_weight, 1.0), restoration = Brush.detail * detail_weight;
    absorbance += color_residual * (restoration * smoothstep_range(OBJECT_SQUARED_RESIDUAL, square(color_residual)));
    light += light_residual * (0.1 + 0.5 * restoration * smoothstep_range(OBJECT_LIGHT_RESIDUAL, abs(light_residual)));

    // Differences from the coarse shapes that are within the noise are removed, since they would flicker.
    const vec2 BELOW_NOISE_RATIO = vec2(1, 0.3);
    float signal_to_noise = abs(light - coarse.light) / (0.3 - 0.24 * detail_weight + 0.8 * coarse.noise_sigma);
    light = lerp(coarse.light, light, smoothstep(0.0, 2.0 * LIGHT_PER_STOP, signal_to_noise));
    vec3 color_detail = absorbance - coarse.absorbance;
    float noise_variance = square(coarse.noise_sigma) + 0.03 * (1.0 - detail_weight) + 1e-4;
    absorbance -= color_detail * linearstep_range(BELOW_NOISE_RATIO, square(color_detail) / noise_variance);

    // Some of the finer color remains, or a coarse shape would have no edge.
    const vec2 NEAR_GEOMETRY = vec2(0.9, 0.6);
    FineFeatures fine = load_channels(Target.fine_features, TEXEL);
    float coarse_weight = coarse.blend_weight * linearstep_range(NEAR_GEOMETRY, fine.background_minus_glint);
    absorbance = lerp(absorbance, coarse.absorbance, 0.6 * coarse_weight);
    light = lerp(light, coarse.light, coarse_weight);

    // Lettering and the features of a face are not simplified.
    float fine_detail = square(sample_channels(Target.fine_detail, UV).weight) * min(2.0 * Brush.detail, 1.0) *
                        saturate(3.0 * detail_weight);
    absorbance = lerp(absorbance, unfiltered, fine_detail);
    light = lerp(light, center.a, fine_detail);

    float darkness = compute_line_darkness(center, sectors) - 0.6 * coarse.noise_sigma;
    float line = max(darkness - 0.03, 0.0) * coarse.detail_weight * (1.0 - 0.7 * fine_detail);

    // A wire is too thin to keep its color. In the open background it is all that is drawn of its geometry. Among thin
    // parts, the faintest line is one.
    const vec2 IN_BACKGROUND = vec2(0.2, 0.35), SURROUNDED_BY_BACKGROUND = vec2(0.66, 0.78);
    const vec2 WIRE_CONTRAST = vec2(0, 0.6), WIRE_STOPS = vec2(0.02, 0.3);
    float in_background = linearstep_range(IN_BACKGROUND, fine.background_minus_glint);
    float open_background = in_background * (1.0 - coarse.blend_weight) *
                            linearstep_range(SURROUNDED_BY_BACKGROUND, -coarse.sheen_minus_background);
    float contrast = -load_channels(Target.scene_lines, TEXEL).contrast * (1.0 + 2.0 * luma(absorbance));
    // A single line is kept even where texture is omitted.
    const vec2 UNCLUTTERED_BLEND = vec2(0.5, 0.4);
    float kept =
        saturate(max(coarse.detail_weight, linearstep_range(UNCLUTTERED_BLEND, coarse.blend_weight)) - fine_detail);
    float wire = linearstep_range(WIRE_CONTRAST, contrast) * lerp(kept * (1.0 - in_background), 1.0, open_background);
    float thin_parts = saturate(3.0 * coarse.detail_weight - 3.0) * (1.0 - in_background);
    wire = max(wire, thin_parts * linearstep_range(WIRE_STOPS, darkness));
    float wire_mask = saturate(8.0 * wire);
    line *= 1.0 - in_background;

    // A glint must exceed the surrounding sheen, and the render noise in it.
    const float MAX_WIRE_COVERAGE = 0.8;
    float glint = max(-1.5 * fine.background_minus_glint - clamp(1.9 * coarse.sheen_minus_background, 0.0, 0.85) -
                          0.3 * coarse.noise_sigma * saturate(5.0 * coarse.sheen_minus_background),
                      0.0);
    float gap = load_gap_coverage() * (1.0 - max(wire_mask, fine_detail));
    store_channels(paint_shapes,
                   PaintShapes(absorbance, max(fine.background_minus_glint, open_background),
                               light * (1.0 / LIGHT_PER_STOP), line - glint * max(1.0 - 5.0 * line, 0.0),
                               select_contour(fine.contour, detail_weight) * (1.0 - max(open_background, wire_mask)),
                               gap - min(wire, MAX_WIRE_COVERAGE)));
}
