// The target format fixed16x8: eight numbers from -16 to 16 in one rgba32i texel. On llvmpipe a load costs the same at
// any width, so this halves the cost of two four-channel targets.

ivec4 pack_fixed16(vec4 first, vec4 second) {
    return round_to_int(clamp(first, -15.9, 15.9) * 2048.0) << 16 |
           round_to_int(clamp(second, -15.9, 15.9) * 2048.0) & 0xFFFF;
}

// `half_index` is 0 for the first four numbers, and 1 for the others. A filter scales once, after summing.
const float FIXED16_SCALE = 1.0 / (2048.0 * 65536.0);
vec4 unpack_fixed16_unscaled(ivec4 words, int half_index) { return vec4(words << 16 * half_index); }
vec4 unpack_fixed16(ivec4 words, int half_index) { return FIXED16_SCALE * unpack_fixed16_unscaled(words, half_index); }

// What sample_with_gradient returns for such a target.
struct BilinearSample8 {
    BilinearSample first, second;
};
BilinearSample interpolate_fixed16_half(ivec4 a, ivec4 b, ivec4 c, ivec4 d, vec2 t, int half_index) {
    BilinearSample unscaled =
        interpolate_bilinear(unpack_fixed16_unscaled(a, half_index), unpack_fixed16_unscaled(b, half_index),
                             unpack_fixed16_unscaled(c, half_index), unpack_fixed16_unscaled(d, half_index), t);
    return BilinearSample(FIXED16_SCALE * unscaled.value, FIXED16_SCALE * unscaled.dx, FIXED16_SCALE * unscaled.dy);
}
BilinearSample8 interpolate_bilinear(ivec4 a, ivec4 b, ivec4 c, ivec4 d, vec2 t) {
    return BilinearSample8(interpolate_fixed16_half(a, b, c, d, t, 0), interpolate_fixed16_half(a, b, c, d, t, 1));
}
