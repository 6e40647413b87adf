// Units of the paint passes, and decoders for the channels that hold two quantities.
#include "api/pigment.glsl"

// linearstep and smoothstep with both edges in one named vec2: the result is 0 at the first and 1 at the second.
#define linearstep_range(edges, value) linearstep((edges).x, (edges).y, value)
#define smoothstep_range(edges, value) smoothstep((edges).x, (edges).y, value)

// An appearance vector is vec4(absorbance, light). Its light is in stops from full sun times LIGHT_PER_STOP, which
// makes differences in color and in light comparable.
const float LIGHT_PER_STOP = 0.3;
// The absorbance that halves the radiance: ln(2) / 2.2.
const float ABSORBANCE_PER_STOP = 0.315;

// Five numbers for one load: the integer part of `light_and_variance` is the light, and its fraction the variance.
const float LIGHT_STEPS = 512.0;
float encode_light_and_variance(float light, float variance) { return round(light * LIGHT_STEPS) + min(variance, 0.9); }
float decode_light(float light_and_variance) { return floor(light_and_variance) * (1.0 / LIGHT_STEPS); }
float decode_variance(float light_and_variance) { return fract(light_and_variance); }

// A channel named A_minus_B holds the difference of two weights that are rarely both nonzero.
float decode_minuend(float difference) { return max(difference, 0.0); }
Quad decode_minuend(Quad difference) { return max(difference, 0.0); }
float decode_subtrahend(float difference) { return -min(difference, 0.0); }
Quad decode_subtrahend(Quad difference) { return -min(difference, 0.0); }
float decode_glint(float background_minus_glint) { return saturate(-background_minus_glint); }
float decode_background(float glint_minus_background) { return saturate(-glint_minus_background); }
// The fraction that is not background, as a divisor that removes the background from a mean.
float decode_coverage_divisor(float glint_minus_background) {
    const float MIN_COVERAGE = 0.25;
    return max(1.0 + min(glint_minus_background, 0.0), MIN_COVERAGE);
}

// Target.wet_pigment holds absorbances as bytes, on a square-root scale.
const float MAX_ABSORBANCE = 4.0;
int encode_absorbance(Quad absorbance) { return pack_unorm8(sqrt(saturate(absorbance * (1.0 / MAX_ABSORBANCE)))); }
Quad decode_absorbance(int word) { return MAX_ABSORBANCE * unpack_unorm8(word) * unpack_unorm8(word); }

// The lowest byte of a positive float, too small to affect its value, holds Composite.pool_depth.
float embed_pool_depth(float value, float pool_depth) {
    return intBitsToFloat(floatBitsToInt(value) & ~255 | round_to_int(255.0 * pool_depth));
}
float extract_pool_depth(float value) { return float(floatBitsToInt(value) & 255) * (1.0 / 255.0); }

// `ratios` are the light's red and blue over its luma. Returns their absorbances, which level off at about 0.9.
vec3 decode_light_tint(vec2 ratios) {
    vec3 color = vec3(ratios.x, max(1.0 - dot(ratios, LUMA_WEIGHTS.rb), 0.0) * (1.0 / LUMA_WEIGHTS.g), ratios.y);
    return (2.0 / 2.2) * (1.0 - color) / (1.0 + color);
}

// The absorbance of a gray of equal luminance. For a saturated color it is far below the luma of the absorbances.
float compute_darkness(vec3 absorbance) {
    vec3 root = 1.0 / (1.0 + absorbance * (1.1 + 0.9 * absorbance)); // about exp(-1.1 * absorbance)
    float inverse_root = inversesqrt(dot(root * root, BT709_WEIGHTS));
    return (sqrt(1.21 + 3.6 * (inverse_root - 1.0)) - 1.1) * (1.0 / 1.8);
}

// The part of an absorbance that has a hue. Its components sum to 0.
vec3 extract_tint(vec3 absorbance) { return absorbance - mean_absorbance(absorbance); }
// The component of `tint` that points against `local_tint`, or 0.
vec3 project_opposed(vec3 tint, vec3 local_tint) {
    return local_tint * (min(dot(tint, local_tint), 0.0) / (square(local_tint) + 1e-4));
}

float compute_granulation_gain(float pool_depth) { return 0.52 + 1.25 * square(pool_depth) * pool_depth; }
