// Lines and dots of up to about 5 canvas pixels in width that are darker or lighter than both their sides: a drawn
// mouth, lettering, road markings, wires. They come from the albedo and the coverage, so they have no render noise.
#include "api/gbuffer.glsl"

// The contrast in sqrt(albedo luma): down to -1 on a dark line, up to 1 on a light line, and 0 elsewhere.
Quad load_thin_lines(ivec2 quad) {
    ivec4 words = load_channels_clamped(Target.thin_lines, quad >> 1).quads;
    int word = select_pixel(words, (quad.x & 1) != 0, (quad.y & 1) != 0);
    return Quad(ivec4(word) << ivec4(24, 16, 8, 0) >> 24) * (1.0 / 128.0);
}
