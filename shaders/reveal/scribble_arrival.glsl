// The progress at which reveal/scribble.glsl reaches each pixel.
#pragma pass output/2
#pragma target scribble_arrival rgba32f
#pragma channel Quad time // above 0, and up to 1
#include "api/noise.glsl"
#include "api/resample.glsl"

float compute_arrival(vec2 position) {
    const float STROKE_WIDTH = 17.0, STROKE_LENGTH = 190.0, STROKES_PER_PATCH = 11.0, PATCH_DURATION = 0.3;
    const mat2 STROKE_AXES = mat2(0.64, 0.77, -0.77, 0.64);
    vec2 point = STROKE_AXES * position; // along and across the strokes
    point.y += 26.0 * sample_value_noise(point / 260.0, derive_seed(76)).x +
               2.5 * sample_value_noise(point / vec2(45, 2.5), derive_seed(77)).x;
    float stroke = floor(point.y / STROKE_WIDTH), across = 2.0 * (point.y / STROKE_WIDTH - stroke) - 1.0;
    float row = floor(stroke / STROKES_PER_PATCH);
    float stagger = HASH_SCALE * hash_to_vec4(hash(hash(derive_seed(78) + float_to_key(stroke) * PRIME_X))).x;
    float along = point.x / STROKE_LENGTH + 0.13 * stagger + 0.382 * row, column = floor(along);
    vec4 random = 0.5 + 0.5 * HASH_SCALE *
                            hash_to_vec4(hash(hash(derive_seed(79) + float_to_key(column) * PRIME_X +
                                                   float_to_key(row) * PRIME_Y)));
    // The tip of a stroke is round.
    float t = ((round_to_int(stroke) & 1) == 0 ? along - column : 1.0 - along + column) + 0.05 * across * across;
    float patch_time = (stroke - row * STROKES_PER_PATCH + t) / STROKES_PER_PATCH;
    return clamp(lerp(random.x, patch_time, PATCH_DURATION), 1e-3, 1.0);
}

void main() {
    Quad time;
    for (int i = 0; i < 4; i++)
        time[i] = compute_arrival(POSITION + vec2(QUAD_X[i], QUAD_Y[i]) * precompute(1.0 / Output.scale));
    store(scribble_arrival, time);
}
