// Tints and shades of a pigment that keep its hue. Scaling an absorbance does not: red turns pink, and navy cyan.
#include "api/oklab.glsl"
#include "api/srgb.glsl"
#include "paint/encoding.glsl"

vec3 absorbance_to_oklab(vec3 absorbance) { return linear_to_oklab(srgb_to_linear(Quad(exp(-absorbance), 0)).rgb); }

vec3 oklab_to_absorbance(vec3 lab) {
    return -log(max(linear_to_srgb(Quad(saturate(oklab_to_linear(lab)), 0)).rgb, exp(-MAX_ABSORBANCE)));
}

// Returns the absorbance of the Oklab color `pigment` at `ratio` times its darkness, which is `darkness`.
vec3 rescale_pigment(vec3 pigment, float darkness, float ratio) {
    const float LIGHTNESS_PER_DARKNESS = -2.2 / 3.0; // Oklab's lightness is a cube root
    float lightness = exp(LIGHTNESS_PER_DARKNESS * darkness), target = exp(LIGHTNESS_PER_DARKNESS * darkness * ratio);
    return oklab_to_absorbance(ratio < 1.0 ? lerp(vec3(1, 0, 0), pigment, (1.0 - target) / (1.0 - lightness + 1e-6))
                                           : pigment * (target / lightness));
}

// Returns the absorbance per unit of `density`.
vec3 dilute_pigment(vec3 absorbance, float density) {
    const float MIN_DENSITY = 0.05;
    density = clamp(density, MIN_DENSITY, 1.0);
    return rescale_pigment(absorbance_to_oklab(absorbance), compute_darkness(absorbance), density) / density;
}
