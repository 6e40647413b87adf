// Generates the paper, once per run. Its noise octaves are rotated against each other, so it does not tile.
// Each channel maps -4 to 4 onto 0 to 1.
#pragma pass output/2
#pragma target paper_texture rgba32i
#pragma channel unorm8x4 height // peaks catch a dry brush, and valleys collect pigment
#pragma channel unorm8x4 tooth  // the finest fibers, which catch a pen or a pencil
#pragma channel unorm8x4 relief // the slope of the height toward a light at the top left
#pragma channel unorm8x4 mottle // variation of the color, tens of pixels wide
#include "api/noise.glsl"
#include "api/resample.glsl"

// The width of the bumps in canvas pixels, and their relative height.
#if Paper.surface == hot-pressed
const float BUMP_SIZE = 2.6, BUMP_HEIGHT = 0.45;
#elif Paper.surface == cold-pressed
const float BUMP_SIZE = 4.4, BUMP_HEIGHT = 1.0;
#else
const float BUMP_SIZE = 7.0, BUMP_HEIGHT = 1.3;
#endif

struct Octave {
    float value, slope; // the slope is toward the top left; both have a standard deviation of about 1
};

// Value noise with cells of `size` canvas pixels. It fades out where the cells are smaller than output pixels.
Octave sample_octave(vec2 position, float size, float rotation, int stream) {
    const float VALUE_GAIN = 2.33, SLOPE_GAIN = 1.4;
    mat2 axes = mat2(cos(rotation), sin(rotation), -sin(rotation), cos(rotation)) / (size * Paper.scale);
    vec2 lattice_position = axes * position, cell = floor(lattice_position), f = lattice_position - cell,
         t = hermite(f);
    uint key = derive_seed(50 + stream) + float_to_key(cell.x) * PRIME_X + float_to_key(cell.y) * PRIME_Y;
    vec4 corners = vec4(ivec4(hash(key), hash(key + PRIME_X), hash(key + PRIME_Y), hash(key + PRIME_X + PRIME_Y)));
    vec2 rows = lerp(corners.xz, corners.yw, t.x);
    vec2 gradient = 6.0 * f * (1.0 - f) * vec2(lerp(corners.y - corners.x, corners.w - corners.z, t.y),
                                               rows.y - rows.x);
    float visibility = min(size * Paper.scale * Output.scale * 0.8, 1.0);
    vec2 result = vec2(VALUE_GAIN * lerp(rows.x, rows.y, t.y),
                       SLOPE_GAIN * dot(gradient, axes * vec2(0.7)) * size * Paper.scale) * (HASH_SCALE * visibility);
    return Octave(result.x, result.y);
}

#if Paper.scan
// The scan's luma, blurred over `blur_size` canvas pixels, with mirrored repetition.
float sample_scan(vec2 position, float blur_size) {
    vec2 size = vec2(textureSize(Paper.scan, 0).xy), uv = position / (size * Paper.scale);
    float level = max(log2(blur_size / Paper.scale), 0.0);
    return luma(textureLod(Paper.scan, vec3(1.0 - abs(1.0 - mod(uv, 2.0)), 0), level).rgb);
}

// Returns the height, the tooth and the relief. High-pass filters remove the scan's own color and lighting.
vec3 compute_signals(vec2 position) {
    const float GAIN = 30.0, HEIGHT_CUTOFF = 32.0, TOOTH_CUTOFF = 4.0;
    float pixel_size = 1.0 / Output.scale, sharp = sample_scan(position, pixel_size);
    float height = sharp - sample_scan(position, HEIGHT_CUTOFF);
    return GAIN * vec3(height, 1.5 * (sharp - sample_scan(position, TOOTH_CUTOFF * max(pixel_size, 1.0))),
                       1.5 * height);
}
#else
// Returns the height, the tooth and the relief.
vec3 compute_signals(vec2 position) {
    Octave bumps = sample_octave(position * vec2(0.8, 1), BUMP_SIZE, 0.5, 1);
    Octave wide_bumps = sample_octave(position, 1.9 * BUMP_SIZE, 1.3, 2);
    Octave fibers = sample_octave(position * vec2(0.85, 1), 1.25, 0.38, 3),
           grain = sample_octave(position, 2.3, 2.1, 4);
    return vec3(BUMP_HEIGHT * (0.75 * bumps.value + 0.45 * wide_bumps.value) + 0.35 * grain.value,
                0.85 * fibers.value + 0.4 * grain.value + 0.3 * BUMP_HEIGHT * bumps.value,
                BUMP_HEIGHT * (0.8 * bumps.slope + 0.3 * wide_bumps.slope) + 0.3 * grain.slope);
}
#endif

void main() {
    vec2 center = POSITION;
    mat4x3 pixels;
    for (int i = 0; i < 4; i++)
        pixels[i] = compute_signals(center + vec2(QUAD_X[i], QUAD_Y[i]) * precompute(1.0 / Output.scale));
    ColorQuad signals = transpose(pixels) * 0.125 + 0.5;
    float mottle = 0.75 * sample_octave(center * vec2(0.6, 1), 130.0, 0.2, 5).value +
                   0.5 * sample_octave(center, 47.0, 0.9, 6).value + 0.35 * sample_octave(center, 14.0, 1.7, 7).value;
    store_channels(paper_texture, PaperTexture(signals[0], signals[1], signals[2], Quad(0.125 * mottle + 0.5)));
}
