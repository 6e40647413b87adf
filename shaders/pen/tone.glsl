// The tone that the pen layers reproduce. It includes the specular, so that metal, glass and emitters count.
#pragma pass gbuffer/2
#pragma target denoised_tone r32i
#pragma channel unorm8x4 tone // 0 is dark; 1 is fully lit, or a highlight
#include "analysis/background.glsl"
#include "analysis/high_key.glsl"
#include "analysis/shading.glsl"

const vec3 LUMINANCE_WEIGHTS = vec3(0.21, 0.72, 0.07);

// The part of the albedo that is divided out: pow(albedo, 1 - tone.albedo), as a parabola in sqrt(albedo) through
// three nodes.
Quad compute_albedo_divisor(Quad albedo) {
    const vec3 NODES = vec3(0.34, 0.62, 0.96);
    const vec3 VALUES = vec3(precompute(pow(0.34, 2 - 2 * Tone.albedo)), precompute(pow(0.62, 2 - 2 * Tone.albedo)),
                             precompute(pow(0.96, 2 - 2 * Tone.albedo)));
    const float SLOPE = (VALUES.y - VALUES.x) * (1.0 / (NODES.y - NODES.x));
    const float CURVATURE = ((VALUES.z - VALUES.y) * (1.0 / (NODES.z - NODES.y)) - SLOPE) * (1.0 / (NODES.z - NODES.x));
    Quad albedo_sqrt = sqrt(albedo);
    return VALUES.x + (albedo_sqrt - NODES.x) * (SLOPE + CURVATURE * (albedo_sqrt - NODES.y));
}

// The square of the background's tone. The curve is steeper than a surface's, to separate clouds from a clear sky.
// A plain backdrop is paper, unless it is nearly black.
Quad compute_background_intensity(ColorQuad beauty) {
    const float SKY_GAIN = 0.68, BACKDROP_GAIN = 3.0;
    Quad luminance = min(luma(compute_drawn_background(beauty)), 1.0);
    return lerp(BACKDROP_GAIN, SKY_GAIN, get_sky_weight()) * luminance * sqrt(luminance);
}

void main() {
    const float MIN_ALBEDO = 0.06, SPECULAR_GAIN = precompute(pow(0.5, Tone.albedo - 1));
    const float SHEEN_GAIN = 0.8, MAX_SHEEN = 0.04; // a faint sheen is all that shows the form of a dark object
    ivec4 albedo_words = load(GBuffer.albedo, TEXEL);
    ColorQuad beauty = load_beauty(TEXEL);
    Quad coverage = load(GBuffer.coverage, TEXEL);
    ColorQuad normals = decode_normals(load(GBuffer.normal, TEXEL));
    Shading shading = denoise_shading(TEXEL, split_shading(albedo_words, load_light(TEXEL), beauty, coverage), normals);
    Quad albedo = decode_albedo(albedo_words) * LUMINANCE_WEIGHTS,
         non_diffuse = decode_non_diffuse_fraction(albedo_words);
    Quad light_sqrt = stretch_high_key_light(shading.light_sqrt, albedo);
    Quad specular = shading.specular_sqrt * shading.specular_sqrt * lerp(Quad(Tone.specular), Quad(1), non_diffuse);
    // Above full sun the light is compressed, so that a dark albedo keeps its strokes.
    const float FULL_SUN = 0.9, OVEREXPOSED_SLOPE = 0.4, MAX_LIGHT = 1.3;
    Quad light = light_sqrt * light_sqrt;
    light = min(light, min(lerp(Quad(FULL_SUN), light, OVEREXPOSED_SLOPE), MAX_LIGHT));
    Quad diffuse = albedo * light / compute_albedo_divisor(max(albedo, MIN_ALBEDO));
    Quad intensity = (1.0 - non_diffuse) * (diffuse + SHEEN_GAIN * min(specular, MAX_SHEEN)) + SPECULAR_GAIN * specular;
    // A shadow catcher is missing from the coverage, but has a unit normal.
    const float MIN_CATCHER_SQUARED_NORMAL = 0.9;
    bvec4 is_background = lessThan(coverage + step(MIN_CATCHER_SQUARED_NORMAL, dot_colors(normals, normals)),
                                   Quad(0.5));
    intensity = mix(intensity, compute_background_intensity(beauty), is_background);
    store_channels(denoised_tone, DenoisedTone(sqrt(intensity)));
}
