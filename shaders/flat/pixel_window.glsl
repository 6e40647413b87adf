// Bilinear sampling of the 2x2 output pixels at TEXEL after a displacement, from a source with one word per G-buffer
// pixel. They lie within a window of 3x3 source pixels, which lies within 2x2 quads.
#include "flat/inputs.glsl"

struct WindowOrigin {
    ivec2 quad;
    bvec2 is_odd;  // whether the window starts at the quad's second pixel
    vec2 fraction; // the position of the top left output pixel between the window's first and second pixels
};

// Displaces by the wobble, and by noise of about `misregistration` canvas pixels.
WindowOrigin locate_window(float misregistration) {
    const float NOISE_GAIN = 0.6;
    vec2 offset = flat_inputs.wobble.xy + NOISE_GAIN * misregistration * flat_inputs.offset_noise;
    vec2 position =
        clamp((POSITION + offset - 0.5 / Output.scale) * GBuffer.scale - 0.5, vec2(0), vec2(GBuffer.size - 1));
    ivec2 pixel = round_to_int(floor(position));
    return WindowOrigin(pixel >> 1, equal(pixel & 1, ivec2(1)), position - floor(position));
}

struct PixelWindow {
    ivec3 rows[3];
};

PixelWindow crop_window(WindowOrigin origin, ivec4 a, ivec4 b, ivec4 c, ivec4 d) {
    ivec4 rows[4] = ivec4[](ivec4(a.xy, b.xy), ivec4(a.zw, b.zw), ivec4(c.xy, d.xy), ivec4(c.zw, d.zw));
    PixelWindow window;
    for (int i = 0; i < 3; i++) {
        ivec4 row = origin.is_odd.y ? rows[i + 1] : rows[i];
        window.rows[i] = origin.is_odd.x ? row.yzw : row.xyz;
    }
    return window;
}
#define load_pixel_window(source, origin) \
    crop_window(origin, load_clamped(source, origin.quad), load_clamped(source, origin.quad + CORNER(1)), \
                load_clamped(source, origin.quad + CORNER(2)), load_clamped(source, origin.quad + CORNER(3)))

// One byte of each word, from 0 to 255.
mat3 extract_window_bytes(PixelWindow window, int byte_index) {
    return mat3(window.rows[0] >> 8 * byte_index & 255, window.rows[1] >> 8 * byte_index & 255,
                window.rows[2] >> 8 * byte_index & 255);
}

// Two adjacent output pixels from three source pixels.
vec2 interpolate_window_row(vec3 pixels, float fraction) {
#if Output.upscaled
    float second = fraction + GBuffer.scale / Output.scale;
    return lerp(pixels.x, pixels.y, vec2(fraction, min(second, 1.0))) +
           vec2(0, (pixels.z - pixels.y) * max(second - 1.0, 0.0));
#else
    return lerp(pixels.xy, pixels.yz, fraction);
#endif
}

Quad interpolate_pixel_window(mat3 pixels, WindowOrigin origin) {
    vec2 t = origin.fraction;
    mat2x3 columns = transpose(mat3x2(interpolate_window_row(pixels[0], t.x), interpolate_window_row(pixels[1], t.x),
                                      interpolate_window_row(pixels[2], t.x)));
    return Quad(interpolate_window_row(columns[0], t.y), interpolate_window_row(columns[1], t.y)).xzyw;
}

// From 0 to 1.
Quad sample_window_byte(PixelWindow window, WindowOrigin origin, int byte_index) {
    return interpolate_pixel_window(extract_window_bytes(window, byte_index), origin) * (1.0 / 255.0);
}
