// The background as one graded wash in its own colors. In a sky, what is nearly white is reserved as clouds.
#pragma layer sky wet "A graded wash for the background, with paper for clouds; without it the background is bare"
#pragma param density number 0.8 range=0..4 "Amount of pigment"
#pragma param color color "#86b4e2" "Pigment that tints a sky, or replaces its colors"
#pragma param recolor number 0 range=0..1 "How far that pigment replaces the rendered color"
#pragma param blush color "#f0a0b0" "Pigment that noise mixes into the wash"
#pragma param clouds color "#f6d68e" "Faint tint of the clouds"
#pragma param turbulence number 1 range=0..3 "Variation of the density, in pools and strokes"
#pragma param rim number 1 range=0..4 "Edge darkening, as a multiple of water.rim"
#pragma param projection enum brush choices=brush,surface,screen,uv \
    "What its brush marks are attached to; brush uses brush.projection"

#include "paint/dilution.glsl"
#include "paint/inputs.glsl"
#if Layer.projection != brush
#include "paint/layer_marks.glsl"
#endif

// `rendered` is an absorbance. Its gray follows a curve that keeps a day sky luminous, and a night sky dark.
vec3 mix_sky_pigment(WashMarks marks, vec3 rendered) {
    const vec3 SKY = precompute(absorbance(Layer.color)), BLUSH = precompute(absorbance(Layer.blush));
    const float DAY_GAIN = 0.2, NIGHT_GAIN = 1.3, NIGHT_ONSET = 0.7, BACKDROP_GAIN = 0.45;
    const vec2 BLUSH_NOISE = vec2(-1, 3);
    const vec3 COOL_SHIFT = vec3(0.05, 0, -0.05);
    float gray = min_component(rendered), night = max(gray - NIGHT_ONSET, 0.0);
    vec3 chroma = rendered - gray;
    float colorfulness = min(max_component(chroma), 1.0);
    float density = DAY_GAIN * gray + NIGHT_GAIN * night * min(night, 1.5) + 0.12 * colorfulness +
                    BACKDROP_GAIN * scene.backdrop * min(gray, 0.3);
    float saturation = 0.55 + 0.35 * scene.backdrop + 0.2 * colorfulness + 0.9 * min(night, 1.2);
    float blush = 0.25 * colorfulness * Pigments.variation * smoothstep_range(BLUSH_NOISE, marks.hue_noise.x);
    vec3 pigment = density + saturation * chroma + 0.08 * (1.0 - scene.backdrop) * SKY + blush * BLUSH;
    pigment *= 1.0 + COOL_SHIFT * (scene.backdrop * Pigments.variation * marks.hue_noise.x / (1.0 + 4.0 * night));
#if Layer.recolor
    float recolored_density = min(max_component(rendered) + 0.3, 1.0);
    pigment = lerp(pigment, recolored_density * dilute_pigment(SKY, Layer.density * recolored_density), Layer.recolor);
#endif
    return pigment;
}

void draw(inout Composite composite) {
#if Layer.projection == brush
    WashMarks marks = shared_marks;
#else
    WashMarks marks = sample_layer_marks(Target.layer_marks);
#endif
    // The mean over the quad's background pixels; at a silhouette, the color beside it.
    vec3 rendered = lerp(scene.background * scene.dry_absorbance * (1.0 / (sum_components(scene.background) + 1e-4)),
                         scene.silhouette_absorbance, scene.silhouette);
    vec3 pigment = mix_sky_pigment(marks, rendered);

    const float MAX_CLOUD_ABSORBANCE = 0.2;
    const vec2 SOFT_EDGE_WATER = vec2(-0.9, 0.4), CLOUD_TINT_NOISE = vec2(-1, 1);
    Quad absorbance = lerp(max_component(scene.dry_absorbance), Quad(max_component(rendered)), scene.silhouette);
    absorbance += 0.03 * marks.strokes + 0.009 * paper.dry_grain + 0.035 * marks.pools;
    float cloud_softness = 0.008 + 0.16 * smoothstep_range(SOFT_EDGE_WATER, marks.water_noise + Water.wetness);
    Quad clear_sky = max(hermite(soft_threshold(absorbance - MAX_CLOUD_ABSORBANCE, cloud_softness)), scene.backdrop);
    vec3 cloud_tint =
        0.08 * smoothstep_range(CLOUD_TINT_NOISE, marks.hue_noise.y) * precompute(absorbance(Layer.clouds));
    Quad coverage = compute_border_mask(0.0, 0.0) * scene.background *
                    compute_wash_density(marks, Layer.density, 0.85 * Layer.turbulence);
    add_pigment(composite, coverage, multiply(clear_sky, pigment - cloud_tint) + to_color_quad(cloud_tint), Layer.rim);
}
