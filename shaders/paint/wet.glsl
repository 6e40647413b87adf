// Sums the wet layers as absorbance, for paint/dry.glsl.

#pragma pass output/2
#pragma target wet_pigment rgba32i
#pragma channel int red // the absorbances of four pixels: see encode_absorbance
#pragma channel int green
#pragma channel int blue
#pragma channel int half_rim_pigment // half of their mean, weighted by each layer's `rim`
#pragma target rim_pigment r32f
#pragma channel float absorbance // the quad's mean rim pigment, 0 to 8; also see embed_pool_depth
#include "paint/encoding.glsl"
#pragma layers wet

#if Pigments.colors && Pigments.pull
#include "paint/palette.glsl"
#endif

// Moves the quad's mean toward the closest of pigments.colors.
ColorQuad apply_palette(ColorQuad absorbance) {
#if Pigments.colors && Pigments.pull
    vec3 original = mean(absorbance) + 1e-5;
    float darkness = min(compute_darkness(original), PALETTE_MAX_DARKNESS), density = mean_absorbance(original);
    float tile = min(sqrt(darkness * (1.0 / PALETTE_MAX_DARKNESS)), 0.999) * (PALETTE_SIDE - 1.0);
    vec2 position = original.rb * ((PALETTE_SIDE - 1.0) / (3.0 * density)) + 0.5 + vec2(PALETTE_SIDE * floor(tile), 0);
    vec2 uv = position / vec2(PALETTE_SIDE * PALETTE_SIDE, PALETTE_SIDE);
    vec3 lighter = sample_channels(Target.palette_table, uv).absorbance;
    vec3 darker = sample_channels(Target.palette_table, uv + vec2(1.0 / PALETTE_SIDE, 0)).absorbance;
    vec3 pigment = lerp(lighter, darker, fract(tile)) * (darkness / density);
    return (1.0 - Pigments.pull) * absorbance + multiply(mean_absorbance(absorbance), Pigments.pull * pigment);
#else
    return absorbance;
#endif
}

void main() {
    Composite composite = create_composite();
    draw_layers(composite);
    ColorQuad absorbance = apply_palette(composite.pigment);
    if (Pigments.saturation != 1.0)
        absorbance = lerp(to_color_quad(luma(absorbance)), absorbance, Pigments.saturation);
    Quad rim_absorbance = mean_absorbance(absorbance) +
                          composite.extra_rim * saturate(mean_absorbance(absorbance) / composite.custom_rim_pigment);
    store_channels(wet_pigment, WetPigment(encode_absorbance(absorbance[0]), encode_absorbance(absorbance[1]),
                                           encode_absorbance(absorbance[2]), encode_absorbance(0.5 * rim_absorbance)));
    float quad_mean = clamp(mean(rim_absorbance), 1e-6, 2.0 * MAX_ABSORBANCE);
    store_channels(rim_pigment, RimPigment(embed_pool_depth(quad_mean, composite.pool_depth)));
}

#pragma pass canvas/8
#pragma target rim_pigment8 rim_pigment
#include "api/grid.glsl"

void main() { store(rim_pigment8, sample_box(Target.rim_pigment, UV, 0.25)); }

#pragma pass canvas/8
#pragma target blurred_rim_pigment rim_pigment
#include "api/grid.glsl"

void main() { store(blurred_rim_pigment, downsample(Target.rim_pigment8)); }
