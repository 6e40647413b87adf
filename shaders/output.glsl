// The last pass: composites the dry layers over the paper, and packs 2x2 pixels per texel for lib/render/readback.c.
#include "api/compositor.glsl"
#pragma layers dry "paint/dry.glsl"
#include "paper/color.glsl"

// sRGB with straight alpha.
struct OutputQuad {
    ColorQuad color;
    Quad alpha;
};

#if Output.transparent == none
OutputQuad flatten(Composite composite) {
    return OutputQuad(composite.color + multiply(composite.transmittance, compute_paper_color()), Quad(1));
}
#else
#if Output.transparent == background
Quad load_paper_coverage() { return resample(GBuffer.coverage); }
#else
Quad load_paper_coverage() { return Quad(0); }
#endif

const float MIN_ALPHA = 1e-4;

#if Output.linear_alpha
#include "api/srgb.glsl"
// The smallest alpha with which compositing over the paper's color in linear light reproduces the opaque image.
OutputQuad flatten(Composite composite) {
    Quad coverage = load_paper_coverage();
    ColorQuad paper = to_color_quad(Paper.color), backdrop = srgb_to_linear(paper);
    paper += multiply(coverage, compute_paper_color() - paper);
    ColorQuad image = srgb_to_linear(composite.color + multiply(composite.transmittance, paper));
    ColorQuad transmittance =
        srgb_to_linear(composite.color + composite.transmittance) - srgb_to_linear(composite.color);
    // These two bounds keep the straight color within 0 to 1.
    ColorQuad black_bound = (image + MIN_ALPHA) / (backdrop + MIN_ALPHA);
    ColorQuad white_bound = (1.0 - image + MIN_ALPHA) / (1.0 - backdrop + MIN_ALPHA);
    Quad transparency = min(min_component(transmittance), min(min_component(black_bound), min_component(white_bound)));
    transparency = (1.0 - coverage) * saturate(transparency);
    ColorQuad color = multiply(1.0 / max(1.0 - transparency, MIN_ALPHA), image - multiply(transparency, backdrop));
    return OutputQuad(linear_to_srgb(saturate_colors(color)), 1.0 - transparency);
}
#else
// The smallest alpha with which the layers look the same when composited over white in sRGB.
OutputQuad flatten(Composite composite) {
    Quad coverage = load_paper_coverage();
    Quad transparency = (1.0 - coverage) * saturate(min_component(composite.transmittance));
    ColorQuad paper = multiply(coverage, compute_paper_color() - 1.0) + 1.0;
    ColorQuad premultiplied = composite.color + multiply(composite.transmittance, paper) - to_color_quad(transparency);
    return OutputQuad(multiply(1.0 / max(1.0 - transparency, MIN_ALPHA), premultiplied), 1.0 - transparency);
}
#endif
#endif

OutputQuad render_quad() {
    Composite composite = create_composite();
    draw_layers(composite);
    return flatten(composite);
}

ivec4 quantize(Quad value, float max_level) { return round_to_int(saturate(value) * max_level); }

// One word per pixel.
#pragma pass output/2
#pragma target output_rgba8 rgba32i
void main() {
    OutputQuad quad = render_quad();
    store(output_rgba8, quantize(quad.color[0], 255.0) | quantize(quad.color[1], 255.0) << 8 |
                            quantize(quad.color[2], 255.0) << 16 | quantize(quad.alpha, 255.0) << 24);
}

// Two 16-bit channels per word, and one word per pixel in each target.
#pragma pass output/2
#pragma target output_red_green rgba32i
#pragma target output_blue_alpha rgba32i
void main() {
    OutputQuad quad = render_quad();
    store(output_red_green, quantize(quad.color[0], 65535.0) | quantize(quad.color[1], 65535.0) << 16);
    store(output_blue_alpha, quantize(quad.color[2], 65535.0) | quantize(quad.alpha, 65535.0) << 16);
}

// BT.709, in limited range.
#pragma pass output/2
#pragma target output_yuv420 rg32i
#pragma channel unorm8x4 luma
#pragma channel int chroma // Cb in the low byte, then Cr
void main() {
    const vec2 CHROMA_RANGE = vec2(1.8556, 1.5748); // 2 (1 - weight) of blue and red
    ColorQuad color = saturate_colors(render_quad().color);
    vec3 mean_color = mean(color);
    ivec2 chroma = round_to_int(128.0 + 224.0 * (mean_color.br - dot(mean_color, BT709_WEIGHTS)) / CHROMA_RANGE);
    store_channels(output_yuv420,
                   OutputYuv420((16.0 + 219.0 * (color * BT709_WEIGHTS)) / 255.0, chroma.x | chroma.y << 8));
}
