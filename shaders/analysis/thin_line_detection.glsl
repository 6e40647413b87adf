// Detects thin lines in the albedo. analysis/thin_lines.glsl reads the result.
#include "api/gbuffer.glsl"

// A byte is sqrt(albedo luma) times this, and 255 in the background. So any wire is a dark line against the background,
// also where only the coverage shows it, and no silhouette is one.
const int WHITE_BYTE = 127;

#pragma pass gbuffer/4
#pragma target block_lightness rgba32i
#pragma channel ivec4 quads // of a block of 4x4 pixels; each has four bytes: see WHITE_BYTE

void main() {
    const float BACKGROUND_GAIN = 4.0;
    ivec4 words;
    for (int i = 0; i < 4; i++) {
        ivec2 quad = min(2 * TEXEL + CORNER(i), get_size(GBuffer.albedo) - 1);
        // A pixel that is partly background may have the background's albedo, so its geometry counts as white.
        Quad background = 1.0 - load(GBuffer.coverage, quad);
        Quad lightness = luma(decode_albedo_sqrt(load(GBuffer.albedo, quad))) + BACKGROUND_GAIN * background;
        ivec4 bytes = round_to_int(float(WHITE_BYTE) * saturate(lightness) + float(255 - WHITE_BYTE) * background)
                      << ivec4(0, 8, 16, 24);
        words[i] = bytes.x | bytes.y | (bytes.z | bytes.w);
    }
    store_channels(block_lightness, BlockLightness(words));
}

#pragma pass gbuffer/4 sparse
#pragma target thin_lines rgba32i
#pragma channel ivec4 quads // of a block of 4x4 pixels; each has four signed bytes: see load_thin_lines

// It is subtracted from every line, so that lines fade in. Lines on a dark surface have less contrast.
int compute_min_contrast(int lightness) { return max(min(lightness, WHITE_BYTE) * 10 >> 8, 1); }

// The distance to each side of a line, in quads, as a multiple of BLOCK_STRIDE.
const int SIDE_DISTANCE = bool(specialize(GBuffer.scale < 0.75)) ? 1 : 2;
int BLOCK_STRIDE = round_to_int(precompute(max(GBuffer.scale, 1)));

// The second largest of four values, or with `max` and `min` swapped, the second smallest.
#define select_second(first, last, v) \
    first(last(first(v[0], v[1]), first(v[2], v[3])), first(last(v[0], v[1]), last(v[2], v[3])))

// The albedo of metal, glass and emitters comes from the beauty, and has its noise.
int compute_noise_floor() {
    const float FLOOR_PER_SIGMA = 6.0, MAX_FLOOR = 0.1, NON_DIFFUSE_GAIN = 4.0;
    float specular_sigma = load_channels_clamped(Target.block_shading, get_source_texel(Target.block_shading)).sigma.y;
    Quad non_diffuse = decode_non_diffuse_fraction(load_clamped(GBuffer.albedo, 2 * TEXEL));
    return round_to_int(float(WHITE_BYTE) * min(FLOOR_PER_SIGMA * specular_sigma, MAX_FLOOR) *
                        saturate(NON_DIFFUSE_GAIN * sum_components(non_diffuse)));
}

// A morphological top-hat, with line segments in four directions as the structuring elements. A line must show in two
// of them, which the corner of a large shape does not. On llvmpipe, `min` and `max` are fastest on integers.
ivec4 detect_thin_lines() {
    const ivec2 DIRECTIONS[4] = ivec2[](ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, -1));
    int quads[36];
    for (int i = 0; i < 9; i++) {
        ivec2 cell = ivec2(i % 3, i / 3);
        ivec4 words = load_channels_clamped(Target.block_lightness, TEXEL + BLOCK_STRIDE * (cell - 1)).quads;
        for (int j = 0; j < 4; j++)
            quads[2 * cell.x + (j & 1) + 6 * (2 * cell.y + (j >> 1))] = words[j];
    }
    int noise_floor = max(compute_noise_floor(), compute_min_contrast(quads[14] & 255));
    ivec4 words = ivec4(0);
    for (int i = 0; i < 4; i++)
        for (int pixel = 0; pixel < 4; pixel++) {
            // Shifts the pixel's byte to the top. The lower bytes only break ties.
            int center = 14 + (i & 1) + 6 * (i >> 1), shift = 24 - 8 * pixel;
            uint darker_sides[4], lighter_sides[4];
            for (int j = 0; j < 4; j++) {
                int offset = SIDE_DISTANCE * (DIRECTIONS[j].x + 6 * DIRECTIONS[j].y);
                uint next = uint(quads[center + offset]) << shift, previous = uint(quads[center - offset]) << shift;
                darker_sides[j] = min(next, previous);
                lighter_sides[j] = max(next, previous);
            }
            int closing = int(select_second(max, min, darker_sides) >> 24);
            int opening = int(select_second(min, max, lighter_sides) >> 24),
                lightness = quads[center] >> 8 * pixel & 255;
            int contrast = (lightness > WHITE_BYTE ? 0 : max(lightness - noise_floor - opening, 0)) +
                           clamp(lightness + noise_floor - closing, -WHITE_BYTE, 0);
            words[i] |= (contrast & 255) << 8 * pixel;
        }
    return words;
}

// A line has an edge in the block. In a very fine G-buffer it can also cover the block, and differ from the next one.
bool has_contrast() {
    ivec4 words = load_channels(Target.block_lightness, TEXEL).quads;
#if GBuffer.scale > 1.2
    uint minimum = uint(load_channels_clamped(Target.block_lightness, TEXEL + BLOCK_STRIDE).quads.w);
#else
    uint minimum = uint(words.x);
#endif
    uint maximum = minimum;
    for (int i = 0; i < 16; i++) {
        minimum = min(minimum, uint(words[i >> 2]) << 8 * (i & 3));
        maximum = max(maximum, uint(words[i >> 2]) << 8 * (i & 3));
    }
    return int(maximum - minimum >> 24) > 2 + 2 * compute_min_contrast(int(maximum >> 24)) &&
           all(greaterThanEqual(min(TEXEL, GRID_SIZE - 1 - TEXEL), ivec2(BLOCK_STRIDE)));
}

void main() { DISPATCH_SPARSE(thin_lines, has_contrast, detect_thin_lines); }
