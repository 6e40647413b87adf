// Generates a seamless tile of the marks that a brush and water leave. A texel covers about three canvas pixels.
// Each channel maps -4 to 4 standard deviations onto 0 to 1.
#pragma pass 512x512
#pragma target mark_tile rgba8
#pragma channel float pools   // low-frequency variation of the density
#pragma channel float blooms  // its isolines are the lobed fronts of blooms
#pragma channel float strokes // broad brush strokes, each with one random value
#pragma channel float dabs    // the same, smaller
#include "api/noise.glsl"

const float TILE_SIZE = 512.0;

uint hash_lattice_point(vec2 point, int stream) {
    return hash(hash(derive_seed(stream) + float_to_key(point.x) * PRIME_X + float_to_key(point.y) * PRIME_Y));
}

// Four seamless gradient noises with a standard deviation of 1. The lattice is rotated: the tile's edge spans the
// integer vector `cell_counts`.
vec4 sample_seamless_noise(vec2 cell_counts, int stream) {
    const float UNIT_DEVIATION_GAIN = 2.95;
    mat2 axes = mat2(cell_counts.x, -cell_counts.y, cell_counts.y, cell_counts.x);
    vec2 position = axes * UV, cell = floor(position), f = position - cell;
    vec2 t = f * f * f * (f * (6.0 * f - 15.0) + 10.0);
    vec4 corners[4];
    for (int i = 0; i < 4; i++) {
        // A corner is identified by its position within the tile.
        vec2 wrapped_corner = floor(mod((cell + vec2(CORNER(i))) * axes + 0.5, square(cell_counts)));
        uint bits = hash_lattice_point(wrapped_corner, stream);
        vec2 offset = f - vec2(CORNER(i));
        corners[i] = 0.5 * hash_to_vec4(bits) + hash_to_vec4(hash(bits)) * offset.x +
                     hash_to_vec4(hash(bits + PRIME_Z)) * offset.y;
    }
    return UNIT_DEVIATION_GAIN * HASH_SCALE *
           lerp(lerp(corners[0], corners[1], t.x), lerp(corners[2], corners[3], t.x), t.y);
}

// Draws one stroke in each cell of a lattice over `backdrop`. `along` and `across` are the lattice's integer
// frequencies. A stroke has a random value, a round head, and a tail that splits into bristles.
float draw_stroke_lattice(float backdrop, vec2 along, vec2 across, int stream) {
    // In cells.
    const vec2 MEAN_HALF_SIZE = vec2(0.38, 0.24), SIZE_VARIATION = vec2(0.11), MAX_HALF_SIZE = vec2(0.5, 0.35);
    const float BEND = 0.45, BRISTLES_PER_TEXEL = 0.23;
    mat2 axes = transpose(mat2(along, across));
    float cell_count = along.x * across.y - along.y * across.x;
    vec2 position = axes * UV + HASH_SCALE * hash_to_vec4(hash(derive_seed(stream))).xy, cell = floor(position);
    vec2 wrapped_cell = floor(mod(mat2(across.y, -across.x, -along.y, along.x) * cell + 0.5, cell_count));
    uint bits = hash_lattice_point(wrapped_cell, stream);
    vec4 random_shape = HASH_SCALE * hash_to_vec4(bits), random = HASH_SCALE * hash_to_vec4(hash(bits));
    vec2 half_size = MEAN_HALF_SIZE + SIZE_VARIATION * random_shape.xy;
    // From -1 to 1 over the stroke, with the head at x = -1.
    vec2 local = (position - cell - 0.5 - (MAX_HALF_SIZE - half_size) * random_shape.zw) / half_size;
    local.x *= random.z < 0.0 ? -1.0 : 1.0;
    local.y += BEND * random.w * (2.0 * local.x * local.x - 1.0);
    float half_width = half_size.y * TILE_SIZE / length(across); // in texels
    float bristle_phase = local.y * half_width * BRISTLES_PER_TEXEL + 0.3 * local.y * local.y + random.x;
    float bristle = smoothstep(-0.4, 0.7, local.x) * abs(2.0 * fract(bristle_phase) - 1.0);
    local.x += 0.25 * bristle;
    float profile = sqrt(max(1.0 - local.x * local.x, 0.0)) * (0.95 - 0.3 * local.x);
    return lerp(backdrop, 1.25 * (random.x + random.y) * (1.2 - 0.6 * bristle),
                saturate((profile - abs(local.y)) * half_width * 0.6));
}

void main() {
    vec4 coarse = sample_seamless_noise(vec2(7, 3), 60), medium = sample_seamless_noise(vec2(11, -17), 61);
    vec4 fine = sample_seamless_noise(vec2(37, 23), 62), finest = sample_seamless_noise(vec2(61, -83), 63);
    // Absolute values make the isolines round on one side and cusped on the other.
    float lobes = 0.24 * abs(0.7 * (medium.y + fine.z)) + 0.17 * abs(fine.y) + 0.12 * abs(finest.y) - 0.42;
    float strokes = 0.0, dabs = 0.0;
    for (int i = 0; i < 7; i++) {
        float tilt = float(i * 3 % 7 - 3);
        strokes = draw_stroke_lattice(strokes, vec2(5, 1.0 + round(0.4 * tilt)), vec2(-3.0 - tilt, 14), 64 + i);
        dabs = draw_stroke_lattice(dabs, vec2(13, -7.0 + 2.0 * tilt), vec2(18.0 - 4.0 * tilt, 36), 72 + i);
    }
    MarkTile marks = MarkTile(0.94 * coarse.x + 0.3 * medium.x + 0.07 * fine.x, coarse.y + lobes, strokes, dabs);
    store(mark_tile, 0.5 + 0.125 * pack_mark_tile(marks));
}
