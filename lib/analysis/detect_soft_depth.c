#include "analysis/detect_soft_depth.h"

#include "analysis/decode_parameters.h"

typedef enum : int { RUN_SMOOTH, RUN_RAMP, RUN_STEP, RUN_KIND_COUNT } RunKind;

/* `min_change` is in stored units. A step has most of its change between two pixels. */
static RunKind classify_run(const float run[HW_DEPTH_RUN_LENGTH], double min_change) {
    constexpr double MIN_RELATIVE_CHANGE = 0.1;
    constexpr double MIN_SLOPE_RATIO = 3;
    constexpr double MIN_STEP_FRACTION = 0.6;
    double total = 0, max = 0, min = INFINITY;
    int max_index = 0;
    for (int i = 1; i < HW_DEPTH_RUN_LENGTH; i++) {
        double change = fabsf(fminf(run[i], HW_MAX_STORED_DEPTH) - fminf(run[i - 1], HW_MAX_STORED_DEPTH));
        total += change;
        max_index = change > max ? i : max_index;
        max = fmax(change, max);
        min = fmin(change, min);
    }
    /* A run that ends on the steepest part may have cut a ramp short. */
    if (total <= min_change + MIN_RELATIVE_CHANGE * fminf(run[0], run[HW_DEPTH_RUN_LENGTH - 1]) ||
        max < MIN_SLOPE_RATIO * min || max_index == 1 || max_index == HW_DEPTH_RUN_LENGTH - 1)
        return RUN_SMOOTH;
    return max > MIN_STEP_FRACTION * total ? RUN_STEP : RUN_RAMP;
}

bool hw_detect_soft_depth(const HwSampleGrid *grid) {
    constexpr double MIN_CHANGE = 8.0 / UINT8_MAX; /* above the quantization of an 8-bit depth */
    constexpr int MIN_RAMP_COUNT = 2;
    constexpr int RAMPS_PER_STEP = 2;
    int counts[RUN_KIND_COUNT] = {};
    HW_FOR_EACH_SAMPLE (sample, grid)
        counts[classify_run(sample->depth_run, MIN_CHANGE)]++;
    return counts[RUN_RAMP] >= MIN_RAMP_COUNT + RAMPS_PER_STEP * counts[RUN_STEP];
}
