// What a paint layer includes. Before the first layer, it fills the globals `paper`, `shared_marks` and `lookup` of
// paint/paper_state.glsl, and `scene` of paint/scene.glsl.
#include "paint/scene.glsl"
#pragma prepare load_paint_inputs

// The factor on a layer's pools. In dense paint, and among small shapes, they would outweigh the scene's own values.
float compute_turbulence_scale() {
    const vec2 DENSE = vec2(0.25, 0.7);
    return (1.0 - 0.6 * linearstep_range(DENSE, scene.total_darkness) * (1.0 - 0.7 * mean(scene.background))) *
           (1.0 - 0.7 * min(1.5 * paper.detail, 1.0)) * (1.0 - 0.2 * max(scene.curvature, scene.backdrop));
}

// The density of a first wash: it varies with the pools, shows strokes on dry paper, and thins toward the border.
Quad compute_wash_density(WashMarks marks, float density, float turbulence) {
    const vec2 BORDER_FADE = vec2(0.9, 1.6);
    // Small shapes are thinned less, or they would vanish.
    float log_gain = turbulence * compute_turbulence_scale() * (0.2 + 0.04 * scene.uniformity) *
                     (1.0 - 0.6 * scene.haze) * marks.pools;
    density *=
        exp_approx(max(log_gain, (0.4 + 0.6 * scene.uniformity) * log_gain)) * (1.0 - 0.25 * paper.border_proximity);
    Quad border_gain = 0.75 + 0.25 * linearstep_range(BORDER_FADE, paper.border_distance);
    float stroke_gain = 1.0 - 0.5 * max(mean(scene.background), scene.curvature);
    return border_gain * (density + (0.2 * marks.second_coat - 0.05) * (density * turbulence * stroke_gain));
}

// On wet paper, similar colors merge first. Darks are painted last, and do not bleed.
void bleed_colors() {
    const vec2 DIFFUSE_DETAIL = vec2(1.05, 0.6), LOW_DETAIL = vec2(0.5, 0.2);
    const vec2 NOT_WHITE_LUMA = vec2(0.05, 0.2), BLACK_LUMA = vec2(1.05, 1.5);
    float center_luma = luma(scene.center_absorbance);
    ColorQuad difference = scene.diffused_absorbance - scene.dry_absorbance;
    // On soaked paper, dissimilar colors merge too: in puddles, and among leaves. A puddle is attached to its surface.
    float puddle =
        smoothstep(0.0, 0.9, 0.8 * abs(shared_marks.water_noise) + 0.3 * paper.water + 0.3 * Water.wetness - 0.7) *
        linearstep_range(DIFFUSE_DETAIL, paper.detail) * (1.0 - scene.non_diffuse);
    float extra_variance = linearstep_range(NOT_WHITE_LUMA, center_luma) *
                           max(0.35 * scene.foliage, puddle * (0.1 + 0.5 * linearstep_range(LOW_DETAIL, paper.detail)));
    float range_variance = 0.04 + paper.dissolve * (0.22 + SOAK_WEIGHT * extra_variance);
    Quad weight = paper.bleed * (1.0 - (1.0 - SOAK_WEIGHT) * scene.foliage) *
                  (1.0 - (0.8 - 0.3 * SOAK_WEIGHT) * linearstep_range(BLACK_LUMA, center_luma)) *
                  exp_neg_approx(dot_colors(difference, difference) * (1.0 / range_variance));
    // A small dark keeps its color. Darker colors do not bleed into a pale object, which would vanish, or into what
    // lies behind an object, which would give it a halo.
    const vec2 SMALL_LIGHTENING = vec2(-0.3, -1.1), DARKENING = vec2(0, 0.05), PALE_LUMA = vec2(0.6, 0.4);
    float protection = 0.85 * lerp(0.7, 1.0, scene.foreground) * linearstep_range(PALE_LUMA, center_luma);
    weight *= 1.0 - SOAK_WEIGHT * max(linearstep_range(SMALL_LIGHTENING, difference[1]),
                                      protection * linearstep_range(DARKENING, mean_absorbance(difference)));
    scene.absorbance = scene.dry_absorbance + multiply(weight, difference);
    // In the dark, the mixture of the sky's paint and the glazes would be a halo.
    const vec2 DAYLIGHT_STOPS = vec2(-3, -2);
    scene.background = lerp(scene.background, scene.diffused_background,
                            SOAK_WEIGHT * paper.dissolve * linearstep_range(DAYLIGHT_STOPS, mean(scene.light)));
}

