// Thresholds the light into a transparent shape. One color is painted as it is; several are mixed into a shadow.
#pragma layer glaze wet "A transparent shape over everything that is darker than a threshold"
#pragma param threshold number -1 range=-12..8 unit=stops "Covers what has less light than this; 0 is full sun"
#pragma param darkness number 0 range=0..4 unit=stops "How much a dark local color counts as less light"
#pragma param color colors "#8b9fd8" count=3 \
    "Its pigment; a second is mixed in by noise, and a third on surfaces that face down"
#pragma param tint number 0.35 range=0..1 \
    "With several colors: the fraction of their chroma that shows on a gray in white light"
#pragma param density number 0.6 range=0..4 "Amount of pigment"
#pragma param deepen number 0 range=0..1 "Increase of the density for each stop below the threshold"
#pragma param local number 0.3 range=0..4 "Amount of the local color that is mixed in"
#pragma param clean number 0 range=0..1 "Fraction of pale colors that is removed under the glaze"
#pragma param softness number 0.05 range=0..2 unit=stops "Width of its edge on dry paper"
#pragma param bleed number 0.22 range=0..2 unit=stops "Additional width of its edge on wet paper"
#pragma param brushwork number 0.1 range=0..1 unit=stops "Displacement of its edge by the brush marks"
#pragma param holes number 0 range=0..1 "Frequency of skipped spots, where the wash below shows"
#pragma param turbulence number 1 range=0..3 "Variation of the density, in pools and strokes"
#pragma param rim number 1 range=0..4 "Edge darkening, as a multiple of water.rim"
#pragma param seed integer 0 range=0..1000 "Random seed for where the glaze bleeds and pools"
#pragma param fade number 0.5 range=0..1 "Fraction of the density that is lost in the distance"
#pragma param inset number 0.4 range=0..4 "How much farther in it ends than the first wash, in margins"
#pragma param projection enum brush choices=brush,surface,screen,uv \
    "What its brush marks are attached to; brush uses brush.projection"

#include "paint/dilution.glsl"
#include "paint/shadow_color.glsl"
#if Layer.projection != brush
#include "paint/layer_marks.glsl"
#endif

// Each seed selects a different combination of the same noises, by steps of the golden angle.
vec2 NOISE_WEIGHTS = vec2(precompute(cos(2.4 * Layer.seed)), precompute(sin(2.4 * Layer.seed)));
float NOISE_SIGN = NOISE_WEIGHTS.x < 0.0 ? -1.0 : 1.0;

Quad compute_stops_below_threshold(WashMarks marks) {
    // The local color's darkness counts less in the distance and on large areas.
    float ignored_darkness = 0.8 * scene.haze + 0.15 * scene.uniformity;
    return marks.edge_noise * (scene.edge_jitter_scale * NOISE_SIGN * Layer.brushwork) - scene.light +
           Layer.darkness * scene.darkness + (Layer.threshold - Layer.darkness * ignored_darkness);
}

Quad compute_glaze_coverage(WashMarks marks, Quad stops_below) {
    const vec2 BLEEDING_WATER = vec2(0.5, 1.3);
    const float FOLIAGE_SOFTNESS = 0.012;
    float water = (0.7 - 0.3 * SOAK_WEIGHT) * paper.water +
                  (0.6 + 0.3 * SOAK_WEIGHT) * dot(NOISE_WEIGHTS, vec2(marks.water_noise, marks.pools));
    float wetness = smoothstep_range(BLEEDING_WATER, water) * DAMP_WEIGHT;
    float bleed = Layer.bleed * (0.8 * wetness + 1.5 * paper.dissolve) *
                  (1.0 - scene.foliage * (1.0 - (0.15 + 0.6 * SOAK_WEIGHT) * wetness)) *
                  (1.0 - (1.0 - 0.6 * SOAK_WEIGHT) * scene.non_diffuse);
    float softness = max(lerp(Layer.softness, FOLIAGE_SOFTNESS, scene.foliage), scene.min_edge_width) + bleed +
                     0.7 * scene.light_gradient + min(2.2 * Layer.density, 1.0) * scene.wet_edge_width + 0.004;
    // The paper's grain roughens a dry edge, and feathers a wet one.
    stops_below -= (0.012 + 0.25 * scene.light_gradient + 0.04 * bleed) * paper.wet_grain;
    Quad coverage = soft_threshold(stops_below, softness) * (1.0 - scene.background);
#if Layer.holes
    float hole_threshold =
        2.75 - 2.0 * Layer.holes + paper.bleed + scene.haze + scene.non_diffuse + 2.0 * scene.curvature;
    coverage *=
        soft_threshold(hole_threshold - NOISE_SIGN * marks.dabs - 0.5 * marks.blooms - 0.1 * paper.dry_grain, 0.12);
#endif
    return coverage * compute_border_mask(Layer.inset + 0.2, (0.3 + 0.3 * Layer.inset) * wetness);
}

