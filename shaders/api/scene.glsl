// The colors and the light of a G-buffer quad, for users' layers. A [light] layer replaces the rendered light.
#include "analysis/lighting.glsl"
#include "analysis/shading.glsl"
#include "api/srgb.glsl"

// The beauty in sRGB, from 0 to 1.
ColorQuad load_rendered_color(ivec2 quad) { return linear_to_srgb(saturate_colors(load_beauty(quad))); }

// Linear.
ColorQuad load_surface_albedo(ivec2 quad) { return decode_albedo(load_clamped(GBuffer.albedo, quad)); }

// The denoised diffuse light, in stops; 0 is full sun.
Quad load_light_stops(ivec2 quad) { return 2.0 * log2(load_shading(quad).light_sqrt + 1e-3); }

// 1 on metal, glass and emitters, and in the background, where albedo and light do not explain the render.
Quad load_unlit_weight(ivec2 quad) {
    return max(decode_non_diffuse_fraction(load_clamped(GBuffer.albedo, quad)),
               1.0 - load_clamped(GBuffer.coverage, quad));
}
