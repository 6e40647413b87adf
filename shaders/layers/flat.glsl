// The albedo as washes of uniform strength. A sky is a wash too, with bare paper for its clouds.
#pragma layer flat wet "The albedo as flat washes, which preserve every shape"
#pragma param density number 0.6 range=0..2 "Pigment density; 1 reproduces the albedo"
#pragma param black number 0.6 range=0..1 \
    "Fraction of a color's gray component that is painted; lower is cleaner and paler"
#pragma param dilution number 0.3 range=0..1 "Reduces the density on surfaces that face up"
#pragma param simplify number 1 range=0..4 "Contrast up to which a texture merges into its wash"
#pragma param turbulence number 1 range=0..3 "Low-frequency variation of the pigment density"
#pragma param miss number 1.5 range=0..8 unit=px "Random offset of the edges"
#pragma param sparkle number 0.5 range=0..1 "Amount of bare specks, where the brush skips over the paper's grain"
#pragma param sky number 0.6 range=0..2 "Pigment density of the background; 0 leaves it bare"

#include "analysis/background.glsl"
#include "flat/encoding.glsl"
#include "flat/pixel_window.glsl"

// Joint bilateral upsampling, which avoids halos: of the four nearest cells, those of a similar albedo count.
FlatSmoothColor upsample_smooth_color(vec3 albedo_sqrt) {
    const float SQUARED_TOLERANCE = 0.015;
    vec2 t = fract(uv_to_texel_position(Target.flat_smooth_color, UV));
    vec4 weights = vec4(1.0 - t.x, t.x, 1.0 - t.x, t.x) * vec4(1.0 - t.y, 1.0 - t.y, t.y, t.y);
    vec4 sum = vec4(0);
    for (int i = 0; i < 4; i++) {
        vec4 cell = load_bilinear_corner(Target.flat_smooth_color, UV, i);
        weights[i] /= square(SQUARED_TOLERANCE + square(unpack_flat_smooth_color(cell).albedo_sqrt - albedo_sqrt));
        sum += weights[i] * cell;
    }
    return unpack_flat_smooth_color(sum * (1.0 / sum_components(weights)));
}

float sum_elements(mat3 m) { return dot(m[0] + m[1] + m[2], vec3(1)); }

// A pixel's albedo is either a surface's or the background's. To antialias that edge, this regresses the albedo on the
// geometry mask, and extrapolates from the mask to `coverage`.
ColorQuad sample_albedo_sqrt(PixelWindow albedo, WindowOrigin origin, mat3 geometry_mask, Quad coverage) {
    float mask_mean = sum_elements(geometry_mask) * (1.0 / 9.0);
    Quad correction = (coverage - interpolate_pixel_window(geometry_mask, origin)) *
                      (1.0 / (9.0 * mask_mean * (1.0 - mask_mean) + 0.01));
    ColorQuad color;
    for (int i = 0; i < 3; i++) {
        mat3 pixels = extract_window_bytes(albedo, i);
        color[i] = interpolate_pixel_window(pixels, origin) +
                   correction * sum_elements(matrixCompMult(geometry_mask - mask_mean, pixels));
    }
    return color * (1.0 / 255.0);
}

