// Samples a [texture] layer's series of images, which runs from light to dark. An index of 0 is the first image, -1 is
// bare paper, and a fractional one blends two. Ink is 1 minus an image's color.
#include "surface/chart.glsl"

#if Layer.textures
const vec3 TEXTURE_SIZE = vec3(get_size(Layer.textures));
#else
const vec3 TEXTURE_SIZE = vec3(get_size(Layer.packed));
#endif

// In canvas pixels.
#if Layer.size
float TILE_SIZE = max(Layer.size, 1.0);
#elif Layer.textures || Layer.packed != builtin:hatch && Layer.packed != builtin:flicks
float TILE_SIZE = TEXTURE_SIZE.x;
#else
float BUILTIN_SCALE = 0.46, TILE_SIZE = BUILTIN_SCALE * TEXTURE_SIZE.x;
#endif

#if Layer.textures
int IMAGE_COUNT = int(TEXTURE_SIZE.z);
const float CRISPNESS = 0.0;

// Samples the images `index` and `index` + 1.
void sample_image_pair(Chart chart, Quad index, out ColorQuad lighter, out ColorQuad darker) {
    float level = Layer.tiling > 0.0 ? compute_mip_level(chart, Layer.textures)
                                     : compute_fixed_mip_level(TILE_SIZE, Layer.textures);
    mat4x3 pair[2];
    for (int i = 0; i < 8; i++) {
        float image = index[i / 2] + float(i % 2);
        vec4 texel = textureLod(Layer.textures, vec3(get_chart_pixel(chart, i / 2), image), level);
        pair[i % 2][i / 2] = (1.0 - texel.rgb) * (image < 0.0 ? 0.0 : texel.a);
    }
    lighter = transpose(pair[0]);
    darker = transpose(pair[1]);
}
#else
int IMAGE_COUNT = 2 + 2 * int(TEXTURE_SIZE.z);
// In a tile of few output pixels, the mip level has averaged the strokes, and left no cores to sharpen.
float CRISPNESS = Layer.crisp * linearstep(70.0, 200.0, TILE_SIZE * Output.scale);

float FIXED_MIP_LEVEL = compute_fixed_mip_level(TILE_SIZE, Layer.packed);

// The first array layer has the images 0 to 3 as its channels, and the second 3 to 5, so one sample has both of a pair.
void sample_image_pair(Chart chart, Quad index, out ColorQuad lighter, out ColorQuad darker) {
#if Layer.tiling
    float level = compute_mip_level(chart, Layer.packed);
#else
    float level = FIXED_MIP_LEVEL;
#endif
    Quad array_layer = step(2.5, index), channel = index - 3.0 * array_layer;
    mat4 ink;
    for (int i = 0; i < 4; i++)
        ink[i] = 1.0 - textureLod(Layer.packed, vec3(get_chart_pixel(chart, i), array_layer[i]), level);
    ink = transpose(ink);
    bvec4 is_paper = lessThan(channel, Quad(0)), is_red = lessThan(channel, Quad(1));
    bvec4 is_green = lessThan(channel, Quad(2));
    lighter = to_color_quad(mix(mix(mix(ink[2], ink[1], is_green), ink[0], is_red), Quad(0), is_paper));
    darker = to_color_quad(mix(mix(mix(ink[3], ink[2], is_green), ink[1], is_red), ink[0], is_paper));
}
#endif

// Makes the strokes paler or, with CRISPNESS, thinner. Crisp ink is always gray.
ColorQuad fade_ink(ColorQuad ink, Quad fraction) {
    if (CRISPNESS == 0.0)
        return multiply(fraction, ink);
    Quad erosion = 0.8 * CRISPNESS * (1.0 - fraction);
    return to_color_quad(max(ink[0] - erosion, 0.0) *
                         (lerp(fraction, sqrt(fraction), CRISPNESS) / (1.0 - 0.6 * erosion)));
}

ColorQuad sample_series(Chart chart, Quad index) {
    Quad lighter_index = min(floor(index), float(IMAGE_COUNT - 2));
    ColorQuad lighter, darker;
    sample_image_pair(chart, lighter_index, lighter, darker);
    return lighter + fade_ink(darker - lighter, index - lighter_index);
}
