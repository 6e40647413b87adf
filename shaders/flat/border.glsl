// The border of a wash that is thresholded from a smooth value. `inset` is 0 on the border, and positive inside.
#include "flat/inputs.glsl"

// The edge darkening with which a wash dries, per unit of the layer's `rim`.
const float BORDER_RIM_GAIN = 1.3;

// Displaces the border. Its standard deviation is about 1.
Quad get_border_distortion() {
    const float PAPER_WEIGHT = 0.12;
    return flat_inputs.border_noise + PAPER_WEIGHT * flat_inputs.paper_height;
}

// An antialiased step, widened by `softness` in units of `inset`. The paper's texture roughens it.
Quad compute_border_coverage(Quad inset, float softness) {
    const float ROUGHNESS = 0.2; // in canvas pixels
    float slope = 0.6 * length(vec2(inset.y - inset.x + inset.w - inset.z, inset.z - inset.x + inset.w - inset.y));
    return saturate(0.5 +
                    (inset - slope * ROUGHNESS * Output.scale * flat_inputs.paper_height) * (1.0 / (slope + softness)));
}

// The extra pigment along the border: 1 on it, falling to 0 at an inset of `width`.
Quad compute_border_pooling(Quad inset, float width) {
    Quad proximity = saturate(1.0 - inset * (1.0 / width));
    return proximity * proximity;
}
