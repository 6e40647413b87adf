// Thresholds the light into one flat shadow color, with extra pigment just inside the border.
#pragma layer shadow wet "One flat shadow color, which pools along its border"
#pragma param color color "#a6a4cc" "Multiplies everything in shadow"
#pragma param threshold number -1 range=-12..8 unit=stops \
    "Light level below which a surface is in shadow; 0 is full sun"
#pragma param softness number 0.5 range=0.01..4 unit=stops "Width of the pooled band inside the border"
#pragma param bleed number 0 range=0..4 unit=stops "How much the border blurs where the paper is damp"
#pragma param local number 0 range=0..2 "How much of the paint below is mixed in, which keeps saturated colors clean"
#pragma param rim number 0.5 range=0..4 "Amount of pigment that pools along the border"
#pragma param distortion number 0.15 range=0..2 unit=stops "How far noise, or the normal map, displaces the border"
#pragma param normal_map images "" "A normal map that displaces the border instead of the noise"
#pragma param normal_size number 300 range=8..8000 unit=px vary=stepped "Width of one tile of the normal map"
#pragma param miss number 1.5 range=0..8 unit=px "Random offset of the edges"
#pragma param turbulence number 1 range=0..3 "Low-frequency variation of the pigment density"
#pragma param adapt number 0 range=0..1 vary=time "How much the threshold adapts to a very dim or very bright shot"
#pragma param deepen number 0 range=0..4 "Extra density for each stop that the light is below the threshold"

#include "analysis/background.glsl"
#include "flat/border.glsl"
#include "flat/encoding.glsl"
#include "flat/pixel_window.glsl"

#if Layer.normal_map
#include "surface/chart.glsl"

// How far the map's normals tilt toward the top left.
Quad compute_distortion() {
    const float GAIN = 6.0, CHART_SOFTNESS = 0.2;
    const float MIP_LEVEL = compute_fixed_mip_level(Layer.normal_size, Layer.normal_map);
    Anchor anchor = load_surface_frame(POSITION).anchor;
    ChartBlend blend = begin_chart_blend(0.5 * flat_inputs.wetness_noise, CHART_SOFTNESS);
    Quad tilt = Quad(0);
    do {
        Chart chart = get_next_chart(blend, anchor, ChartOptions(Layer.normal_size, 0.0, vec3(0), 90.0, false, false));
        chart = scale_chart(chart, get_aspect_scale(Layer.normal_map));
        for (int i = 0; i < 4; i++) {
            vec2 normal = textureLod(Layer.normal_map, vec3(get_chart_pixel(chart, i), 0), MIP_LEVEL).rg;
            tilt[i] += GAIN * chart.weight * (normal.y - normal.x);
        }
    } while (has_next_chart(blend));
    return tilt;
}
#else
Quad compute_distortion() { return get_border_distortion(); }
#endif

// 0 to 1.
float get_hue_protection() {
    const float FULL_LOCAL = 0.2;
    return saturate(Layer.local / FULL_LOCAL);
}

// The part of the shadow color that is not gray. Shadows take it from the sky, so with `local` it is weaker indoors.
vec3 get_shadow_tint() {
    const float INDOOR_REDUCTION = 0.45;
    const vec3 SHADOW = precompute(absorbance(Layer.color));
    return (SHADOW - mean_absorbance(SHADOW)) *
           (1.0 - INDOOR_REDUCTION * get_hue_protection() * (1.0 - get_sky_weight()));
}

// The shadow's absorbance over the absorbance `base`. With `local`, the mixture stays near the hue of `base`.
ColorQuad compute_shadow_absorbance(ColorQuad base) {
    const float NEUTRAL_CHROMA = 0.05, VIVID_CHROMA = 0.15, BASE_GRAY_FRACTION = 0.3;
    vec3 hue = mean(base) - mean_absorbance(mean(base)), tint = get_shadow_tint();
    float squared_chroma = square(hue) + 1e-6;
    // Where the tint would cancel the base color, it only turns its hue; and that of a pale color very little.
    vec3 turning = (tint - hue * min(dot(tint, hue), 0.0) / squared_chroma) * squared_chroma /
                   (squared_chroma + square(VIVID_CHROMA));
    tint = lerp(tint, turning,
                get_hue_protection() * squared_chroma / (squared_chroma + square(NEUTRAL_CHROMA)));
    // The shadow is weaker over a saturated color, which darkens itself.
    float gray =
        mean_absorbance(precompute(absorbance(Layer.color))) / (1.0 + 3.0 * Layer.local * sqrt(squared_chroma));
    return to_color_quad(gray + tint) +
           (base - to_color_quad((1.0 - BASE_GRAY_FRACTION) * min_component(base))) * Layer.local;
}

