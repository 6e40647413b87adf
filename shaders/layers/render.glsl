#pragma layer render dry "The beauty pass, converted to sRGB"
#pragma param lut lut "" "Grades the sRGB values, in place of the soft highlight roll-off"
#include "analysis/lighting.glsl"
#include "api/camera.glsl"
#include "api/srgb.glsl"

#if Output.transparent == none
ColorQuad load_scene_color(ivec2 quad) { return load_beauty(quad); }
#else
// The beauty is composited over white, and a transparent output needs straight colors.
ColorQuad load_scene_color(ivec2 quad) {
    const float MIN_ALPHA = 1.0 / 255.0;
    Quad alpha = max(load_clamped(GBuffer.alpha, quad), MIN_ALPHA);
    ColorQuad color = multiply(1.0 / alpha, load_beauty(quad) - to_color_quad(1.0 - alpha));
    return ColorQuad(max(color[0], 0.0), max(color[1], 0.0), max(color[2], 0.0));
}
#endif

#if Layer.lut
#include "api/lut.glsl"
ColorQuad load_display_color(ivec2 quad) {
    return apply_lut(Layer.lut, get_size(Layer.lut), linear_to_srgb(saturate_colors(load_scene_color(quad))));
}
#else
// Linear up to the knee, then a Reinhard curve toward 1. A view transform takes its place.
Quad roll_off_highlights(Quad x) {
    const float KNEE = 0.8;
    Quad excess = max(x - KNEE, 0.0);
    return min(x, KNEE) + excess / (1.0 + excess * ((1.0 - Camera.has_view) / (1.0 - KNEE)));
}

ColorQuad load_display_color(ivec2 quad) {
    ColorQuad beauty = load_scene_color(quad);
    return linear_to_srgb(
        ColorQuad(roll_off_highlights(beauty[0]), roll_off_highlights(beauty[1]), roll_off_highlights(beauty[2])));
}
#endif

void draw(inout Composite composite) {
#if Output.transparent == none
    blend_over(composite, Quad(1), resample_with(load_display_color));
#else
    blend_over(composite, resample(GBuffer.coverage), resample_with(load_display_color));
#endif
}
