#include "gbuffer/denoise_depth.h"

#include <float.h>
#include <string.h>

/* Each level is a separable three-tap filter. The steps decrease, so that each level smooths the artifacts that the
 * one before leaves at edges. */
constexpr int LEVEL_COUNT = 4;
constexpr int SPIKE_RADIUS = 2;
constexpr int SPIKE_STENCIL_LENGTH = 2 * SPIKE_RADIUS + 1;
static_assert(HW_DENOISE_RADIUS == SPIKE_RADIUS + (1 << LEVEL_COUNT) - 1);

/* In floats: one cache line, and at least the largest step. */
constexpr int MARGIN = 16;

/* The channels of an input row. The direction is the normal, lengthened where it is short, so that fog does not weaken
 * its edges. */
enum { INVERSE_DEPTH, DIRECTION, LENGTH = DIRECTION + 3, INPUT_CHANNEL_COUNT };

/* The channels that are filtered: the first four powers of the inverse depth; 1 on geometry; the normal's length; its
 * eighth power, whose mean approximates the maximum; and 1 on spikes. */
enum {
    MOMENT_1,
    MOMENT_2,
    MOMENT_3,
    MOMENT_4,
    GEOMETRY_FRACTION,
    NORMAL_LENGTH,
    PEAK_LENGTH,
    SPIKE_DENSITY,
    STATISTIC_COUNT
};

/* The most recent rows. A row's channels are HwDepthDenoiser.stride apart. */
typedef struct {
    float *memory;
    int row_count, channel_count, next_y;
} RingBuffer;

struct HwDepthDenoiser {
    const HwConversion *conversion;
    int width, first_y;
    size_t stride;
    RingBuffer input;
    RingBuffer levels[LEVEL_COUNT]; /* after the horizontal filter of each level */
    RingBuffer output;              /* one row */
};

static int get_level_step(int level) {
    return 1 << (LEVEL_COUNT - 1 - level);
}

static RingBuffer create_ring_buffer(const HwDepthDenoiser *denoiser, int row_count, int channel_count) {
    float *memory =
        g_aligned_alloc0(denoiser->stride * row_count, channel_count * sizeof(float), MARGIN * sizeof(float));
    return (RingBuffer){memory, row_count, channel_count, denoiser->first_y};
}

static float *get_row(const HwDepthDenoiser *denoiser, const RingBuffer *ring, int y) {
    y = CLAMP(y, denoiser->first_y, denoiser->conversion->size.height - 1);
    return ring->memory + denoiser->stride * ring->channel_count * (y % ring->row_count) + MARGIN;
}

HwDepthDenoiser *hw_create_depth_denoiser(const HwConversion *conversion, int first_y) {
    int width = conversion->size.width;
    HwDepthDenoiser *denoiser = g_new(HwDepthDenoiser, 1);
    *denoiser = (HwDepthDenoiser){conversion, width, first_y, .stride = (size_t)(width / MARGIN + 3) * MARGIN};
    denoiser->input = create_ring_buffer(denoiser, 2 * HW_DENOISE_RADIUS, INPUT_CHANNEL_COUNT);
    denoiser->output = create_ring_buffer(denoiser, 1, STATISTIC_COUNT);
    for (int level = 0; level < LEVEL_COUNT; level++)
        denoiser->levels[level] = create_ring_buffer(denoiser, 2 * get_level_step(level) + 1, STATISTIC_COUNT);
    return denoiser;
}

void hw_free_depth_denoiser(HwDepthDenoiser *denoiser) {
    if (!denoiser)
        return;
    for (int level = 0; level < LEVEL_COUNT; level++)
        g_aligned_free(denoiser->levels[level].memory);
    g_aligned_free(denoiser->input.memory);
    g_aligned_free(denoiser->output.memory);
    g_free(denoiser);
}

/* Repeats the first and last pixel. */
static void fill_margins(const HwDepthDenoiser *denoiser, float *row, int channel_count) {
    for (int i = 0; i < channel_count; i++, row += denoiser->stride) {
        hw_fill_row(row - MARGIN, MARGIN, row[0]);
        hw_fill_row(row + denoiser->width, MARGIN, row[denoiser->width - 1]);
    }
}

