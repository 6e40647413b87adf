// Water that is added late pushes the pigment under it out to a crinkled front.
#pragma layer blooms wet "Backruns with crinkled fronts, in the wet layers before it"
#pragma param amount number 0.5 range=0..1 "How much of the painting has blooms"
#pragma param contrast number 1 range=0..2 "How much pigment moves from the inside to the front"
#pragma param projection enum brush choices=brush,surface,screen,uv \
    "What its brush marks are attached to; brush uses brush.projection"

#include "paint/inputs.glsl"
#if Layer.projection != brush
#include "paint/layer_marks.glsl"
#endif

void draw(inout Composite composite) {
#if Layer.projection == brush
    WashMarks marks = shared_marks;
#else
    WashMarks marks = sample_layer_marks(Target.layer_marks);
#endif
    // The falloff of the dark front to each side, in standard deviations of the noise.
    const float INNER_FALLOFF = 0.05, OUTER_FALLOFF = 0.2 + 0.25 * SOAK_WEIGHT;
    const vec2 INTERIOR = vec2(-0.02, 0.22 + 0.2 * SOAK_WEIGHT), DENSE_PIGMENT = vec2(0.12, 0.45);
    const vec2 OPEN_SIDE = vec2(-0.7, 0.8), WET_NOISE = vec2(-0.8, 0.6);
    const vec2 LOW_DETAIL = vec2(0.8 + 0.3 * SOAK_WEIGHT, 0.3 + 0.15 * SOAK_WEIGHT);
    // Positive inside a bloom.
    Quad field = marks.blooms + (0.025 + 0.012 * SOAK_WEIGHT) * paper.height - (2.0 - 2.0 * Layer.amount);
    Quad density_change =
        (0.5 + 0.1 * SOAK_WEIGHT) * exp_neg_approx(max(field * (1.0 / INNER_FALLOFF), field * (-1.0 / OUTER_FALLOFF))) -
        0.5 * linearstep_range(INTERIOR, field);
    // Blooms are weak on small shapes, which they would only mottle, and on rounded forms, such as a face.
    // A backdrop stays quiet.
    float weight = linearstep_range(LOW_DETAIL, paper.detail) *
                   (0.25 + 0.75 * max(max(scene.uniformity, scene.foliage), 0.6 * SOAK_WEIGHT * paper.dissolve)) *
                   saturate(1.0 - 1.6 * scene.curvature) * (1.0 - (0.8 - 0.6 * SOAK_WEIGHT) * scene.backdrop);
    // In dense paint, or at the silhouette of an object, they would look like stains.
    float density = linearstep_range(DENSE_PIGMENT, min_component(mean(composite.pigment)));
    weight *= 1.0 - 0.7 * max((1.0 - 0.55 * SOAK_WEIGHT) * density, scene.foreground);
    // The front opens on one side, so that it encloses no spot.
    weight *= smoothstep_range(OPEN_SIDE, marks.pools + 0.6 * marks.jitter.x + SOAK_WEIGHT);
    remove_pigment(composite, density_change * (-Layer.contrast * weight * (1.0 - 0.8 * scene.haze) *
                                                smoothstep_range(WET_NOISE, marks.hue_noise.y + 0.5 * Water.wetness)));
}
