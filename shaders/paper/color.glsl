// The color of the bare paper at the 2x2 output pixels at TEXEL.

#if Paper.image
ColorQuad load_paper_tint() {
    PaperImage image = load_channels(Target.paper_image, TEXEL);
    return ColorQuad(image.red, image.green, image.blue);
}
#else
ColorQuad load_paper_tint() { return to_color_quad(Paper.color); }
#endif

#if Paper.relief && Paper.grain || Paper.mottle && Paper.grain
#include "paper/paper.glsl"
ColorQuad compute_paper_color() {
    const float SHADING = 0.05;
    return multiply(1.0 + SHADING * Paper.relief * load_paper_relief() + SHADING * Paper.mottle * load_paper_mottle(),
                    load_paper_tint());
}
#else
ColorQuad compute_paper_color() { return load_paper_tint(); }
#endif
