// Splits the beauty's luma into diffuse light and specular. analysis/shading.glsl denoises both.
#include "analysis/bit_compare.glsl"
#include "analysis/lighting.glsl"

// Square roots, in which render noise is about as strong in shadow as in the light.
struct Shading {
    Quad light_sqrt;    // the diffuse light without the albedo; 1 in full sun, and in the background
    Quad specular_sqrt; // the beauty minus the diffuse: all of it on metal, glass and emitters; 0 in the background
    float noise_stops;  // the standard deviation of one pixel's light before denoising; 0 from split_shading
};

Shading split_shading(ivec4 albedo_words, ColorQuad light, ColorQuad beauty, Quad coverage) {
    const float DIFFUSE_MARGIN = 1.04; // covers the rounding of the passes
    const float FULL_COVERAGE = 0.9;   // below it, the beauty includes the background
    Quad diffuse =
        (1.0 - decode_non_diffuse_fraction(albedo_words)) * luma(multiply(decode_albedo(albedo_words), light));
    Quad specular = mix(Quad(0), luma(beauty) - DIFFUSE_MARGIN * diffuse, greaterThan(coverage, Quad(FULL_COVERAGE)));
    return Shading(sqrt(luma(light)), sqrt(max_by_bits(specular, 0.0)), 0.0);
}

// Limits a pixel that is much brighter than the rest of its quad.
Quad clamp_firefly(Quad values) {
    const float MAX_RATIO = 1.15;
    vec2 smaller = min_by_bits(values.xy, values.wz), larger = max_by_bits(values.xy, values.wz);
    float second_largest = max_by_bits(min_by_bits(larger.x, larger.y), max_by_bits(smaller.x, smaller.y));
    return min_by_bits(values, MAX_RATIO * second_largest);
}
