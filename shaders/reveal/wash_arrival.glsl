// The progress at which reveal/spread.glsl reaches each pixel.
#pragma pass output/2
#pragma target wash_arrival rgba32f
#pragma channel Quad time // 0 to 1
#include "api/noise.glsl"
#include "api/resample.glsl"

// In canvas pixels. The finer octaves make the front creep along the paper's fibers.
vec2 compute_front_offset(vec2 position) {
    vec2 offset = vec2(0);
    float size = 190.0, amplitude = 95.0;
    for (int octave = 0; octave < 5; octave++, size *= 0.4, amplitude *= 0.44) {
        position = mat2(0.8, 0.6, -0.6, 0.8) * position;
        offset += amplitude * sample_value_noise(position / size, derive_seed(70 + octave)).xy;
    }
    return offset;
}

float compute_arrival(vec2 position) {
    const float CELL_SIZE = 430.0, MAX_START = 0.45, TIME_PER_CELL = 0.85;
    vec2 point = (position + compute_front_offset(position)) / CELL_SIZE;
    float arrival = 1.0;
    for (int i = 0; i < 9; i++) {
        vec2 cell = floor(point) + vec2(i % 3, i / 3) - 1.0;
        uint key = derive_seed(75) + float_to_key(cell.x) * PRIME_X + float_to_key(cell.y) * PRIME_Y;
        vec4 random = 0.5 + 0.5 * HASH_SCALE * hash_to_vec4(hash(hash(key)));
        arrival = min(arrival, MAX_START * random.z * random.z +
                      TIME_PER_CELL * distance(point, cell + 0.15 + 0.7 * random.xy));
    }
    return min(1.15 * arrival, 1.0);
}

void main() {
    Quad time;
    for (int i = 0; i < 4; i++)
        time[i] = compute_arrival(POSITION + vec2(QUAD_X[i], QUAD_Y[i]) * precompute(1.0 / Output.scale));
    store(wash_arrival, time);
}
