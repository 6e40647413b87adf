// Reserves bare paper for glints, and for pale surfaces in full light.
#pragma layer highlights wet "Removes the wet layers before it from glints and sunlit whites"
#pragma param threshold number -0.55 range=-8..8 unit=stops "A white surface is bare paper in more light than this"
#pragma param glints number 1.15 range=0..3 "Sensitivity to specular highlights"

#include "paint/inputs.glsl"

void draw(inout Composite composite) {
#if !Layer.only
    composite.opacity *= composite.wash_mask;
#endif
    const float GLINT_THRESHOLD = 0.38;
    const vec2 BLACK_ABSORBANCE = vec2(1.1, 1.4);
    Quad glint = soft_threshold(scene.glint * Layer.glints + 0.05 * paper.height - GLINT_THRESHOLD,
                                0.05 + 0.8 * estimate_gradient(scene.glint));
    // A glint on black is only a thinner wash.
    glint *= 1.0 - 0.17 * linearstep_range(BLACK_ABSORBANCE, min_component(scene.center_absorbance));

    // The reflected light, in stops. Chroma counts as darkness, so that only a white is bare paper.
    const float STOPS_PER_GRAY = 3.2, STOPS_PER_CHROMA = 4.0;
    Quad brightness = min(scene.light, 0.0) - STOPS_PER_GRAY * scene.gray -
                      STOPS_PER_CHROMA * max_component(scene.chroma) + 0.16 * shared_marks.strokes +
                      0.05 * paper.dry_grain - 0.5 * scene.foliage;
    float softness = max(0.03, scene.min_edge_width) + estimate_gradient(brightness) + scene.wet_edge_width +
                     0.3 * SOAK_WEIGHT * paper.dissolve * paper.dissolve;
    Quad coverage = max(glint, (1.0 - scene.background) * soft_threshold(brightness - Layer.threshold, softness));
    remove_pigment(composite, coverage);
}
