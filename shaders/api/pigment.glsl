// Pigments as absorbances, which add where washes overlap.
#include "api/compositor.glsl"

float mean_absorbance(vec3 absorbance) { return (absorbance.r + absorbance.g + absorbance.b) * (1.0 / 3.0); }
Quad mean_absorbance(ColorQuad absorbance) { return (absorbance[0] + absorbance[1] + absorbance[2]) * (1.0 / 3.0); }

// Adds `coverage` x `absorbance` of wet pigment. `rim` scales the edge darkening with which it dries.
void add_pigment(inout Composite composite, Quad coverage, ColorQuad absorbance, float rim) {
    add_absorbance(composite, multiply(coverage, absorbance));
    if (rim != 1.0) {
        Quad amount = composite.opacity * coverage * mean_absorbance(absorbance);
        composite.custom_rim_pigment += amount;
        composite.extra_rim += (rim - 1.0) * amount;
    }
}
