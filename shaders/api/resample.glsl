// Bilinear upscaling from the G-buffer's resolution to the 2x2 output pixels at TEXEL, for passes on the grid output/2.
//   resample(source)          for a source on the grid gbuffer/2 that holds a Quad
//   resample_with(function)   for a function from a texel of that grid to a Quad or a ColorQuad

// The center of the four output pixels, in canvas pixels.
#define POSITION ((2.0 * vec2(TEXEL) + 1.0) * precompute(1.0 / Output.scale))

#if Output.upscaled
// G-buffer pixels per output pixel. It is at most 1, so the four pixels lie within 2x2 source quads.
vec2 SOURCE_STEP = precompute(GBuffer.size / Output.size);

// Of the top left output pixel, in G-buffer pixels.
vec2 get_source_position() {
    return clamp((2.0 * vec2(TEXEL) + 0.5) * SOURCE_STEP - 0.5, vec2(0), vec2(GBuffer.size - 1));
}
ivec2 get_source_quad(int corner) {
    return min(round_to_int(floor(0.5 * get_source_position())) + CORNER(corner), (GBuffer.size - 1) / 2);
}

// The weights of four consecutive source pixels, for an output pixel at `offset` and for the next one.
mat2x4 compute_tent_weights(float offset, float source_step) {
    const vec4 CENTERS = vec4(0, 1, 2, 3);
    return mat2x4(max(1.0 - abs(CENTERS - offset), 0.0), max(1.0 - abs(CENTERS - offset - source_step), 0.0));
}

Quad upscale(Quad a, Quad b, Quad c, Quad d) {
    vec2 offset = get_source_position() - 2.0 * floor(0.5 * get_source_position());
    mat4 pixels = mat4(a.xy, b.xy, a.zw, b.zw, c.xy, d.xy, c.zw, d.zw);
    return Quad(transpose(compute_tent_weights(offset.x, SOURCE_STEP.x)) *
                (pixels * compute_tent_weights(offset.y, SOURCE_STEP.y)));
}
ColorQuad upscale(ColorQuad a, ColorQuad b, ColorQuad c, ColorQuad d) {
    return ColorQuad(upscale(a[0], b[0], c[0], d[0]), upscale(a[1], b[1], c[1], d[1]), upscale(a[2], b[2], c[2], d[2]));
}

#define resample_with(function) \
    upscale(function(get_source_quad(0)), function(get_source_quad(1)), function(get_source_quad(2)), \
            function(get_source_quad(3)))
#define resample(source) \
    upscale(load(source, get_source_quad(0)), load(source, get_source_quad(1)), load(source, get_source_quad(2)), \
            load(source, get_source_quad(3)))
#else
ivec2 get_source_quad(int corner) { return TEXEL; }
#define resample_with(function) function(TEXEL)
#define resample(source) load(source, TEXEL)
#endif