/* Returns the factor from a normal to its direction. */
HW_INLINE float compute_direction_gain(float length) {
    constexpr float MAX_GAIN = 2.5F;
    constexpr float TARGET_LENGTH = 0.55F; /* which the filter hardly mixes with the background */
    return hw_clamp(TARGET_LENGTH / length, 1, MAX_GAIN);
}

/* `input` holds the inverse depth. Where all nearby rays hit, a short normal is a mix of surfaces, and stays short. */
HW_VECTORIZED static void split_normals(const HwRow *row, size_t stride, float *input) {
    constexpr int MISS_RADIUS = 3;
    const float *nx = row->channels[HW_ROW_NORMAL], *ny = row->channels[HW_ROW_NORMAL + 1],
                *nz = row->channels[HW_ROW_NORMAL + 2];
    int width = row->width;
    HW_SIMD_FOR (x, 0, width) {
        float length = sqrtf(nx[x] * nx[x] + ny[x] * ny[x] + nz[x] * nz[x]);
        int has_miss = 0;
        _Pragma("GCC unroll 7") for (int i = -MISS_RADIUS; i <= MISS_RADIUS; i++) has_miss |= input[x + i] == 0;
        float gain = hw_select(has_miss, compute_direction_gain(length), 1);
        input[DIRECTION * stride + x] = nx[x] * gain;
        input[(DIRECTION + 1) * stride + x] = ny[x] * gain;
        input[(DIRECTION + 2) * stride + x] = nz[x] * gain;
        input[LENGTH * stride + x] = hw_min(length, 1);
    }
}

void hw_push_denoiser_row(HwDepthDenoiser *denoiser, const HwRow *row) {
    float *input = get_row(denoiser, &denoiser->input, denoiser->input.next_y++);
    memcpy(input, row->channels[HW_ROW_INVERSE_DEPTH], denoiser->width * sizeof *input);
    fill_margins(denoiser, input, 1);
    split_normals(row, denoiser->stride, input);
    fill_margins(denoiser, input, INPUT_CHANNEL_COUNT);
}

/* Returns the squared distance between the directions of two input pixels. */
HW_INLINE float compare_normals(const float *a, const float *b, size_t stride) {
    float x = a[stride] - b[stride], y = a[2 * stride] - b[2 * stride], z = a[3 * stride] - b[3 * stride];
    return x * x + y * y + z * z;
}

/* Returns the signed second difference at `center`, as far as both neighbors have the opposite one. It is 0 at a step
 * and on a smooth curve. */
HW_INLINE float measure_spike(float far_before, float before, float center, float after, float far_after) {
    float curvature_before = far_before - 2 * before + center, curvature_after = center - 2 * after + far_after;
    float curvature = before - 2 * center + after;
    float positive = hw_min(curvature, -hw_max(curvature_before, curvature_after));
    float negative = hw_max(curvature, -hw_min(curvature_before, curvature_after));
    return hw_max(positive, 0) + hw_min(negative, 0);
}

HW_VECTORIZED static void compute_statistics(const HwDepthDenoiser *denoiser,
                                             const float *const rows[SPIKE_STENCIL_LENGTH], float *statistics) {
    constexpr float MAX_NORMAL_DISTANCE_SQUARED = 0.03F;
    const float *far_above = rows[0], *above = rows[1], *center = rows[2], *below = rows[3], *far_below = rows[4];
    float relative_threshold =
        HW_MIN_DEPTH_EDGE / (denoiser->conversion->parameters->camera.orthographic ? HW_ORTHOGRAPHIC_DEPTH_RANGE : 1);
    size_t stride = denoiser->stride;
    int width = denoiser->width;
    HW_SIMD_FOR (x, 0, width) {
        const float *pixel = center + x;
        float value = pixel[0], threshold = relative_threshold * hw_max(value, pixel[1]);
        float spike_x = measure_spike(pixel[-2], pixel[-1], value, pixel[1], pixel[2]);
        float spike_y = measure_spike(far_above[x], above[x], value, below[x], far_below[x]);
        float normal_change =
            hw_max(hw_max(compare_normals(pixel, pixel - 1, stride), compare_normals(pixel, pixel + 1, stride)),
                   hw_max(compare_normals(pixel, above + x, stride), compare_normals(pixel, below + x, stride)));
        float length = pixel[LENGTH * stride], length_4 = length * length * length * length;
        float gain = compute_direction_gain(length);
        statistics[MOMENT_1 * stride + x] = value;
        statistics[MOMENT_2 * stride + x] = value * value;
        statistics[MOMENT_3 * stride + x] = value * value * value;
        statistics[MOMENT_4 * stride + x] = value * value * value * value;
        statistics[GEOMETRY_FRACTION * stride + x] = value > 0 ? 1 : 0;
        statistics[NORMAL_LENGTH * stride + x] = length;
        statistics[PEAK_LENGTH * stride + x] = length_4 * length_4;
        statistics[SPIKE_DENSITY * stride + x] =
            (spike_x * spike_y > threshold * threshold) & (normal_change < MAX_NORMAL_DISTANCE_SQUARED * gain * gain)
                ? 1
                : 0;
    }
}

