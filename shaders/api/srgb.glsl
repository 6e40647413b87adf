// The sRGB transfer function.

// Accurate to a fifth of an 8-bit level, without pow.
Quad linear_to_srgb(Quad x) {
    Quad root2 = sqrt(x), root4 = sqrt(root2), root8 = sqrt(root4);
    return mix(0.6620027 * root2 + 0.6841221 * root4 - 0.3235836 * root8 - 0.0225411 * x, 12.92 * x,
               lessThan(x, Quad(0.0031308)));
}
ColorQuad linear_to_srgb(ColorQuad c) {
    return ColorQuad(linear_to_srgb(c[0]), linear_to_srgb(c[1]), linear_to_srgb(c[2]));
}

// Clamps to 0 to 1.
Quad srgb_to_linear(Quad x) {
    x = saturate(x);
    return mix(pow((x + 0.055) * (1.0 / 1.055), Quad(2.4)), x * (1.0 / 12.92), lessThan(x, Quad(0.04045)));
}
ColorQuad srgb_to_linear(ColorQuad c) {
    return ColorQuad(srgb_to_linear(c[0]), srgb_to_linear(c[1]), srgb_to_linear(c[2]));
}
