// Precedes a pass that reads a mix() value. lib/shader/varying.c generates the variables that call these.

#define sample_mask_weight(mask) mean(load_clamped(mask, get_source_texel(mask)))

// Rounds to one of five levels, with ragged borders. Inside a patch the value is constant, so strokes stay straight.
float quantize_mask_weight(float weight) {
    const float STEP_COUNT = 4.0;
    // Triangle waves of unrelated directions and periods. Their sum is within 0.45 of 0, so that exact levels stay.
    vec4 phases = GRID_POSITION * mat4x2(0.031, 0.012, -0.017, 0.043, 0.071, -0.052, 0.009, 0.013);
    float dither = dot(abs(fract(phases) - 0.5) - 0.25, vec4(0.5, 0.5, 0.3, 0.5));
    return floor(weight * STEP_COUNT + 0.5 + dither) * (1.0 / STEP_COUNT);
}