float compute_glaze_density(WashMarks marks) {
    // Thinning is weaker than thickening, so that the shape never vanishes.
    float log_gain = Layer.turbulence * compute_turbulence_scale() * (0.28 + 0.08 * SOAK_WEIGHT * scene.uniformity) *
                     dot(NOISE_WEIGHTS.yx, vec2(marks.water_noise, marks.pools));
    log_gain = max(log_gain, (0.55 + 0.45 * SOAK_WEIGHT * scene.uniformity) * log_gain);
    return Layer.density * exp_approx(log_gain) * (1.0 - Layer.fade * scene.haze) *
           (1.0 - 0.3 * paper.border_proximity) *
           (1.0 + (0.2 * marks.hue_noise.y - 0.2 - 0.1 * Layer.darkness) * scene.foliage);
}

void draw(inout Composite composite) {
#if Layer.projection == brush
    WashMarks marks = shared_marks;
#else
    WashMarks marks = sample_layer_marks(Target.layer_marks);
#endif
#if !Layer.only
    composite.opacity *= composite.wash_mask;
#endif
    const vec3 PIGMENTS[] = precompute(absorbance(Layer.color));
    const int LAST_INDEX = PIGMENTS.length() - 1;
    vec3 pigment = PIGMENTS[0];
    float tint_weight = compute_tint_weight(pigment), density = compute_glaze_density(marks);
    if (LAST_INDEX > 0)
        pigment = mix_shadow_pigment(marks, pigment, PIGMENTS[min(1, LAST_INDEX)], PIGMENTS[LAST_INDEX > 1 ? 2 : 0],
                                     lerp(Layer.tint, 1.0, tint_weight));
    else
        pigment = dilute_pigment(pigment, density);

    const float NOMINAL_STOPS_BELOW = 0.6; // where `deepen` has no effect
    const vec2 PALE_DARKNESS = vec2(0.8, 0.4);
    Quad stops_below = compute_stops_below_threshold(marks), coverage = compute_glaze_coverage(marks, stops_below);
    float paleness = linearstep_range(PALE_DARKNESS, mean(scene.darkness));
    // Removing pale paint under the glaze keeps the glaze's own color pure.
    remove_pigment(composite, coverage * (Layer.clean * tint_weight * (1.0 - compute_colorfulness()) * paleness));
    coverage *= 1.0 + Layer.deepen * clamp(stops_below - NOMINAL_STOPS_BELOW, -0.5, 2.0);
    coverage *= density + marks.edge_noise * (density * min(0.05 * Layer.turbulence, 0.25));
    // The shadow of a pale rounded form, such as a face, is mostly more of its own color.
    float chroma_gain = Layer.local * (0.6 + 0.4 * paleness) +
                        1.2 * scene.curvature * paleness * luma(pigment) * float(LAST_INDEX > 0);
    add_pigment(composite, coverage,
                scene.chroma * chroma_gain + to_color_quad(pigment + 0.5 * Layer.local * mean(scene.gray)), Layer.rim);
}
