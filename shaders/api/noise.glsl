// Hashes and value noise. The hashes are integer, so that every device gives the same strokes.

// A lattice point's key is the sum of its coordinates times these, so a neighbor's key costs one addition.
const uint PRIME_X = 0x9E3779B1u, PRIME_Y = 0x85EBCA77u, PRIME_Z = 0xC2B2AE3Du;
uint hash(uint key) { return (key ^ key >> 15) * 0x846CA68Bu; }
// `coordinate` is integer-valued.
uint float_to_key(float coordinate) { return uint(round_to_int(coordinate)); }
// The seed of an independent noise.
uint derive_seed(int stream) { return SEED + uint(stream) * PRIME_Z; }

// Four numbers from -2^31 to 2^31, each led by one byte of `bits`. Multiply by HASH_SCALE once, after interpolating.
vec4 hash_to_vec4(uint bits) { return vec4(ivec4(uvec4(bits) << uvec4(0, 8, 16, 24))); }
const float HASH_SCALE = 1.0 / 2147483648.0;

// Four value noises from -1 to 1, with a standard deviation of 0.43 and one cell per unit.
vec4 sample_value_noise(vec2 position, uint seed) {
    vec2 cell = floor(position), t = hermite(position - cell);
    uint key = seed + float_to_key(cell.x) * PRIME_X + float_to_key(cell.y) * PRIME_Y;
    vec4 top = lerp(hash_to_vec4(hash(key)), hash_to_vec4(hash(key + PRIME_X)), t.x);
    vec4 bottom = lerp(hash_to_vec4(hash(key + PRIME_Y)), hash_to_vec4(hash(key + (PRIME_X + PRIME_Y))), t.x);
    return HASH_SCALE * lerp(top, bottom, t.y);
}

// Four noises of a 3D point, with features of about `size` and a standard deviation of about 0.5. Each is the sum of
// 1D noises along three axes, in two octaves that cross-fade as `size` changes.
vec4 sample_world_space_noise(vec3 point, float size, uint seed) {
    const mat3 NOISE_AXES = mat3(0.74, 0.52, 0.43, -0.61, 0.77, 0.19, 0.2, -0.42, 0.88);
    vec3 coordinates = point * NOISE_AXES;
    float period = floor_power_of_two(size), blend = fract_log2_approx(size);
    uint level_seed = seed + (floatBitsToUint(period) >> 23) * PRIME_Y;
    vec4 octaves[2] = vec4[](vec4(0), vec4(0));
    for (int octave = 0; octave < 2; octave++)
        for (int axis = 0; axis < 3; axis++) {
            float x = coordinates[axis] * invert_power_of_two(period) * (octave == 0 ? 1.0 : 0.5), cell = floor(x);
            uint key = float_to_key(cell) * PRIME_X + level_seed + (uint(octave) * PRIME_Y + uint(axis) * PRIME_Z);
            octaves[octave] += lerp(hash_to_vec4(hash(key)), hash_to_vec4(hash(key + PRIME_X)), hermite(x - cell));
        }
    // The last factor keeps the variance constant over the cross-fade.
    return 0.55 * HASH_SCALE * lerp(octaves[0], octaves[1], blend) *
           inversesqrt(blend * blend + (1.0 - blend) * (1.0 - blend));
}