constexpr float MAX_TAP_WEIGHT = 0.25F;
constexpr float MAX_ASYMMETRY = 2e-3F;

/* The weight is full up to a squared distance of 1/6, and reaches its minimum at 1/3. */
HW_INLINE float compute_tap_weight(const float *center, const float *neighbor, size_t stride, float min_weight) {
    return hw_clamp(0.5F - 1.5F * compare_normals(center, neighbor, stride), min_weight, MAX_TAP_WEIGHT);
}

/* `guides` (input rows) and `taps` point to the pixels before, at and after the center. Steps above 1 weight both sides
 * almost equally, which keeps planes flat up to an edge; the excess reaches corners in which no ray hit. Step 1 leaks
 * slightly across edges, so that a pixel without a similar neighbor gets a value, and spreads the spike density across
 * all edges. */
HW_VECTORIZED static void filter_statistics(const HwDepthDenoiser *denoiser, int step, const float *const guides[3],
                                            const float *const taps[3], float *result) {
    constexpr float LEAK_WEIGHT = 1e-4F;
    const float *guide_before = guides[0], *guide = guides[1], *guide_after = guides[2];
    const float *before = taps[0], *center = taps[1], *after = taps[2];
    float max_asymmetry = step > 1 ? MAX_ASYMMETRY : 1, min_weight = step > 1 ? 0 : LEAK_WEIGHT;
    float min_spike_weight = step > 1 ? 0 : MAX_TAP_WEIGHT;
    size_t stride = denoiser->stride;
    int width = denoiser->width;
    HW_SIMD_FOR (x, 0, width) {
        float similarity_before = compute_tap_weight(guide + x, guide_before + x, stride, min_weight);
        float similarity_after = compute_tap_weight(guide + x, guide_after + x, stride, min_weight);
        float weight_before = hw_min(similarity_before, similarity_after + max_asymmetry);
        float weight_after = hw_min(similarity_after, similarity_before + max_asymmetry);
        _Pragma("GCC unroll 8") for (size_t i = 0; i < STATISTIC_COUNT; i++) {
            size_t index = i * stride + x;
            float min_one_sided = i == SPIKE_DENSITY ? min_spike_weight : 0;
            weight_before = i >= PEAK_LENGTH ? hw_max(similarity_before, min_one_sided) : weight_before;
            weight_after = i >= PEAK_LENGTH ? hw_max(similarity_after, min_one_sided) : weight_after;
            result[index] = (1 - weight_before - weight_after) * center[index] + weight_before * before[index] +
                            weight_after * after[index];
        }
    }
}

