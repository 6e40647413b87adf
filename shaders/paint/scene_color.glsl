// The first step of painting: resamples the G-buffer to local color and light.
#include "analysis/lighting.glsl"
#include "api/grid.glsl"

// For passes that would otherwise denoise each quad several times.
#pragma pass gbuffer/2
#pragma target denoised_shading rgba32i
#pragma channel ivec4 words // for each of 2x2 pixels: the square roots of the light and the specular, in 1/2048
#include "analysis/shading.glsl"

void main() {
    const float MAX_SQRT = 15.0;
    Shading shading = load_shading(TEXEL);
    store_channels(denoised_shading, DenoisedShading(round_to_int(2048.0 * min(shading.light_sqrt, MAX_SQRT)) << 16 |
                                                     round_to_int(2048.0 * min(shading.specular_sqrt, MAX_SQRT))));
}

#pragma pass canvas/2
#pragma target scene_color rgba16f
#pragma channel vec3 absorbance              // of the local color: 0 for white, about 1.8 for black
#pragma channel float background_minus_glint // -1 to 1
#pragma target scene_guide rg32f
#pragma channel float inverse_depth
#pragma channel float packed_fields // see paint/guide.glsl
#pragma target scene_lines r32f
#pragma channel float contrast // see analysis/thin_lines.glsl
#include "analysis/background.glsl"
#include "analysis/exposure_adaptation.glsl"
#include "analysis/high_key.glsl"
#include "analysis/noisy_shading.glsl"
#include "analysis/thin_lines.glsl"
#include "paint/encoding.glsl"
#include "paint/guide.glsl"

const float BLACK_ALBEDO = 0.02, WHITE_ALBEDO = 0.9;

// A box filter over the G-buffer pixels in a texel. It is bilinear where pixels are larger than texels.
float PIXELS_PER_TEXEL = TEXEL_SIZE * GBuffer.scale, BOX_SIZE = max(PIXELS_PER_TEXEL, 1.0);
#if Grid.spacing * GBuffer.scale > 1.5 && abs(sin(1.5707963268 * Grid.spacing * GBuffer.scale)) < 1e-4
// The box's size is an even number of pixels.
const bool IS_ALIGNED = true, COVERS_ENTIRE_QUADS = true;
#include "analysis/shading.glsl"
Shading load_denoised_shading(ivec2 quad, Shading noisy, ColorQuad normals) {
    // Only the quad's mean is needed. With four equal pixels, the compiler merges their arithmetic.
    noisy = Shading(Quad(mean(noisy.light_sqrt)), Quad(mean(noisy.specular_sqrt)), 0.0);
    return denoise_shading(quad, noisy, to_color_quad(mean(normals)));
}
#else
const bool IS_ALIGNED = bool(specialize(abs(Grid.spacing * GBuffer.scale - 1) < 1e-4)), COVERS_ENTIRE_QUADS = false;
Shading load_denoised_shading(ivec2 quad, Shading noisy, ColorQuad normals) {
    ivec4 words = load_channels_clamped(Target.denoised_shading, quad).words;
    return Shading(Quad(words >> 16) * (1.0 / 2048.0), Quad(words & 0xFFFF) * (1.0 / 2048.0), 0.0);
}
#endif
const int QUADS_PER_SIDE =
    int(specialize(ceil(0.5 * max(Grid.spacing * GBuffer.scale, 1) - 1e-3))) + (IS_ALIGNED ? 0 : 1);

// The weights of `first_pixel` and the next one, along one axis.
vec2 compute_box_weights(float first_pixel, float box_start) {
    vec2 pixels = first_pixel + vec2(0, 1);
    return max(min(pixels + 1.0, box_start + BOX_SIZE) - max(pixels, box_start), 0.0) * (1.0 / BOX_SIZE);
}

// The light in which `albedo` would look as rendered. `specular` is all of the beauty on metal, glass and emitters.
float compute_total_light(inout vec3 albedo, float diffuse_light, float specular, float non_diffuse) {
    const float MAX_REFLECTION = 0.4, METAL_ALBEDO = 0.45, METAL_MID_LIGHT = 0.45, NEUTRAL_BIAS = 0.05;
    float light = diffuse_light + min(specular, MAX_REFLECTION) * (1.0 - non_diffuse) / (luma(albedo) + BLACK_ALBEDO);
    // Metal and glass get a pale color, so that glazes paint all of their contrast, which is raised.
    float brightness = max_component(albedo);
    vec3 metal = (albedo + NEUTRAL_BIAS) * (max(METAL_ALBEDO, brightness) / (brightness + NEUTRAL_BIAS));
    float metal_light = specular / luma(metal);
    albedo = lerp(albedo, metal, non_diffuse);
    return lerp(light, metal_light * clamp(sqrt(metal_light * (1.0 / METAL_MID_LIGHT)), 0.5, 1.2), non_diffuse);
}

