// The first wash: the local color, thinner and warmer in the light, paler in the distance, and deep in dim light.
#pragma layer wash wet "The local color, simplified, and diluted in the light"
#pragma param density number 0.85 range=0..4 "Amount of pigment"
#pragma param dilution number 0.33 range=0..0.9 "How much thinner the wash is in the light"
#pragma param warm color "#f6d68e" "Pigment that is added in bright light of about its hue"
#pragma param black color "#727898" "Pigment that tints the darkest colors"
#pragma param turbulence number 1 range=0..3 "Variation of the density, in pools and strokes"
#pragma param rim number 1 range=0..4 "Edge darkening, as a multiple of water.rim"
#pragma param projection enum brush choices=brush,surface,screen,uv \
    "What its brush marks are attached to; brush uses brush.projection"

#include "paint/shadow_color.glsl"
#if Layer.projection != brush
#include "paint/layer_marks.glsl"
#endif

// Noise adds a warm or a cool pigment, as far as it does not oppose the local hue. Warm light adds the former.
vec3 compute_hue_variation(WashMarks marks, float warmth) {
    const vec3 WARM = precompute(absorbance(Layer.warm)), COOL = precompute(absorbance(Air.color));
    const vec2 OPPOSITION = vec2(-0.12, -0.01);
    vec3 local_tint = extract_tint(mean(scene.chroma));
    float colorfulness = compute_colorfulness(), warm_light = warmth * compute_light_agreement(WARM);
    float variation = Pigments.variation * (1.0 - 0.6 * scene.curvature) *
                      (0.05 + 0.04 * scene.uniformity + 0.06 * (colorfulness + paper.dissolve));
    float warm = variation * smoothstep(-0.4, 1.2, -marks.hue_noise.x) * (0.4 + warm_light) +
                 warm_light * (0.1 * scene.uniformity + 0.12 * colorfulness) +
                 0.25 * warmth * scene.foliage * colorfulness;
    float cool = variation * smoothstep(-0.2, 1.2, marks.hue_noise.x);
    return warm * linearstep_range(OPPOSITION, dot(local_tint, WARM)) * WARM +
           cool * linearstep_range(OPPOSITION, dot(local_tint, COOL)) * COOL;
}

// 1 on the brightest parts of an object, which get only one coat. So do all lit leaves.
Quad compute_single_coat_mask(WashMarks marks) {
    const float THRESHOLD_STOPS = 0.12, FOLIAGE_STOPS = 0.42, SMALL_FORM_STOPS = 0.2;
    float threshold = THRESHOLD_STOPS - max(FOLIAGE_STOPS * scene.foliage, SMALL_FORM_STOPS * scene.tight_curvature);
    float softness = 0.02 + scene.light_gradient + scene.min_edge_width + 0.2 * scene.wet_edge_width +
                     0.3 * paper.dissolve * (1.0 - scene.foliage);
    Quad displacement = (1.0 - scene.foliage) * (0.25 * marks.edge_noise - 0.15 * marks.pools);
    return soft_threshold(scene.light + displacement - threshold, softness);
}

// The fraction of the local pigment that remains in the light.
Quad compute_dilution_factor(WashMarks marks, Quad lit) {
    const vec2 SHALLOW_POOL = vec2(0.5, -1.3), PALE_ABSORBANCE = vec2(1.1, 0.3), DARK = vec2(0.2, 0.7);
    const float SECOND_COAT_FRACTION = 0.27;
    // Large, pale areas are nearly bare in places.
    float paleness = linearstep_range(PALE_ABSORBANCE, max_component(scene.center_absorbance));
    float thinning = smoothstep_range(SHALLOW_POOL, marks.pools + 0.3 - 1.5 * Layer.dilution) *
                     (0.1 + 0.5 * scene.uniformity * paleness * (1.0 - 0.7 * scene.curvature)) *
                     (1.0 - 0.6 * scene.haze) * min(Layer.turbulence, 1.0);
    // A dark color stays dark in the light, and a pale rounded form must not vanish.
    float darkness = (1.0 - scene.foliage) * linearstep_range(DARK, 0.5 * mean(scene.darkness + scene.gray));
    float weight = 1.0 - 0.7 * max(darkness, scene.curvature * compute_colorfulness());
    float second_coat = max(weight, 0.7 * scene.curvature) * min(4.0 * Layer.dilution, 1.0) *
                        (SECOND_COAT_FRACTION + 0.3 * scene.foliage);
    return (1.0 - lit * (weight * (1.0 - (1.0 - thinning) * (1.0 - 0.95 * Layer.dilution)))) *
           (1.0 - second_coat * compute_single_coat_mask(marks));
}

