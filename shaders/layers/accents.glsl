// Restores the thin dark features that simplification removed: rails, wires, cracks, the hands of a clock.
#pragma layer accents wet "Thin dark lines, drawn with the tip of the brush"
#pragma param threshold number 0.34 range=0.1..4 unit=stops "How much darker than both its sides a line must be"
#pragma param color color "#7474ac" "Color of the pigment"
#pragma param density number 0.45 range=0..4 "Amount of pigment"
#pragma param rim number 0.7 range=0..4 "Edge darkening, as a multiple of water.rim"

#include "paint/inputs.glsl"

void draw(inout Composite composite) {
#if !Layer.only
    composite.opacity *= composite.wash_mask;
#endif
    const vec3 PIGMENT = precompute(absorbance(Layer.color));
    const float SOFTNESS = 0.1, INSET = 0.7, HALF_STRENGTH_WIRE = 0.9;
    float threshold = Layer.threshold - 0.05 * (mean(shared_marks.dabs) + shared_marks.jitter.y) +
                      0.2 * paper.border_proximity;
    Quad coverage = soft_threshold(scene.line_darkness + 0.02 * paper.height - threshold, SOFTNESS);
    // A wire is not thresholded, so that it fades as it thins and never breaks into dots.
    coverage = max(coverage * (1.0 - scene.background),
                   (3.0 - 0.8 * scene.background) * scene.wire / (HALF_STRENGTH_WIRE + scene.wire));
    float density = Layer.density * exp_approx(0.25 * mean(shared_marks.dabs) + 0.2 * shared_marks.water_noise);
    ColorQuad pigment =
        0.4 * scene.chroma + to_color_quad(0.1 * mean(scene.gray) + PIGMENT / (1.0 + luma(mean(scene.chroma))));
    add_pigment(composite, coverage * compute_border_mask(INSET, 0.0) * density, pigment, Layer.rim);
}
