// Ink that takes the color of the surface, for the `local` parameter.
#include "api/gbuffer.glsl"
#include "api/resample.glsl"

ColorQuad load_albedo_sqrt(ivec2 quad) { return decode_albedo_sqrt(load(GBuffer.albedo, quad)); }

// Uses the linear albedo as an sRGB value. That is darker, which compensates for the paper between the strokes.
ColorQuad blend_local_color(vec3 ink_color, float fraction) {
    const float ALBEDO_GAIN = 0.9;
    ColorQuad albedo_sqrt = resample_with(load_albedo_sqrt);
    return to_color_quad(ink_color * (1.0 - fraction)) + ALBEDO_GAIN * fraction * multiply(albedo_sqrt, albedo_sqrt);
}
