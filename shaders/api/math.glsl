// Arithmetic on quads, and approximations of the functions that are slow on llvmpipe.

// One number for each of 2x2 pixels: x y in the top row, z w in the bottom row. A float is shared by all four.
#define Quad vec4
// A Quad for each of red, green and blue.
#define ColorQuad mat3x4
// Each pixel's offset from the center of the quad, in pixels.
const Quad QUAD_X = Quad(-0.5, 0.5, -0.5, 0.5), QUAD_Y = Quad(-0.5, -0.5, 0.5, 0.5);
// The offset of element `i` of a 2x2 block, in the order of a Quad.
#define CORNER(i) ivec2((i) & 1, (i) >> 1)

// For |x| < 2^22. Newer Mesa runs int(x) lane by lane; adding 1.5 * 2^23 leaves the integer in the low mantissa bits.
#define round_to_int(x) (floatBitsToInt((x) + 12582912.0) - 0x4B400000)

// Macros, so that they accept a float or a Quad. Unlike the built-in smoothstep, the steps accept `a` > `b`, and
// constant edges fold into one multiply-add.
#define saturate(x) clamp(x, 0.0, 1.0)
#define linearstep(a, b, x) saturate((x) * (1.0 / ((b) - (a))) - (a) / ((b) - (a)))
#define smoothstep(a, b, x) hermite(linearstep(a, b, x))
#define lerp(a, b, t) ((a) + ((b) - (a)) * (t))
float hermite(float t) { return t * t * (3.0 - 2.0 * t); }
vec2 hermite(vec2 t) { return t * t * (3.0 - 2.0 * t); }
vec4 hermite(vec4 t) { return t * t * (3.0 - 2.0 * t); }

float sum_components(Quad q) { return q.x + q.y + (q.z + q.w); }
float mean(Quad q) { return 0.25 * sum_components(q); }
float max_component(Quad q) { return max(max(q.x, q.y), max(q.z, q.w)); }
float min_component(Quad q) { return min(min(q.x, q.y), min(q.z, q.w)); }
float max_component(vec3 v) { return max(v.x, max(v.y, v.z)); }
float min_component(vec3 v) { return min(v.x, min(v.y, v.z)); }
// Of a vector: its squared length.
float square(float x) { return x * x; }
float square(vec2 v) { return dot(v, v); }
float square(vec3 v) { return dot(v, v); }

// The luminance of linear Rec. 709 colors, and the luma of HD video.
const vec3 BT709_WEIGHTS = vec3(0.2126, 0.7152, 0.0722);
// Rec. 601, rounded.
const vec3 LUMA_WEIGHTS = vec3(0.30, 0.59, 0.11);
float luma(vec3 color) { return dot(color, LUMA_WEIGHTS); }

// These reduce over the channels of each pixel, except for `mean`, which reduces over the pixels.
Quad luma(ColorQuad c) { return c * LUMA_WEIGHTS; }
vec3 mean(ColorQuad c) { return Quad(0.25) * c; }
Quad max_component(ColorQuad c) { return max(c[0], max(c[1], c[2])); }
Quad min_component(ColorQuad c) { return min(c[0], min(c[1], c[2])); }
Quad dot_colors(ColorQuad a, ColorQuad b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

ColorQuad to_color_quad(vec3 color) { return ColorQuad(Quad(color.r), Quad(color.g), Quad(color.b)); }
ColorQuad to_color_quad(Quad gray) { return ColorQuad(gray, gray, gray); }
ColorQuad saturate_colors(ColorQuad c) { return ColorQuad(saturate(c[0]), saturate(c[1]), saturate(c[2])); }
// Component-wise products; `*` would be a matrix product.
ColorQuad multiply(Quad q, vec3 color) { return outerProduct(q, color); }
ColorQuad multiply(Quad q, ColorQuad c) { return ColorQuad(q * c[0], q * c[1], q * c[2]); }
ColorQuad multiply(ColorQuad a, ColorQuad b) { return matrixCompMult(a, b); }

// These work on the bits of a positive float: x = floor_power_of_two(x) * 2^fract_log2_approx(x), within 0.008.
float floor_power_of_two(float x) { return intBitsToFloat(floatBitsToInt(x) & 0x7F800000); }
float invert_power_of_two(float power) { return intBitsToFloat(0x7F000000 - floatBitsToInt(power)); }
float fract_log2_approx(float x) {
    float mantissa = float(floatBitsToInt(x) & 0x7FFFFF) * (1.0 / 8388608.0);
    return mantissa * (1.3466 - 0.3466 * mantissa);
}
// Within 0.06.
float log2_approx(float x) { return float(floatBitsToInt(x)) * (1.0 / 8388608.0) - 126.94; }
Quad log2_approx(Quad x) { return Quad(floatBitsToInt(x)) * (1.0 / 8388608.0) - 126.94; }
// findLSB, which llvmpipe runs lane by lane. Returns -127 for 0.
int find_lowest_bit(int bits) { return (floatBitsToInt(float(bits & -bits)) >> 23 & 255) - 127; }

// About exp(-x), for x >= 0.
Quad absorbance_to_transmittance(Quad x) { return 1.0 / (1.0 + x * (1.0 + x * (0.46 + x * (0.19 + 0.052 * x)))); }
// About exp(-x), for x >= 0; it needs no division, and is 0 above 4.5.
Quad exp_neg_approx(Quad x) {
    x = saturate(1.0 - 0.22 * x);
    x *= x;
    return x * x;
}
// About exp(x), for x from -1.2 to 2.
float exp_approx(float x) { return max(1.0 + x * (1.0 + x * (0.53 + 0.17 * x)), 0.1); }

// 1 where `value` is positive. The transition extends about `softness` to each side of 0.
Quad soft_threshold(Quad value, float softness) { return saturate(value * (0.62 / softness) + 0.5); }
// About the magnitude of the change of `value` per pixel.
float estimate_gradient(Quad value) { return 0.6 * (abs(value.x - value.w) + abs(value.y - value.z)); }