#if Layer.simplify
// Removes low-contrast texture, except in a few patches, and at edges such as those of wires and leaves.
ColorQuad simplify_albedo(ColorQuad albedo_sqrt, Quad coverage) {
    const float BASE_SENSITIVITY = 7.0, PATCH_SENSITIVITY = 12.0, EDGE_SENSITIVITY = 200.0;
    const vec2 PATCH_NOISE = vec2(0.3, 1.3);
    const float THIN_GAIN = 0.6, MAX_THIN_CONTRAST = 0.25, FULL_COVERAGE = 0.9;
    FlatSmoothColor smoothed = upsample_smooth_color(mean(albedo_sqrt));
    ColorQuad detail = albedo_sqrt - to_color_quad(smoothed.albedo_sqrt);
    float sensitivity =
        (BASE_SENSITIVITY + PATCH_SENSITIVITY * smoothstep(PATCH_NOISE.x, PATCH_NOISE.y, flat_inputs.wetness_noise) +
         EDGE_SENSITIVITY * smoothed.edge) /
        (Layer.simplify * Layer.simplify);
    albedo_sqrt -= multiply(coverage * saturate(1.5 - dot_colors(detail, detail) * sensitivity), detail);
    // Restores the contrast of dark features that are thinner than a pixel.
    return albedo_sqrt +
           to_color_quad(THIN_GAIN * smoothed.edge * linearstep(FULL_COVERAGE, 1.0, min_component(coverage)) *
                         clamp(luma(detail), -MAX_THIN_CONTRAST, 0.0));
}
#endif

// A parabola that is close to -log(x), and lower in the darkest colors.
#define approximate_absorbance(x) ((1.0 - (x)) * ((1.0 - (x)) * 1.25 + 0.8))

// A color's absorbance is that of its lightest channel, plus that of its hue at full brightness.
struct SplitAbsorbance {
    Quad gray;
    ColorQuad hue;
};

SplitAbsorbance split_absorbance(ColorQuad albedo_sqrt) {
    const float BLACK_OFFSET = 0.03; // near black, the hue is noise
    Quad value = max_component(albedo_sqrt), scale = 1.0 / (value + BLACK_OFFSET);
    ColorQuad hue;
    for (int i = 0; i < 3; i++)
        hue[i] = approximate_absorbance((albedo_sqrt[i] + BLACK_OFFSET) * scale);
    return SplitAbsorbance(approximate_absorbance(value), hue);
}

// The absorbance of the light's hue.
vec3 compute_light_absorbance() {
    const float ABSORBANCE_PER_STOP = 0.15;
    vec3 stops = vec3(flat_inputs.light_tint.x, 0, flat_inputs.light_tint.y);
    return (max_component(stops) - stops) * (ABSORBANCE_PER_STOP * Pigments.light);
}

// Applies `black`, the light's color and the haze.
ColorQuad compute_absorbance(SplitAbsorbance color, Quad coverage) {
    const vec2 BLACK_GRAY = vec2(0.7, 1.4);
    const float DARK_CHROMA_GAIN = 0.7, NIGHT_SKY_CHROMA_GAIN = 1.8; // or a dark color would look ashen
    const float HAZE_DENSITY = 0.45, HAZE_BLEND = 0.55;
    Quad darkness = linearstep(BLACK_GRAY.x, BLACK_GRAY.y, color.gray);
    ColorQuad absorbance = multiply(1.0 + lerp(NIGHT_SKY_CHROMA_GAIN, DARK_CHROMA_GAIN, coverage) * darkness,
                                    color.hue) +
                           to_color_quad(color.gray * lerp(Quad(Layer.black), Quad(1), darkness)) +
                           multiply(coverage, compute_light_absorbance());
    return absorbance + (to_color_quad(HAZE_DENSITY * precompute(absorbance(Air.color))) - absorbance) *
                            (HAZE_BLEND * flat_inputs.haze);
}

// A sky is cloud where it is pale, and denser at night. A plain backdrop is uniform.
Quad compute_background_density(Quad gray, Quad max_absorbance, float wetness) {
    const float CLOUD_THRESHOLD = 0.2, CLOUD_DENSITY = 0.25, NIGHT_GAIN = 0.9;
    const vec2 NIGHT_GRAY = vec2(1.0, 1.7);
    Quad clearness = max_absorbance - CLOUD_THRESHOLD + 0.03 * flat_inputs.wetness_noise +
                     0.025 * flat_inputs.border_noise + 0.008 * flat_inputs.paper_height;
    Quad cloudiness = get_sky_weight() * (1.0 - soft_threshold(clearness, 0.01 + 0.12 * wetness));
    Quad clear_density =
        1.3 - 0.4 * min(max_absorbance, 1.5) + NIGHT_GAIN * linearstep(NIGHT_GRAY.x, NIGHT_GRAY.y, gray);
    return Layer.sky * lerp(clear_density, Quad(CLOUD_DENSITY), cloudiness);
}

