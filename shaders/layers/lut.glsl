#pragma layer lut dry "Grades all layers below it, and the paper"
#pragma param file lut "" "A .cube file, from sRGB to sRGB"

#if Layer.file
#include "api/lut.glsl"

void draw(inout Composite composite) {
    ColorQuad paper = to_color_quad(Paper.color);
    ColorQuad original = composite.color + multiply(composite.transmittance, paper);
    ColorQuad graded =
        original + multiply(composite.opacity, apply_lut(Layer.file, get_size(Layer.file), original) - original);
    // Darkening lowers the transmittance, so that the paper's texture still shows. Lightening adds opaque color.
    for (int channel = 0; channel < 3; channel++)
        composite.transmittance[channel] *= saturate(graded[channel] / max(original[channel], 1e-4));
    composite.color = graded - multiply(composite.transmittance, paper);
}
#else
void draw(inout Composite composite) {}
#endif
