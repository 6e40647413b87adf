// Samples a coarser fixed16x8 target at 2x2 output pixels, for passes on the grid output/2.
#include "api/grid.glsl"

// Each pixel's offset from the quad's center, in canvas pixels.
Quad PIXEL_OFFSET_X = QUAD_X / Output.scale, PIXEL_OFFSET_Y = QUAD_Y / Output.scale;
float HALF_PIXEL = 0.5 / Output.scale;
#define canvas_to_texels(target, canvas_pixels) ((canvas_pixels) * (get_extent(target).y * CANVAS_PIXEL.y))

// The texel of `target` that contains the quad, and the quad's offset from its center in canvas pixels.
#define get_enclosing_texel(target) min(get_source_texel(target), get_size(target) - 1)
#define get_offset_in_texel(target) \
    (POSITION - (vec2(get_enclosing_texel(target)) + 0.5) * (Canvas.size / get_extent(target)))

// For smooth targets: extrapolates one result of sample_with_gradient to offsets `x` and `y`, in texels. The columns of
// the result are the components.
mat4 extrapolate_sample(BilinearSample center, Quad x, Quad y) {
    return outerProduct(Quad(1), center.value) + outerProduct(x, center.dx) + outerProduct(y, center.dy);
}
// The same for a square of pixels, which takes fewer operations.
mat4 extrapolate_sample(BilinearSample center, float half_pixel) {
    vec4 diagonal = (center.dx + center.dy) * half_pixel, antidiagonal = (center.dx - center.dy) * half_pixel;
    return transpose(mat4(center.value - diagonal, center.value + antidiagonal, center.value - antidiagonal,
                          center.value + diagonal));
}

// The channels of a result of sample_with_gradient: at the quad's center, and at each of its pixels.
#define unpack_center(target, result) target##_unpack((result).first.value, (result).second.value)
#define unpack_pixels(target, result) \
    target##_unpack(extrapolate_sample((result).first, canvas_to_texels(target, HALF_PIXEL)), \
                    extrapolate_sample((result).second, canvas_to_texels(target, HALF_PIXEL)))

// For targets with sharp edges: 3x3 texels, and their weights for the quad's two columns and two rows.
struct TexelWindow {
    ivec4 texels[9];
    mat2x3 column_weights, row_weights;
};

// A quadratic B-spline, so that shapes have no stair steps or corners. In a small image each pixel has its own texel,
// and linear interpolation suffices.
mat2x3 compute_window_weights(float fraction, float half_pixel) {
    vec2 t = fraction - 0.5 + vec2(-half_pixel, half_pixel), t_squared = t * t;
#if Output.scale > 0.85
    return transpose(mat3x2(0.5 * (t_squared - t) + 0.125, 0.75 - t_squared, 0.5 * (t_squared + t) + 0.125));
#else
    return transpose(mat3x2(max(-t, 0.0), 1.0 - abs(t), max(t, 0.0)));
#endif
}
#define load_window_texel(target, uv, x, y) load_clamped(target, uv_to_texel(target, uv) + ivec2(x, y))
#define load_window_row(target, uv, y) \
    load_window_texel(target, uv, -1, y), load_window_texel(target, uv, 0, y), load_window_texel(target, uv, 1, y)
#define get_window_weights(target, uv, axis) \
    compute_window_weights(fract((uv) * get_extent(target)).axis, canvas_to_texels(target, HALF_PIXEL))
#define load_window(target, uv) \
    TexelWindow(ivec4[](load_window_row(target, uv, -1), load_window_row(target, uv, 0), \
                        load_window_row(target, uv, 1)), \
                get_window_weights(target, uv, x), FIXED16_SCALE * get_window_weights(target, uv, y))

mat4 interpolate_window(TexelWindow window, int half_index) {
    mat4 components;
    for (int component = 0; component < 4; component++) {
        mat3 values;
        for (int i = 0; i < 9; i++)
            values[i / 3][i % 3] = unpack_fixed16_unscaled(window.texels[i], half_index)[component];
        components[component] = Quad(transpose(window.column_weights) * (values * window.row_weights));
    }
    return components;
}
// The channels at each of the quad's pixels.
#define unpack_window(target, window) target##_unpack(interpolate_window(window, 0), interpolate_window(window, 1))