// The light tints the local color. Half of what would cancel a strong hue is left out, since it would look muddy.
vec3 compute_light_tint() {
    const vec2 STRONG_CHROMA = vec2(0.2, 0.5);
    vec3 tint = scene.light_tint, local_tint = extract_tint(scene.center_absorbance);
    float strength = linearstep_range(STRONG_CHROMA, max_component(local_tint) - min_component(local_tint));
    vec3 opposed = project_opposed(tint, local_tint);
    return tint - (0.5 + 0.3 * scene.curvature) * strength * (opposed - luma(opposed));
}

// Splits the color, as the light tints it, into gray and chroma. Large areas get less chroma than small ones, and noise
// varies the hue.
void mix_chroma() {
    const vec2 NEUTRAL_CHROMA = vec2(0.05, 0.3), DIM_STOPS = vec2(-2.5, -6);
    ColorQuad color = scene.absorbance + to_color_quad(compute_light_tint());
    Quad gray = min_component(color);
    color -= to_color_quad(gray);
    // Light above full sun removes the gray first, and then dilutes the chroma as far as that is dark.
    gray -= ABSORBANCE_PER_STOP * max(scene.light, 0.0);
    scene.gray = max(gray, 0.0);
    float overexposure = mean(scene.gray - gray);
    color *= 1.0 / (1.0 + overexposure * (1.0 + 28.0 * overexposure * overexposure) * luma(mean(color)));
    vec3 center = mean(color);
    scene.chroma_darkness = (compute_darkness(center) + 0.007) / (luma(center) + 0.01);
    scene.darkness = scene.gray + scene.chroma_darkness * luma(color);
    scene.total_darkness =
        mean(scene.darkness) - ABSORBANCE_PER_STOP * min(mean(scene.light), 0.0) * (1.0 - mean(scene.background));
    // Paint is lighter than the render, so an equal saturation would give a gray or a dark a color that it lacks.
    float colorfulness = linearstep_range(NEUTRAL_CHROMA, max_component(center));
    float saturation = (1.12 - (0.12 - 0.1 * SOAK_WEIGHT) * scene.uniformity - 0.1 * scene.foliage) *
                       lerp(0.8, 1.0 + 0.75 * min(mean(scene.gray), 1.0), colorfulness) *
                       (1.0 - 0.42 * linearstep_range(DIM_STOPS, mean(scene.light)));
    vec2 hue_shift = 0.13 * Pigments.variation * (1.0 - 0.6 * scene.curvature) * shared_marks.hue_noise;
    vec3 gain = saturation * (1.0 + vec3(hue_shift.x, hue_shift.y - 0.5 * hue_shift.x, -hue_shift.x));
    scene.chroma = multiply(color, to_color_quad(gain));
}

// Darks extend farther into the margin than lights, so that the border follows the forms and the brush marks.
void displace_border() {
    const vec2 DRY_BRUSH_JITTER = vec2(0.2, 1.3);
    Quad extension = saturate(0.4 * scene.background - 0.25 * scene.light +
                              scene.foliage * (0.25 * shared_marks.dabs + 0.1) + 0.6 * scene.darkness + 0.05) - 0.4;
    paper.border_distance +=
        saturate(mean(paper.border_distance)) *
        (extension + 0.16 * shared_marks.edge_noise + (0.28 + 0.08 * SOAK_WEIGHT) * shared_marks.strokes +
         (0.14 + 0.2 * SOAK_WEIGHT) * shared_marks.blooms + 0.2);
    // The deepest darks reach the edge of the paper, so that a fade ends in black.
    const float DEEP_SHADE = 1.2, EXTENSION_PER_SHADE = 0.5;
    paper.border_distance += EXTENSION_PER_SHADE * square(max(scene.total_darkness - DEEP_SHADE, 0.0));
    paper.border_distance += paper.dry_grain * (0.05 + (0.1 - 0.06 * SOAK_WEIGHT) *
                                                           smoothstep_range(DRY_BRUSH_JITTER, shared_marks.jitter.x));
    paper.border_gradient = 0.075 + 0.6 * estimate_gradient(paper.border_distance);
}

void load_paint_inputs(inout Composite composite) {
    load_paper_state(composite);
    Quad exposure_offset = load_surface_attributes(composite);
    load_local_color();
    float diffused_light = load_diffused_scene();
    load_light_and_thin_features(exposure_offset, diffused_light);
    bleed_colors();
    mix_chroma();
    displace_border();
}
