// Mixes the pigment of a shadow glaze. It shifts the hue of the local color, but does not replace it.
#include "paint/inputs.glsl"

// 1 in a shot under a sky, by day.
float compute_daylight_weight() {
    const vec2 DAYLIGHT_EXPOSURE = vec2(1.5, 0.3);
    return get_sky_weight() * linearstep_range(DAYLIGHT_EXPOSURE, Camera.exposure);
}

// From 0 to 1: how far the light has the hue of `pigment`, as the light of a blue sky has that of a cool glaze. Dim
// light shows no color.
float compute_light_agreement(vec3 pigment) {
    const vec2 LIGHT_TINT = vec2(0.02, 0.13), VISIBLE_STOPS = vec2(-5, -3);
    vec3 tint = extract_tint(pigment);
    return linearstep_range(LIGHT_TINT, dot(scene.light_tint, tint) * inversesqrt(square(tint) + 1e-4)) *
           linearstep_range(VISIBLE_STOPS, mean(scene.light));
}

// 0 on gray and on pale colors, and 1 on a color that has a hue to preserve.
float compute_colorfulness() {
    const vec2 CHROMA = vec2(0.35, 1.0);
    return linearstep_range(CHROMA, max_component(mean(scene.chroma)) * (1.0 + 2.0 * scene.curvature));
}

// How far a shadow takes the hue of `pigment`; up to 1.4. It does so in light of that hue, beside the light, and on a
// strong color. By day it does so on all but a pale gray. A rounded form, such as a face, keeps its own hue.
float compute_tint_weight(vec3 pigment) {
    const vec2 VISIBLE_STOPS = vec2(-4.5, -2.8), NOT_BLACK_STOPS = vec2(-7.5, -5.5);
    const vec2 NOT_GRAY = vec2(0.2, 0.36), DARK_SHADE = vec2(1.1, 1.6);
    float stops = mean(scene.light);
    float from_light = compute_light_agreement(pigment) * (0.6 + 0.3 * scene.light_variation);
    float from_contrast = max(0.7 * scene.light_variation, compute_colorfulness()) *
                          linearstep_range(VISIBLE_STOPS, stops);
    float from_sky = compute_daylight_weight() * linearstep_range(NOT_BLACK_STOPS, stops) *
                     max(1.4 * linearstep_range(NOT_GRAY, max_component(mean(scene.chroma))),
                         0.55 * linearstep_range(DARK_SHADE, scene.total_darkness));
    return max(from_light, max(from_contrast, from_sky)) * (1.0 - 0.7 * scene.curvature * (1.0 - scene.non_diffuse));
}

// The pigments are absorbances: `primary` for surfaces that face the sky, `secondary` for noise to mix into it, and
// `bounce` for surfaces that face the ground. `tint_weight` is the fraction of their chroma that is kept.
vec3 mix_shadow_pigment(WashMarks marks, vec3 primary, vec3 secondary, vec3 bounce, float tint_weight) {
    const vec2 BOUNCE_LIGHT_STOPS = vec2(-3.5, -1.5), NOT_WHITE = vec2(0.05, 0.3), PALE_DARKNESS = vec2(0.55, 0.3);
    vec2 hue_shift = Pigments.variation * marks.hue_noise;
    float bounce_weight = linearstep(0.3, 1.9, 0.1 - 0.75 * hue_shift.x - 1.6 * scene.facing_up) * (1.0 - scene.haze) *
                          linearstep_range(BOUNCE_LIGHT_STOPS, mean(scene.light));
    float primary_weight = smoothstep(-1.2, 0.6, hue_shift.y + 0.7 * scene.facing_up - 2.5 * bounce_weight);
    vec3 mixture = lerp(secondary, primary, primary_weight);
    mixture = lerp(mixture, 0.8 * bounce, 0.85 * smoothstep(0.3, 1.0, bounce_weight));

    // The part of the tint that opposes the local hue would make it muddy. The rest turns the hue toward the pigment's.
    vec3 tint = tint_weight * extract_tint(mixture), local_tint = extract_tint(mean(scene.chroma));
    tint -= (0.55 + 0.45 * scene.curvature) * compute_colorfulness() * project_opposed(tint, local_tint);

    // White needs less pigment, and a pale object stays paler than what is behind it.
    float darkness = mean(scene.darkness);
    float foreground = max(scene.foreground, scene.curvature * compute_colorfulness());
    float density = (0.76 + 0.18 * compute_daylight_weight() + 0.26 * smoothstep_range(NOT_WHITE, darkness)) *
                    (1.0 - 0.3 * foreground * linearstep_range(PALE_DARKNESS, darkness));
    return (luma(mixture) + tint - luma(tint)) * (density / (1.0 + 0.6 * luma(mean(scene.chroma))));
}
