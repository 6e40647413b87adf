// Pure pigments dropped onto wet paper. They spread in clouds across the shapes and into the margin.
#pragma layer flood wet "Clouds of pure pigment on wet paper, which ignore the shapes"
#pragma param color colors "#e0948c #ecc478 #84a4d8" count=6 "Colors of the pigments"
#pragma param amount number 0.6 range=0..2 "How much of the wet paper they cover"
#pragma param density number 0.5 range=0..4 "Amount of pigment"
#pragma param rim number 1 range=0..4 "Edge darkening, as a multiple of water.rim"

#include "paint/inputs.glsl"

void draw(inout Composite composite) {
#if !Layer.only
    composite.opacity *= composite.wash_mask;
#endif
    const vec3 PIGMENTS[] = precompute(absorbance(Layer.color));
    const vec2 SHADOW_STOPS = vec2(-0.2, -0.9), COLORED_CHROMA = vec2(0.1, 0.3);
    vec3 chroma = mean(scene.chroma);
    Quad fine_noise =
        0.12 * shared_marks.blooms + 0.03 * paper.height + 0.05 * shared_marks.dabs + (2.0 * Layer.amount - 1.9);
    vec2 cloud_noise = vec2(shared_marks.water_noise, shared_marks.hue_noise.y);
    ColorQuad absorbance = to_color_quad(vec3(0));
    for (int i = 0; i < PIGMENTS.length(); i++) {
        // Each pigment takes the noise along a different direction.
        float angle = 6.2831853 * float(i) / float(PIGMENTS.length());
        vec3 pigment = PIGMENTS[i], hue = normalize(pigment - mean_absorbance(pigment) + 1e-4);
        // A pigment avoids its complement, with which it would be muddy.
        float similarity = clamp(6.0 * dot(chroma, hue), -2.0, 0.5);
        Quad cloud = saturate(0.6 * (fine_noise + (dot(cloud_noise, vec2(cos(angle), sin(angle))) + similarity)));
        absorbance += multiply(cloud * (2.0 - cloud) * saturate(3.0 * cloud), pigment);
    }
    // Lit surfaces, foreground objects, small shapes, rounded forms and grays get less.
    Quad density = (0.55 + 0.45 * linearstep_range(SHADOW_STOPS, scene.light)) *
                   lerp(1.0 - 0.8 * scene.foreground, 0.75, scene.background);
    float area_weight = (0.1 + 0.9 * max(scene.uniformity, mean(scene.background))) * (1.0 - 0.7 * scene.curvature) *
                        (0.3 + 0.7 * linearstep_range(COLORED_CHROMA, max_component(chroma)));
    add_pigment(composite, compute_border_mask(-0.1, 0.45) * density * (Layer.density * DAMP_WEIGHT * area_weight),
                absorbance, Layer.rim);
}