// A single threshold tolerates less exposure error than a series of glazes, so it adapts further.
float compute_key_stops() {
    const float EXTRA_ADAPTATION = 0.3, MIN_EXTRA_STOPS = -0.35;
    return -Camera.exposure - max(EXTRA_ADAPTATION * Camera.exposure, MIN_EXTRA_STOPS);
}

void draw(inout Composite composite) {
    WindowOrigin origin = locate_window(Layer.miss);
    PixelWindow lighting = load_pixel_window(Target.flat_lighting, origin);
    Quad smooth_stops = flat_inputs.smooth_stops;
    Quad detail = decode_stops(sample_window_byte(lighting, origin, LIGHT_BYTE)) - smooth_stops;
    Quad smooth_inset =
        Layer.threshold + Layer.adapt * compute_key_stops() - smooth_stops - Layer.distortion * compute_distortion();
    // Coring: detail of low contrast is render noise, or too slight to paint.
    Quad inset = smooth_inset - detail * saturate(1.8 * abs(detail) - 0.1 - 1.2 * flat_inputs.noise_sigma);

    const float MIN_SOFTNESS = 0.05, DETAIL_SOFTNESS = 0.3;
    const vec2 WETNESS_RANGE = vec2(-0.8, 1.0), GRADIENT_TO_NOISE = vec2(0.03, 0.12);
    float softness = MIN_SOFTNESS + DETAIL_SOFTNESS * min(abs(mean(detail)), 1.0) +
                     Layer.bleed * smoothstep(WETNESS_RANGE.x, WETNESS_RANGE.y, flat_inputs.wetness_noise);
    float gradient = flat_inputs.light_gradient;
    // Nearly uniform light at the threshold would be mottled by the distortion, so it bleeds like damp paper.
    const vec2 UNIFORM_GRADIENT = vec2(0.05, 0.015); // in stops per cell
    softness += Layer.bleed * linearstep(UNIFORM_GRADIENT.x, UNIFORM_GRADIENT.y, gradient);
    // In noisy light a hard border would flicker, most of all where the gradient is low.
    softness += flat_inputs.noise_sigma *
                (0.5 + linearstep(GRADIENT_TO_NOISE.y, GRADIENT_TO_NOISE.x,
                                  gradient / (flat_inputs.noise_sigma + 0.4)));

    // Small specks of shadow in a lit area are paler.
    const vec2 SPECK_INSET = vec2(-1.1, -0.5);
    const float SPECK_DENSITY = 0.3, TURBULENCE_CONTRAST = 0.2, HAZE_FADE = 0.5;
    Quad density = compute_border_coverage(inset, softness) * sample_window_byte(lighting, origin, COVERAGE_BYTE);
    density *= 1.0 + Layer.rim * compute_border_pooling(min(smooth_inset, inset), Layer.softness);
    density *= SPECK_DENSITY + (1.0 - SPECK_DENSITY) * linearstep(SPECK_INSET.x, SPECK_INSET.y, smooth_inset);
    density *= exp_approx(TURBULENCE_CONTRAST * Layer.turbulence * flat_inputs.wetness_noise) *
               (1.0 - HAZE_FADE * flat_inputs.haze);
    ColorQuad absorbance = compute_shadow_absorbance(composite.pigment);
#if Layer.deepen
    // It adds the shadow color alone, since more of the base color would turn garish.
    const float MAX_DEFICIT = 5.0, DEEP_TINT = 0.3; // the deficit is in stops
    absorbance += multiply(Layer.deepen * clamp(inset, 0.0, MAX_DEFICIT),
                           mean_absorbance(precompute(absorbance(Layer.color))) + DEEP_TINT * get_shadow_tint());
#endif
    add_pigment(composite, density, absorbance, BORDER_RIM_GAIN * Layer.rim);
}
