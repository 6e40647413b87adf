// The denoised light from which the [shadow] layers are thresholded. It keeps the G-buffer's full resolution.
#pragma pass gbuffer/2
#pragma target flat_lighting rgba32i
#pragma channel ivec4 words // one for each of 2x2 pixels: see flat/encoding.glsl
#include "analysis/high_key.glsl"
#include "analysis/shading.glsl"
#include "flat/encoding.glsl"

void main() {
    const float SHEEN_ALBEDO = 0.3; // a reflection lights a black surface as if it had this albedo
    const float HIGH_KEY_WEIGHT = 0.7; // at 1, the usual threshold would put half of such a shot in shadow
    const float OVEREXPOSED_STOPS = -1.0;
    const float MAX_SPECULAR_OVER_MEAN = 1.5;
    const float BASE_DIVISOR = 0.6, DIFFUSE_DIVISOR = 3.0, NON_DIFFUSE_DIVISOR = 4.0;
    ivec4 albedo_words = load(GBuffer.albedo, TEXEL);
    Quad coverage = load(GBuffer.coverage, TEXEL), non_diffuse = decode_non_diffuse_fraction(albedo_words);
    Quad albedo = (1.0 - non_diffuse) * luma(decode_albedo(albedo_words));
    Shading noisy = split_shading(albedo_words, load_light(TEXEL), load_beauty(TEXEL), coverage);
    // Only the quad's mean specular is denoised. It limits the pixels, which give a glint its shape.
    Quad specular = noisy.specular_sqrt * noisy.specular_sqrt;
    noisy.specular_sqrt = Quad(sqrt(mean(specular)));
    Shading shading = denoise_shading(TEXEL, noisy, decode_normals(load(GBuffer.normal, TEXEL)));
    float sheen = square(shading.specular_sqrt.x);
    specular = min(specular, MAX_SPECULAR_OVER_MEAN * sheen);
    // An overexposed shot is left to shadow.adapt.
    float mean_sqrt = mean(shading.light_sqrt) + 1e-4, mean_albedo = mean(albedo);
    Quad light_sqrt = shading.light_sqrt *
                      lerp(1.0, stretch_high_key_light(Quad(mean_sqrt), Quad(mean_albedo)).x / mean_sqrt,
                                                HIGH_KEY_WEIGHT * float(Camera.exposure > OVEREXPOSED_STOPS));
    Quad light = light_sqrt * light_sqrt + (1.0 - max_component(non_diffuse)) * sheen / (mean_albedo + SHEEN_ALBEDO);
    // A background pixel takes the quad's lowest light, so that it does not brighten an adjacent shadow.
    bvec4 is_geometry = greaterThan(load(GBuffer.inverse_depth, TEXEL), Quad(0));
    light = mix(Quad(min_component(light)), light, is_geometry);
    specular /= MAX_FLAT_SPECULAR * (BASE_DIVISOR + DIFFUSE_DIVISOR * albedo + NON_DIFFUSE_DIVISOR * non_diffuse);
    store_channels(flat_lighting,
                   FlatLighting(round_to_int(255.0 * saturate(encode_stops(log2_approx(light)))) << 8 * LIGHT_BYTE |
                                round_to_int(255.0 * coverage) << 8 * COVERAGE_BYTE |
                                ivec4(is_geometry) << 8 * GEOMETRY_BYTE |
                                round_to_int(255.0 * saturate(specular)) << 8 * SPECULAR_BYTE));
}
