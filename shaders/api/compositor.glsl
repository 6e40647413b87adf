// The state that passes from layer to layer, for the 2x2 output pixels at TEXEL, and the operations on it.
// Colors are sRGB values, and absorbances are their negative logarithms.
#include "api/resample.glsl"

struct Composite {
    Quad opacity; // of the current layer, including its masks; each operation applies it
    float reveal; // its progress: see api/reveal.glsl

    // The image is color + transmittance * paper.
    ColorQuad color, transmittance;

    // Only the wet stage uses the rest. Drying turns it into a factor of the above.
    ColorQuad pigment;       // absorbance
    Quad custom_rim_pigment; // the mean absorbance that was added with a rim strength other than 1
    Quad extra_rim;          // the sum of that absorbance times (rim strength - 1)
    float pool_depth;        // 0 to 1; deep pools granulate more and dry darker

    // Masks that layers export to later layers.
    Quad wash_mask; // where the base washes are drawn; 1 if !has_wash
    bool has_wash;
    Quad gap_mask; // where gaps between washes may open
};

Composite create_composite() {
    Composite composite;
    composite.opacity = composite.wash_mask = composite.gap_mask = Quad(1);
    composite.color = composite.pigment = to_color_quad(vec3(0));
    composite.transmittance = to_color_quad(vec3(1));
    composite.custom_rim_pigment = Quad(1e-3); // it is a divisor
    composite.extra_rim = Quad(0);
    composite.reveal = 1.0;
    composite.pool_depth = 0.75;
    composite.has_wash = false;
    return composite;
}

// For wet layers only.
void add_absorbance(inout Composite composite, ColorQuad absorbance) {
    composite.pigment += multiply(composite.opacity, absorbance);
}

// A negative `fraction` concentrates the wet pigment.
void remove_pigment(inout Composite composite, Quad fraction) {
    composite.pigment = multiply(1.0 - composite.opacity * fraction, composite.pigment);
}

// The multiply blend mode: a transparent color that does not dry into rims.
void multiply_color(inout Composite composite, ColorQuad color) {
    color = multiply(composite.opacity, color - 1.0) + 1.0;
    composite.transmittance = multiply(composite.transmittance, color);
    composite.color = multiply(composite.color, color);
}

// The over operator, which also hides the wet pigment.
void blend_over(inout Composite composite, Quad alpha, ColorQuad color) {
    remove_pigment(composite, alpha);
    alpha *= composite.opacity;
    composite.transmittance = multiply(1.0 - alpha, composite.transmittance);
    composite.color += multiply(alpha, color - composite.color);
}
void blend_over(inout Composite composite, Quad alpha, vec3 color) {
    blend_over(composite, alpha, to_color_quad(color));
}