// 0 to 1. A colored lamp keeps its color.
float compute_glint(vec3 albedo, float specular, float non_diffuse) {
    const float HALF_GLINT_SPECULAR = 0.35;
    const vec2 COLORED_RATIO = vec2(0.8, 0.5);
    float colorfulness = linearstep_range(COLORED_RATIO, min_component(albedo) / (max_component(albedo) + 1e-6));
    return (1.0 - non_diffuse * colorfulness) * specular / (specular + HALF_GLINT_SPECULAR * (1.0 + 2.2 * non_diffuse));
}

void main() {
    vec2 box_start =
        (IS_ALIGNED ? (vec2(TEXEL) + 0.5) * round(PIXELS_PER_TEXEL) : UV * vec2(GBuffer.size)) - 0.5 * BOX_SIZE;
    box_start = clamp(box_start, vec2(0), vec2(GBuffer.size) - BOX_SIZE);
    ivec2 first_quad = COVERS_ENTIRE_QUADS ? TEXEL * QUADS_PER_SIDE : round_to_int(floor(0.5 * box_start));
    vec3 albedo_sqrt = vec3(0), beauty = vec3(0), normal = vec3(0);
    vec2 shading_sqrt = vec2(0);
    float inverse_depth = 0.0, non_diffuse = 0.0, coverage = 0.0, line_contrast = 0.0;
    for (int i = 0; i < QUADS_PER_SIDE * QUADS_PER_SIDE; i++) {
        ivec2 quad = first_quad + ivec2(i % QUADS_PER_SIDE, i / QUADS_PER_SIDE);
        Quad weight = COVERS_ENTIRE_QUADS ? Quad(1.0 / (BOX_SIZE * BOX_SIZE))
                                          : compute_box_weights(2.0 * float(quad.x), box_start.x).xyxy *
                                                compute_box_weights(2.0 * float(quad.y), box_start.y).xxyy;
        ivec4 albedo_words = load_clamped(GBuffer.albedo, quad);
        ColorQuad beauties = load_beauty(quad), normals = decode_normals(load_clamped(GBuffer.normal, quad));
        Quad coverages = load_clamped(GBuffer.coverage, quad);
        albedo_sqrt += weight * decode_albedo_sqrt(albedo_words);
        Shading noisy = split_shading(albedo_words, load_light(quad), beauties, coverages);
        Shading shading = load_denoised_shading(quad, noisy, normals);
        shading_sqrt += weight * mat2x4(shading.light_sqrt, shading.specular_sqrt);
        beauty += weight * beauties;
        normal += weight * normals;
        inverse_depth += dot(weight, load_clamped(GBuffer.inverse_depth, quad));
        coverage += dot(weight, coverages);
        non_diffuse += dot(weight, decode_non_diffuse_fraction(albedo_words));
        line_contrast += dot(weight, load_thin_lines(quad));
    }
    vec3 albedo = albedo_sqrt * albedo_sqrt;
    const float HIGH_KEY_GAIN = 1.2; // the key light of a high-key shot stays bare paper
    float stretched_sqrt = stretch_high_key_light(Quad(shading_sqrt.x), Quad(luma(albedo))).x;
    float light = square(min(HIGH_KEY_GAIN * stretched_sqrt, shading_sqrt.x)), specular = square(shading_sqrt.y);
#if Brush.adapt
    float gain = compute_exposure_gain();
    light *= gain;
    specular *= gain;
    beauty *= gain;
#endif

    light = compute_total_light(albedo, light, specular, non_diffuse);
    float background = 1.0 - coverage, glint = compute_glint(albedo, specular, non_diffuse);

    // A wire barely changes the background's color; [accents] draws it.
    const vec2 MOSTLY_BACKGROUND = vec2(0.2, 0.6);
    const float BLACK_RADIANCE = 0.001;
    vec3 color = lerp(albedo * (0.98 / WHITE_ALBEDO) + BLACK_ALBEDO,
                      compute_drawn_background(beauty / max(background, 0.5)) + BLACK_RADIANCE,
                      linearstep_range(MOSTLY_BACKGROUND, background));
    store_channels(scene_color, SceneColor(log2(min(color, 1.0)) * -ABSORBANCE_PER_STOP, background - glint));

    const vec2 GEOMETRY_BACKGROUND = vec2(0.7, 0.4);
    const float MIN_LIGHT = 0.004, MAX_LIGHT = 5.0;
    // No glaze covers the background, but its light spreads over silhouettes. At night it must not lighten them.
    const float BACKGROUND_LIGHT_GAIN = 2.0;
    float background_light = min(BACKGROUND_LIGHT_GAIN * max_component(color), 1.0);
    light = lerp(background_light, light, linearstep_range(GEOMETRY_BACKGROUND, background));
    float stops = log2(min(light, MAX_LIGHT) + MIN_LIGHT);
    // The offset gives a contour to the edge between a diffuse and a non-diffuse surface.
    vec2 guide_normal = normal.xz - 0.275 * normal.y + vec2(non_diffuse, -non_diffuse);
    store_channels(scene_guide, encode_guide(Guide(guide_normal, inverse_depth, stops)));
    store_channels(scene_lines, SceneLines(line_contrast));
}