// A color is yellower in the light; a gray is not.
ColorQuad compute_chroma_pigment(Quad dilution, float warmth) {
    const float CHROMA_GAIN = 0.64;
    const vec3 YELLOW_SHIFT = vec3(-0.2, 0, 0.7);
    vec3 gain = 1.0 + warmth * Layer.dilution * (1.0 + 1.5 * scene.foliage) * YELLOW_SHIFT;
    return multiply(multiply(dilution, CHROMA_GAIN * (1.0 - 0.6 * scene.haze) * gain), scene.chroma);
}

// One curve gives the darkness of every color: little for pale ones, which stay luminous, and nearly all of it for
// darks. Light below the glazes' range continues the curve. Gray supplies what `chroma_pigment` does not.
Quad compute_gray_density(Quad dilution, ColorQuad chroma_pigment) {
    const vec2 COLOR_GAINS = vec2(0.44, 0.34), DIM_GAINS = vec2(0.26, 0.08); // linear and quadratic
    const float DIM_STOPS = -3.0;
    Quad dim_stops = max(DIM_STOPS - scene.light, 0.0);
    Quad darkness = scene.darkness * (COLOR_GAINS.x * dilution + COLOR_GAINS.y * scene.darkness) +
                    dim_stops * (DIM_GAINS.x + DIM_GAINS.y * dim_stops);
    return max((1.0 - 0.9 * scene.haze) * darkness - scene.chroma_darkness * luma(chroma_pigment), 0.0);
}

// The gray is mixed from pigments, whose proportions vary with noise.
vec3 mix_gray_pigment(WashMarks marks, float density) {
    const vec3 BLACK = precompute(absorbance(Layer.black));
    const mat2x3 HUE_AXES = mat2x3(0.12, -0.02, -0.2, 0.08, -0.04, 0); // warm to cool, and rose to green
    float colorfulness = compute_colorfulness();
    float black_weight = (0.22 + 0.4 * compute_daylight_weight() * saturate(mean(scene.gray) - 0.5)) *
                         (1.0 - colorfulness);
    float variation = Pigments.variation * (1.0 - 0.5 * max(scene.curvature, colorfulness)) / (1.0 + 1.8 * density);
    return 1.0 + black_weight * extract_tint(BLACK) + HUE_AXES * (variation * marks.hue_noise);
}

void draw(inout Composite composite) {
#if Layer.projection == brush
    WashMarks marks = shared_marks;
#else
    WashMarks marks = sample_layer_marks(Target.layer_marks);
#endif
    // Exports this layer's `only` and `except`, without its opacity.
    composite.wash_mask = max(composite.has_wash ? composite.wash_mask : Quad(0),
                              Layer.opacity > 0.0 ? composite.opacity / max(Layer.opacity, 1e-6) : Quad(1));
    composite.has_wash = true;

    const vec2 LIT_STOPS = vec2(-2.6, -0.3), BLACK_GRAY = vec2(1, 1.4), NOT_DARK_GRAY = vec2(0.8, 0.35);
    Quad lit = linearstep_range(LIT_STOPS, scene.light), dilution = compute_dilution_factor(marks, lit);
    // Yellow would turn a dark color olive, and a face sallow.
    float warmth = linearstep_range(NOT_DARK_GRAY, mean(scene.gray)) * (1.0 - 0.9 * scene.curvature);
    warmth = mean(lit) * max(warmth, scene.foliage);
    ColorQuad pigment = compute_chroma_pigment(dilution, warmth);
    Quad gray = compute_gray_density(dilution, pigment);
    vec3 haze = 0.22 * scene.haze * precompute(absorbance(Air.color));
    pigment += multiply(gray, mix_gray_pigment(marks, mean(gray))) +
               to_color_quad(compute_hue_variation(marks, warmth) + haze);
    // Small shapes get less, since rims and lines darken them.
    float density = Layer.density * (0.86 + 0.14 * max(scene.uniformity, scene.foliage));
    Quad coverage = compute_border_mask(0.0, 0.0) * (1.0 - scene.background) *
                    compute_wash_density(marks, density, Layer.turbulence);
    add_pigment(composite, coverage, pigment, Layer.rim);

    // A small black shape shows its form and the brush marks only through the transparency with which it dries.
    float pool_variation = 0.3 * (marks.water_noise + marks.jitter.x) + 0.1 * mean(marks.dabs) - 0.5 * mean(lit);
    composite.pool_depth = saturate(composite.pool_depth + linearstep_range(BLACK_GRAY, mean(scene.gray)) *
                                                               (1.0 - scene.uniformity) * pool_variation);
}
