// How each nib deposits pigment on the paper. `Layer.nib(x)` calls one of these, and returns an opacity.
#include "api/compositor.glsl"
#include "api/gbuffer.glsl"
#include "paper/paper.glsl"
#include "pen/line_coverage.glsl"

// The paper's tooth feathers the edge of a line, where the coverage is partial.
Quad nib_pen(Quad coverage) {
    const float FEATHERING = 0.3, INK_SPREAD = 0.2;
    return saturate(coverage - coverage * (1.0 - coverage) * (FEATHERING * load_paper_tooth() - INK_SPREAD));
}

// Graphite reaches the paper's peaks first, and its valleys only under pressure.
Quad nib_pencil(Quad pressure) {
    const float ABSORBANCE = 1.35, TOOTH_GAIN = 0.19, TOOTH_BIAS = 0.06, LIGHT_PRESSURE = 0.2;
    Quad tooth = load_paper_tooth();
    Quad deposit =
        pressure * (1.0 + TOOTH_GAIN * tooth) + TOOTH_BIAS * tooth * linearstep(0.0, LIGHT_PRESSURE, pressure);
    return 1.0 - absorbance_to_transmittance(ABSORBANCE * max(deposit, 0.0));
}

Quad nib_burin(Quad coverage) { return coverage; }