/* Leaves in `denoiser->output` the statistics of row `y` after the first `level_count` levels. */
static void compute_filtered_row(HwDepthDenoiser *denoiser, int level_count, int y) {
    float *output = get_row(denoiser, &denoiser->output, y);
    const RingBuffer *input = &denoiser->input;
    if (level_count == 0) {
        const float *rows[SPIKE_STENCIL_LENGTH];
        for (int i = 0; i < SPIKE_STENCIL_LENGTH; i++)
            rows[i] = get_row(denoiser, input, y + i - SPIKE_RADIUS);
        compute_statistics(denoiser, rows, output);
        return;
    }
    RingBuffer *level = &denoiser->levels[level_count - 1];
    int step = get_level_step(level_count - 1);
    for (; level->next_y <= MIN(y + step, denoiser->conversion->size.height - 1); level->next_y++) {
        compute_filtered_row(denoiser, level_count - 1, level->next_y);
        fill_margins(denoiser, output, STATISTIC_COUNT);
        const float *guide = get_row(denoiser, input, level->next_y);
        filter_statistics(denoiser, step, (const float *[]){guide - step, guide, guide + step},
                          (const float *[]){output - step, output, output + step},
                          get_row(denoiser, level, level->next_y));
    }
    const float *guides[3], *taps[3];
    for (int i = 0; i < 3; i++) {
        guides[i] = get_row(denoiser, input, y + (i - 1) * step);
        taps[i] = get_row(denoiser, level, y + (i - 1) * step);
    }
    filter_statistics(denoiser, step, guides, taps, output);
}

/* The mean of two mixed surfaces would be a gradient without an outline. For such a two-point distribution, the
 * kurtosis exceeds the squared skewness by exactly 1, and the skewness locates the likelier point. Returns that point,
 * or else the mean. `weight` normalizes the moments. */
HW_INLINE float estimate_mode(const float *statistics, size_t stride, float weight) {
    constexpr float MIN_VARIANCE = 1e-6F;
    constexpr float UNIMODAL_EXCESS = 0.9F;
    constexpr float BIMODAL_EXCESS = 0.4F;
    constexpr float MIN_SIGMA = 0.06F;
    constexpr float FULL_SIGMA = 0.1F;
    constexpr float MIN_SHIFT = -0.9F;
    constexpr float MAX_SHIFT = 9;
    float mean = statistics[MOMENT_1 * stride] * weight, scale = 1 / mean;
    /* The raw moments of the inverse depth divided by its mean. */
    float second = statistics[MOMENT_2 * stride] * weight * scale * scale;
    float third = statistics[MOMENT_3 * stride] * weight * scale * scale * scale;
    float fourth = statistics[MOMENT_4 * stride] * weight * scale * scale * scale * scale;
    float variance = hw_max(second - 1, MIN_VARIANCE), sigma = sqrtf(variance);
    float skewness = (third - 3 * second + 2) / (variance * sigma);
    float kurtosis = (fourth - 4 * third + 6 * second - 3) / (variance * variance);
    float excess = (kurtosis - skewness * skewness - 1) / (1 + 0.5F * skewness * skewness);
    float bimodality =
        hw_smoothstep(UNIMODAL_EXCESS, BIMODAL_EXCESS, excess) * hw_smoothstep(MIN_SIGMA, FULL_SIGMA, sigma);
    float standard_score = (skewness - copysignf(sqrtf(skewness * skewness + 4), skewness)) / 2;
    return mean * (1 + bimodality * hw_clamp(sigma * standard_score, MIN_SHIFT, MAX_SHIFT));
}

/* Replaces the noisy depths, and renormalizes the normals where some rays missed the geometry. Writes the factors that
 * do the same for colors to `color_gains`, and 0 where all rays missed. */
