// Cel shading: the light picks one of a few tints, which multiplies the surface's color.
#pragma api 1
#pragma layer toon dry "Flat colors in a few bands of light"
#pragma param ramp colors "#45446e #7f82b4 #c4bdd6 #fffaf0" count=8 "Tint of each band, from dark to light"
#pragma param lightest number -1 range=-8..4 unit=stops "Light at which the last band starts; 0 is full sun"
#pragma param step number 1.6 range=0.1..6 unit=stops "Width of the other bands"
#pragma param softness number 0 range=0..2 unit=stops "Width of the transitions"
#pragma param rim number 0.3 range=0..1 "Brightness of a band along the silhouettes of round forms"

// Shadow edges that are smoothed over a few pixels look drawn.
#pragma pass gbuffer/2
#pragma target toon_light rgba16f
#pragma channel Quad stops
#include "api/scene.glsl"

void main() { store_channels(toon_light, ToonLight(max(load_light_stops(TEXEL), -10.0))); }

#pragma pass gbuffer/2
#pragma target toon_smooth_light toon_light
#include "api/gbuffer.glsl"

void main() {
    const float STOPS_TOLERANCE = 0.7;
    Quad stops = load(Target.toon_light, TEXEL), sum = stops, weight_sum = Quad(1);
    for (int i = 0; i < 9; i++) {
        ivec2 quad = TEXEL + 2 * ivec2(i % 3 - 1, i / 3 - 1);
        float neighbor = mean(load_clamped(Target.toon_light, quad));
        Quad weight = saturate(1.0 - abs(stops - neighbor) / STOPS_TOLERANCE);
        sum += weight * neighbor;
        weight_sum += weight;
    }
    store(toon_smooth_light, sum / weight_sum);
}

#pragma draw
#include "api/facing.glsl"
#include "api/scene.glsl"

Quad load_curvature(ivec2 quad) { return Quad(!is_flat_quad(load(GBuffer.normal, quad).x)); }

void draw(inout Composite composite) {
    const vec2 RIM_GRAZING = vec2(0.72, 0.78);
    Quad stops = resample(Target.toon_smooth_light);
    float softness = 0.02 + Layer.softness + 0.6 * estimate_gradient(stops);
    ColorQuad tint = to_color_quad(Layer.ramp[0]);
    for (int i = 1; i < Layer.ramp.length(); i++) {
        float threshold = Layer.lightest - Layer.step * float(Layer.ramp.length() - 1 - i);
        tint += multiply(soft_threshold(stops - threshold, softness), Layer.ramp[i] - Layer.ramp[i - 1]);
    }
    ColorQuad albedo = linear_to_srgb(resample_with(load_surface_albedo)), color = multiply(albedo, tint);

    ColorQuad normals = resample_normals();
    Quad rim = smoothstep(RIM_GRAZING.x, RIM_GRAZING.y, compute_grazing(normals)) * resample_with(load_curvature) *
               saturate(4.0 - 5.0 * abs(normals[2]));
    color += multiply(Layer.rim * rim, albedo - color);
    color += multiply(resample_with(load_unlit_weight), resample_with(load_rendered_color) - color);
    blend_over(composite, Quad(1), color);
}
