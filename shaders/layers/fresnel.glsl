// Thresholds the viewing angle into a rim light, whose border is like that of [shadow], and lifts specular highlights.
#pragma layer fresnel wet "A hard-edged rim light, and highlights, on shiny surfaces"
#pragma param color color "#d6e8fa" "Pigment of the rim light"
#pragma param lift number 0.85 range=0..1 "Fraction of the paint below the rim light that is removed"
#pragma param threshold number 0.55 range=0..1 "Value of 1 - N.V above which the rim light is painted"
#pragma param softness number 0.1 range=0.01..1 "Width of the pooled band inside the border"
#pragma param rim number 0.8 range=0..4 "Amount of pigment that pools along the border"
#pragma param distortion number 0.1 range=0..1 "How far noise displaces the border"
#pragma param matte number 0 range=0..1 \
    "Strength on curved surfaces other than metal and glass; ignored if \`only\` is set"
#pragma param floors number 1 range=0..1 "Strength on surfaces that face up, which are mostly seen at a grazing angle"
#pragma param glints number 1 range=0..4 "How readily a specular highlight is left white"

#include "api/facing.glsl"
#include "flat/border.glsl"
#include "flat/encoding.glsl"

Quad load_non_diffuse_fraction(ivec2 quad) { return decode_non_diffuse_fraction(load(GBuffer.albedo, quad)); }

// A matte plane has no rim: it would be mottled wherever its angle is near the threshold.
float get_matte_strength() { return Layer.matte * (1.0 - flat_inputs.planarity); }

#if Layer.glints
Quad load_specular(ivec2 quad) {
    return extract_bits(load_channels(Target.flat_lighting, quad).words, 8 * SPECULAR_BYTE, 8) *
           (MAX_FLAT_SPECULAR / 255.0);
}

// 1 where a highlight is left white. `base` is the absorbance below.
Quad compute_glint(Quad grazing, ColorQuad base) {
    const vec2 GRAZING_RANGE = vec2(0.45, 0.7);   // everything reflects at a grazing angle
    const vec2 COLORED_CHROMA = vec2(0.1, 0.3);   // a lamp or a metal keeps some of its color
    const float THRESHOLD = 0.2, SOFTNESS = 0.03, PAPER_WEIGHT = 0.015, LAMP_COLOR_FRACTION = 0.4;
    Quad specular = resample_with(load_specular) * linearstep(GRAZING_RANGE.y, GRAZING_RANGE.x, min_component(grazing));
    Quad glint =
        soft_threshold(Layer.glints * specular - THRESHOLD + PAPER_WEIGHT * flat_inputs.paper_height, SOFTNESS);
    return glint * (1.0 - LAMP_COLOR_FRACTION * resample_with(load_non_diffuse_fraction) *
                              linearstep(COLORED_CHROMA.x, COLORED_CHROMA.y,
                                         max_component(base) - min_component(base)));
}
#else
Quad compute_glint(Quad grazing, ColorQuad base) { return Quad(0); }
#endif

void draw(inout Composite composite) {
    const vec2 FLOOR_NORMAL_Z = vec2(0.6, 0.8);
    const float BORDER_SOFTNESS = 0.005, GLINT_LIFT = 0.92;
#if Layer.only
    Quad mask = resample(GBuffer.coverage);
#else
    Quad mask = resample(GBuffer.coverage) *
                lerp(Quad(get_matte_strength()), Quad(1), resample_with(load_non_diffuse_fraction));
#endif
    Quad grazing = compute_grazing(resample_normals());
    mask *= lerp(1.0, Layer.floors, linearstep(FLOOR_NORMAL_Z.x, FLOOR_NORMAL_Z.y, resample_normals()[2]));
    Quad inset = grazing - Layer.threshold + Layer.distortion * get_border_distortion();
    Quad density = mask * compute_border_coverage(inset, BORDER_SOFTNESS);
    Quad glint = compute_glint(grazing, composite.pigment);
    remove_pigment(composite, max(Layer.lift * density, GLINT_LIFT * glint));
    density *= 1.0 + Layer.rim * compute_border_pooling(inset, Layer.softness);
    add_pigment(composite, density, to_color_quad(precompute(absorbance(Layer.color))), BORDER_RIM_GAIN * Layer.rim);
}