HW_VECTORIZED static void replace_noisy_depths(const HwDepthDenoiser *denoiser, const float *statistics, HwRow *row,
                                               float *color_gains) {
    constexpr float MIN_SPIKE_DENSITY = 1e-4F;
    constexpr float FULL_SPIKE_DENSITY = 1.5e-3F;
    constexpr float MIN_GEOMETRY_FRACTION = 1e-8F;
    constexpr float FULL_GEOMETRY_FRACTION = 0.98F;
    constexpr float PARTIAL_GEOMETRY_FRACTION = 0.8F;
    constexpr float MIN_COVERAGE = 0.5F; /* a noisy pixel with less becomes background */
    constexpr float MIN_TRANSMITTANCE = 0.15F;
    /* Between these lengths of the filtered normal, a surface fades into the fog. */
    constexpr float FADED_LENGTH = 0.04F;
    constexpr float UNFADED_LENGTH = 0.16F;
    constexpr float MIN_LENGTH = 0.02F;
    float *inverse_depth = row->channels[HW_ROW_INVERSE_DEPTH];
    float *nx = row->channels[HW_ROW_NORMAL], *ny = row->channels[HW_ROW_NORMAL + 1],
          *nz = row->channels[HW_ROW_NORMAL + 2];
    const float *alpha = row->alpha;
    size_t stride = denoiser->stride;
    int width = denoiser->width;
    HW_SIMD_FOR (x, 0, width) {
        float strength = hw_smoothstep(MIN_SPIKE_DENSITY, FULL_SPIKE_DENSITY, statistics[SPIKE_DENSITY * stride + x]);
        float geometry_fraction = statistics[GEOMETRY_FRACTION * stride + x];
        float mode = estimate_mode(statistics + x, stride, 1 / hw_max(geometry_fraction, 1e-9F));
        /* Fog shortens all normals of a surface, and blur only those at its edge. */
        float transmittance = hw_max(sqrtf(sqrtf(sqrtf(statistics[PEAK_LENGTH * stride + x]))), MIN_TRANSMITTANCE);
        float coverage = statistics[NORMAL_LENGTH * stride + x] / transmittance *
                         (geometry_fraction > MIN_GEOMETRY_FRACTION ? 1.0F : 0.0F);
        float partial_strength = geometry_fraction < FULL_GEOMETRY_FRACTION ? strength : 0;
        float background_strength = coverage > MIN_COVERAGE ? 0 : partial_strength;
        float original = inverse_depth[x], opacity = alpha[x];
        inverse_depth[x] = background_strength > 0 ? 0
                           : strength > 0          ? hw_mix(original > 0 ? original : mode, mode, strength)
                                                   : original;

        float length = sqrtf(nx[x] * nx[x] + ny[x] * ny[x] + nz[x] * nz[x]);
        /* Where nearly all rays hit, a short normal is a mix of surfaces. */
        float miss_weight = hw_smoothstep(FULL_GEOMETRY_FRACTION, PARTIAL_GEOMETRY_FRACTION, geometry_fraction);
        float gain =
            hw_mix(1, 1 / hw_clamp(length, MIN_LENGTH, 1), (partial_strength - background_strength) * miss_weight);
        float fade = hw_smoothstep(FADED_LENGTH, UNFADED_LENGTH, statistics[NORMAL_LENGTH * stride + x]);
        float normal_gain = gain * hw_mix(1, fade, partial_strength);
        nx[x] *= normal_gain;
        ny[x] *= normal_gain;
        nz[x] *= normal_gain;
        /* hw_reconstruct_shading divides the colors of a transparent pixel by its alpha. */
        float color_gain = opacity < 1 ? 1 : gain;
        int is_dropout = (partial_strength > background_strength) & (length < MIN_LENGTH);
        color_gains[x] = hw_select(is_dropout, 0, color_gain);
    }
}

HW_VECTORIZED static void apply_gains(float *values, const float *gains, float max, int width) {
    HW_SIMD_FOR (x, 0, width)
        values[x] = hw_min(values[x] * gains[x], max);
}

/* Gives the geometry that no ray hit the normal, albedo and light of its left neighbor. */
static void fill_dropouts(const float *color_gains, HwRow *row) {
    const float *inverse_depth = row->channels[HW_ROW_INVERSE_DEPTH];
    for (int x = 1; x < row->width; x++)
        for (int i = HW_ROW_NORMAL; color_gains[x] == 0 && inverse_depth[x - 1] > 0 && i < HW_ROW_BEAUTY; i++)
            row->channels[i][x] = row->channels[i][x - 1];
}

void hw_denoise_row(HwDepthDenoiser *denoiser, int y, HwRow *row) {
    const HwConversion *conversion = denoiser->conversion;
    float *color_gains = row->scratch[0];
    compute_filtered_row(denoiser, LEVEL_COUNT, y);
    replace_noisy_depths(denoiser, get_row(denoiser, &denoiser->output, y), row, color_gains);
    for (int i = 0; i < 3; i++) {
        if (hw_requires_color_pass(conversion, HW_PASS_ALBEDO))
            apply_gains(row->channels[HW_ROW_ALBEDO + i], color_gains, 1, row->width);
        if (hw_requires_color_pass(conversion, HW_PASS_LIGHT) && conversion->parameters->light_includes_albedo)
            apply_gains(row->channels[HW_ROW_LIGHT + i], color_gains, FLT_MAX, row->width);
    }
    fill_dropouts(color_gains, row);
}
