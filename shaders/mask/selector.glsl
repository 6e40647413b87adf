// Evaluates a selector that has shader terms. lib/shader/selector_code.c generates the calls of these functions.
#pragma pass gbuffer/2
#pragma target selection rgba8
#pragma channel Quad coverage
#include "api/gbuffer.glsl"

// 1 inside the inclusive range, and 0 beyond `softness` outside it.
Quad select_range(Quad value, vec2 range, float softness) {
    return hermite(saturate(1.0 + min(value - range.x, range.y - value) * (1.0 / softness)));
}

#if Selector.color || Selector.hue || Selector.luma
#include "api/srgb.glsl"
#endif

#if Selector.color
#include "api/oklab.glsl"
// `key` is an sRGB color and a tolerance. Lightness counts less, since a color is often picked from the lit render.
Quad select_color(vec4 key) {
    const vec3 WEIGHTS = vec3(0.4, 1, 1);
    const float FALLOFF = 1.5; // times the tolerance
    vec3 expected = linear_to_oklab(srgb_to_linear(Quad(key.rgb, 0)).rgb);
    mat4x3 albedo = transpose(decode_albedo(load(GBuffer.albedo, TEXEL)));
    Quad distances;
    for (int i = 0; i < 4; i++)
        distances[i] = length(WEIGHTS * (linear_to_oklab(albedo[i]) - expected));
    return smoothstep(FALLOFF, 1.0, distances / key.a);
}
#endif

#if Selector.hue
// The hue of HSV, as in a color picker. Grays have none.
Quad select_hue(vec2 range) {
    const float SOFTNESS = 5.0; // degrees
    const vec2 SATURATION = vec2(0.08, 0.16);
    ColorQuad c = linear_to_srgb(decode_albedo(load(GBuffer.albedo, TEXEL)));
    Quad value = max_component(c), chroma = value - min_component(c), scale = 60.0 / max(chroma, 1e-6);
    Quad hue = mix(mix(240.0 + (c[0] - c[1]) * scale, 120.0 + (c[2] - c[0]) * scale, equal(c[1], value)),
                   (c[1] - c[2]) * scale, equal(c[0], value));
    range = clamp(range, 0.0, 360.0);
    float half_width = 0.5 * (range.y - range.x + (range.y < range.x ? 360.0 : 0.0));
    Quad offset = mod(hue - (range.x + half_width) + 180.0, 360.0) - 180.0;
    return select_range(offset, vec2(-half_width, half_width), SOFTNESS) *
           smoothstep(SATURATION.x, SATURATION.y, chroma / max(value, 0.1));
}
#endif

#if Selector.luma
#include "analysis/lighting.glsl"
Quad select_luma(vec2 range) {
    const float SOFTNESS = 0.03;
    return select_range(saturate(luma(linear_to_srgb(saturate_colors(load_beauty(TEXEL))))), range, SOFTNESS);
}
#endif

#if Selector.facing
#include "api/camera.glsl"
// 1 within 35 degrees of `direction`, and 0 beyond 55.
Quad select_direction(vec3 direction) {
    const vec2 COSINES = vec2(0.574, 0.819);
    return smoothstep(COSINES.x, COSINES.y, decode_normals(load(GBuffer.normal, TEXEL)) * direction);
}
Quad select_facing_up() { return select_direction(vec3(0, 0, 1)); }
Quad select_facing_down() { return select_direction(vec3(0, 0, -1)); }
Quad select_facing_camera() { return select_direction(-normalize(compute_view_direction(GRID_POSITION))); }
Quad select_facing_side() {
    return compute_geometry_mask(load(GBuffer.inverse_depth, TEXEL)) - select_facing_up() - select_facing_down();
}
#endif

#if Selector.foliage
#include "analysis/foliage.glsl"
Quad select_foliage() { return load_foliage_mask(TEXEL); }
#endif

void main() { store(selection, Selector.coverage); }
