// Adjacent washes never meet exactly: they leave a sliver of paper, or overlap in a darker one.
// paint/misregistration.glsl computes where.
#pragma layer gaps wet "Slivers of paper, and overlaps, between adjacent washes"
#pragma param width number 1 range=0..1.4 "Width of the gaps, which also makes them more frequent"
#pragma request wash_gaps

#include "paint/inputs.glsl"

void draw(inout Composite composite) {
#if !Layer.only
    composite.opacity *= composite.wash_mask;
#endif
    const float SOFTNESS_SCALE = 1.0 / min(Output.scale, 1.0), GAP_THRESHOLD = 0.52, MAX_OVERLAP = 0.85;
    const vec2 LOW_HAZE = vec2(1, 0.6), DRY_WATER = vec2(1.3, 0.7), VISIBLE_OVERLAP = vec2(0.35, 0.55);
    const vec2 NOT_DARKEST_STOPS = vec2(-3.6, -2.8);
    float width = Layer.width * smoothstep_range(LOW_HAZE, scene.haze) *
                  smoothstep_range(DRY_WATER, paper.water - 0.7 * SOAK_WEIGHT);
    Quad gap = soft_threshold(width * (scene.gap_minus_wire * composite.gap_mask) + 0.03 * paper.height - GAP_THRESHOLD,
                              0.17 * SOFTNESS_SCALE + min(1.5 * scene.min_edge_width, 0.15));
    float overlap = min(2.2 * width * scene.overlap, MAX_OVERLAP);
    Quad seam = soft_threshold(scene.seam - (1.0 - overlap), 0.2 * SOFTNESS_SCALE) *
                linearstep_range(VISIBLE_OVERLAP, overlap) * (1.0 - SOAK_WEIGHT * paper.bleed);
    add_absorbance(composite, multiply(0.4 * seam * compute_border_mask(0.0, 0.0), scene.pale_side_absorbance));
    remove_pigment(composite, gap * linearstep_range(NOT_DARKEST_STOPS, scene.light));
}