Quad load_normal_z(ivec2 quad) { return decode_normals(load(GBuffer.normal, quad))[2]; }

void draw(inout Composite composite) {
    WindowOrigin origin = locate_window(Layer.miss);
    PixelWindow lighting = load_pixel_window(Target.flat_lighting, origin);
    Quad coverage = sample_window_byte(lighting, origin, COVERAGE_BYTE);
    ColorQuad albedo_sqrt = sample_albedo_sqrt(load_pixel_window(GBuffer.albedo, origin), origin,
                                               extract_window_bytes(lighting, GEOMETRY_BYTE), coverage);
#if Layer.simplify
    albedo_sqrt = simplify_albedo(albedo_sqrt, coverage);
#endif
    Quad background = 1.0 - coverage, blank = background * float(is_background_blank());
    Quad gain = (1.0 + background * (sqrt(get_background_gain()) - 1.0)) * (1.0 - blank);
    SplitAbsorbance color = split_absorbance(saturate_colors(multiply(gain, albedo_sqrt) + to_color_quad(blank)));
    Quad max_absorbance = color.gray + max_component(color.hue);
    ColorQuad absorbance = compute_absorbance(color, coverage);

    // A second coat ends in a ragged front, which is soft where the paper is wet.
    const vec2 WETNESS_RANGE = vec2(-0.2, 1.2), UPWARD_NORMAL_Z = vec2(0.5, 0.9);
    const float COAT_THRESHOLD = 0.2, COAT_CONTRAST = 0.22, POOLING_CONTRAST = 0.13, HUE_CONTRAST = 0.08;
    const vec3 HUE_AXIS = vec3(1, -0.2, -0.8); // from warm to cool
    const float BACKDROP_TURBULENCE = 0.7;
    float backdrop = (1.0 - get_sky_weight()) * mean(background);
    float turbulence = Layer.turbulence * lerp(1.0, BACKDROP_TURBULENCE, backdrop);
    float wetness = smoothstep(WETNESS_RANGE.x, WETNESS_RANGE.y, flat_inputs.wetness_noise);
    Quad second_coat = soft_threshold(flat_inputs.pooling_noise + 0.22 * flat_inputs.border_noise +
                                          0.06 * flat_inputs.paper_height - COAT_THRESHOLD,
                                      0.06 + 0.9 * wetness);
    Quad variation = exp_approx(POOLING_CONTRAST * turbulence * flat_inputs.pooling_noise[0]) *
                     (1.0 + COAT_CONTRAST * turbulence * (second_coat - 0.5));
    vec3 hue_variation =
        1.0 + HUE_CONTRAST * turbulence * flat_inputs.wetness_noise / (1.0 + 2.0 * color.gray.x) * HUE_AXIS;
#if Layer.sparkle && Paper.grain
    // The paper stays bare above this height, which rises with the amount of pigment.
    Quad skip_height = 3.9 - 2.6 * Layer.sparkle + 0.9 * flat_inputs.pooling_noise - 0.4 * flat_inputs.offset_noise.y +
                       1.5 * max_absorbance + 2.0 * backdrop;
    variation *= 1.0 - soft_threshold(flat_inputs.paper_height - skip_height, 0.25);
#endif
    Quad density = Layer.density * (1.0 - Layer.dilution * linearstep(UPWARD_NORMAL_Z.x, UPWARD_NORMAL_Z.y,
                                                                      resample_with(load_normal_z)));
    add_pigment(composite,
                lerp(compute_background_density(color.gray, max_absorbance, wetness), density, coverage) * variation,
                multiply(absorbance, to_color_quad(hue_variation)), 1.0);
}
