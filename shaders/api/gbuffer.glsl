// Decodes the planes that lib/gbuffer/gbuffer.h defines. A texel holds one word for each of 2x2 pixels.

// The columns are x, y and z. A normal is shorter than 1 along edges, and 0 in the background.
ColorQuad decode_normals(ivec4 words) {
    return (ColorQuad(extract_bits(words, 0, 10), extract_bits(words, 10, 10), extract_bits(words, 20, 10)) - 512.0) *
           (1.0 / 511.0);
}
vec3 decode_normal(int word) { return vec3((ivec3(word, word >> 10, word >> 20) & 1023) - 512) * (1.0 / 511.0); }
// Whether the quad's four normals are equal.
bool is_flat_quad(int normal_word) { return (normal_word & 1 << 30) != 0; }

// The square root of the albedo, which is close to its sRGB value.
ColorQuad decode_albedo_sqrt(ivec4 words) {
    return ColorQuad(extract_bits(words, 0, 8), extract_bits(words, 8, 8), extract_bits(words, 16, 8)) * (1.0 / 255.0);
}
ColorQuad decode_albedo(ivec4 words) { return multiply(decode_albedo_sqrt(words), decode_albedo_sqrt(words)); }
// 1 on metal, glass and lamps. 0 on unlit materials, if the file has an emission pass.
Quad decode_non_diffuse_fraction(ivec4 albedo_words) { return extract_bits(albedo_words, 24, 8) * (1.0 / 255.0); }

// The light and beauty planes are RGB9E5.
ColorQuad decode_radiance(ivec4 words) {
    Quad scale = uintBitsToFloat((uvec4(words) >> 27) + 103u << 23);
    return multiply(scale, ColorQuad(extract_bits(words, 0, 9), extract_bits(words, 9, 9), extract_bits(words, 18, 9)));
}
ivec4 encode_radiance(ColorQuad radiance) {
    // The factor keeps the largest mantissa from rounding up to 512.
    ivec4 exponent = floatBitsToInt(clamp(max_component(radiance) * 1.002, 2e-5, 6e4)) >> 23;
    Quad scale = intBitsToFloat(262 - exponent << 23);
    return min(round_to_int(radiance[0] * scale), 511) | min(round_to_int(radiance[1] * scale), 511) << 9 |
           min(round_to_int(radiance[2] * scale), 511) << 18 | exponent - 111 << 27;
}

// 1 on geometry, and 0 in the background.
Quad compute_geometry_mask(Quad inverse_depth) { return Quad(greaterThan(inverse_depth, Quad(0))); }

#define select_pixel(quad, is_right, is_bottom) \
    ((is_bottom) ? ((is_right) ? (quad).w : (quad).z) : ((is_right) ? (quad).y : (quad).x))
