// The square root of the albedo's luma, which is 1 in the background.
#include "analysis/thin_line_detection.glsl"

Quad load_albedo_lightness(ivec2 quad) {
    quad = clamp(quad, ivec2(0), get_size(GBuffer.albedo) - 1);
    ivec4 words = load_channels(Target.block_lightness, quad >> 1).quads;
    return min(unpack_unorm8(select_pixel(words, (quad.x & 1) != 0, (quad.y & 1) != 0)) * (255.0 / float(WHITE_BYTE)),
               1.0);
}
