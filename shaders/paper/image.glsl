// Scales paper.image to cover the output, and crops it about its center.
#pragma pass output/2
#pragma target paper_image rgba32i
#pragma channel unorm8x4 red // sRGB
#pragma channel unorm8x4 green
#pragma channel unorm8x4 blue

void main() {
    vec2 size = vec2(textureSize(Paper.image, 0).xy), ratios = size / vec2(Output.size);
    float texels_per_pixel = min(ratios.x, ratios.y), level = max(log2(texels_per_pixel), 0.0);
    vec2 margin = 0.5 * exp2(ceil(level)) / size; // the sampler repeats
    mat4x3 pixels;
    for (int i = 0; i < 4; i++) {
        vec2 offset = vec2(2 * TEXEL + CORNER(i)) + 0.5 - 0.5 * vec2(Output.size);
        vec2 uv = clamp(0.5 + offset * texels_per_pixel / size, margin, 1.0 - margin);
        vec4 texel = textureLod(Paper.image, vec3(uv, 0), level);
        pixels[i] = lerp(Paper.color, texel.rgb, texel.a);
    }
    ColorQuad color = transpose(pixels);
    store_channels(paper_image, PaperImage(color[0], color[1], color[2]));
}
