#include "gbuffer/resample.h"

#include <string.h>

/* Adjacent pixels with a larger ratio of inverse depths lie on different surfaces. */
constexpr float MAX_CONTINUOUS_DEPTH_RATIO = 1.1F;

struct HwResampler {
    const HwConversion *conversion;
    int width, height, tap_count;
    HwRow *sums;       /* the vertically filtered row */
    bool *is_required; /* by HwRowChannel */
    int *first_taps;   /* by output x: the source x */
    float *weights;    /* by tap, then by output x */
};

/* Returns the fraction of output pixel `index` that source pixel `source_index` covers. */
static float compute_box_weight(int index, int size, int source_index, int source_size) {
    int64_t start = MAX((int64_t)index * source_size, (int64_t)source_index * size);
    int64_t end = MIN((int64_t)(index + 1) * source_size, (int64_t)(source_index + 1) * size);
    return (float)MAX(end - start, 0) / (float)source_size;
}

/* Returns the center of output column `x`, in pixels from the center of the crop's first column. */
static double get_source_x(const HwResampler *resampler, int x) {
    double source_x = (x + 0.5) * ((double)resampler->conversion->crop.width / resampler->width) - 0.5;
    return MAX(source_x, 0);
}

/* Reduction uses a box filter, and enlargement linear interpolation. */
static void compute_horizontal_taps(HwResampler *resampler) {
    const HwCrop *crop = &resampler->conversion->crop;
    int width = resampler->width;
    bool enlarges = width > crop->width;
    int tap_count = resampler->tap_count = MIN(crop->width / width + (crop->width % width ? 2 : 0), crop->width);
    resampler->first_taps = g_new(int, width);
    resampler->weights = g_new(float, (size_t)width *tap_count);
    for (int x = 0; x < width; x++) {
        double source_x = fmin(get_source_x(resampler, x), crop->width - 1);
        int first = enlarges ? (int)source_x : (int)((int64_t)x * crop->width / width);
        first = MIN(first, crop->width - tap_count);
        resampler->first_taps[x] = crop->x + first;
        for (int tap = 0; tap < tap_count; tap++)
            resampler->weights[(size_t)tap * width + x] = enlarges
                                                              ? (float)(1 - fabs(first + tap - source_x))
                                                              : compute_box_weight(x, width, first + tap, crop->width);
    }
}

HwResampler *hw_create_resampler(const HwConversion *conversion, int width, int height) {
    HwResampler *resampler = g_new(HwResampler, 1);
    *resampler = (HwResampler){conversion, width, height,
                               .sums = hw_create_row(conversion->size.width, (int)conversion->mattes->len)};
    resampler->is_required = g_new(bool, resampler->sums->channel_count);
    for (int i = 0; i < resampler->sums->channel_count; i++)
        resampler->is_required[i] = hw_is_channel_required(conversion->planes, i);
    compute_horizontal_taps(resampler);
    return resampler;
}

void hw_free_resampler(HwResampler *resampler) {
    if (!resampler)
        return;
    hw_free_row(resampler->sums);
    g_free(resampler->is_required);
    g_free(resampler->first_taps);
    g_free(resampler->weights);
    g_free(resampler);
}

void hw_get_source_rows(const HwResampler *resampler, int y, int *first_y, int *last_y) {
    const HwCrop *crop = &resampler->conversion->crop;
    *first_y = crop->y + (int)((int64_t)y * crop->height / resampler->height);
    *last_y = crop->y + (int)(((int64_t)(y + 1) * crop->height - 1) / resampler->height);
}

HW_VECTORIZED static void accumulate_row(float *sums, const float *values, float weight, bool is_first, int width) {
    HW_SIMD_FOR (x, 0, width)
        sums[x] = (is_first ? 0 : sums[x]) + weight * values[x];
}

HW_VECTORIZED static void filter_horizontally(const HwResampler *resampler, const float *input, float *output) {
    const int *first_taps = resampler->first_taps;
    int width = resampler->width;
    memset(output, 0, width * sizeof *output);
    for (int tap = 0; tap < resampler->tap_count; tap++) {
        const float *weights = resampler->weights + (size_t)tap * width, *values = input + tap;
        HW_SIMD_FOR (x, 0, width)
            output[x] += weights[x] * values[first_taps[x]];
    }
}

/* These three read the 2x2 pixels at `x`. */
static float interpolate_bilinear(const float *top, const float *bottom, int x, float fraction_x, float fraction_y) {
    return hw_mix(hw_mix(top[x], top[x + 1], fraction_x), hw_mix(bottom[x], bottom[x + 1], fraction_x), fraction_y);
}

static float find_max(const float *top, const float *bottom, int x) {
    return hw_max(hw_max(top[x], top[x + 1]), hw_max(bottom[x], bottom[x + 1]));
}

static float find_min(const float *top, const float *bottom, int x) {
    return hw_min(hw_min(top[x], top[x + 1]), hw_min(bottom[x], bottom[x + 1]));
}

/* Samples the unfiltered channels at each output pixel's center: bilinearly within a surface, so that planes stay
 * planar, and from the nearest pixel at a discontinuity. */
static void sample_unfiltered_channels(const HwResampler *resampler, const HwRow *top, const HwRow *bottom,
                                       float fraction_y, HwRow *output) {
    const float *top_depth = top->channels[HW_ROW_INVERSE_DEPTH],
                *bottom_depth = bottom->channels[HW_ROW_INVERSE_DEPTH];
    const HwRow *nearest = fraction_y < 0.5F ? top : bottom;
    for (int x = 0; x < resampler->width; x++) {
        double source_x = resampler->conversion->crop.x + get_source_x(resampler, x);
        int left = (int)source_x;
        float fraction_x = (float)(source_x - left);
        bool is_continuous = find_max(top_depth, bottom_depth, left) <
                             MAX_CONTINUOUS_DEPTH_RATIO * find_min(top_depth, bottom_depth, left);
        for (int i = 0; i < HW_ROW_FIRST_FILTERED; i++) {
            if (!resampler->is_required[i])
                continue;
            const float *top_values = top->channels[i], *bottom_values = bottom->channels[i];
            if (is_continuous && i != HW_ROW_OBJECT && find_max(top_values, bottom_values, left) < HW_NO_REST_POSITION)
                output->channels[i][x] = interpolate_bilinear(top_values, bottom_values, left, fraction_x, fraction_y);
            else /* memcpy preserves the bits of object identifiers */
                memcpy(&output->channels[i][x], &nearest->channels[i][left + (fraction_x >= 0.5F)], sizeof(float));
        }
    }
}

/* Filtering blends geometry into pixels whose sampled depth is background. */
HW_VECTORIZED static void reset_background(HwRow *row) {
    int width = row->width;
    const float *inverse_depth = row->channels[HW_ROW_INVERSE_DEPTH];
    for (int i = 0; i < 3; i++) {
        float *normal = row->channels[HW_ROW_NORMAL + i], *light = row->channels[HW_ROW_LIGHT + i];
        HW_SIMD_FOR (x, 0, width) {
            normal[x] = inverse_depth[x] > 0 ? normal[x] : 0;
            light[x] = inverse_depth[x] > 0 ? light[x] : 1;
        }
    }
}

void hw_resample_row(HwResampler *resampler, int y, int source_y, const HwRow *above, const HwRow *source,
                     HwRow *output) {
    const HwCrop *crop = &resampler->conversion->crop;
    int first_y, last_y;
    hw_get_source_rows(resampler, y, &first_y, &last_y);
    float weight = compute_box_weight(y, resampler->height, source_y - crop->y, crop->height);
    for (int i = HW_ROW_FIRST_FILTERED; i < source->channel_count; i++) {
        if (!resampler->is_required[i])
            continue;
        accumulate_row(resampler->sums->channels[i], source->channels[i], weight, source_y == first_y, source->width);
        if (source_y == last_y)
            filter_horizontally(resampler, resampler->sums->channels[i], output->channels[i]);
    }
    double center_y = crop->y + (y + 0.5) * crop->height / resampler->height - 0.5;
    int bottom_y = CLAMP((int)ceil(center_y), first_y, last_y);
    if (source_y == bottom_y)
        sample_unfiltered_channels(resampler, bottom_y > first_y ? above : source, source,
                                   hw_min((float)(center_y - bottom_y + 1), 1), output);
    if (source_y == last_y)
        reset_background(output);
}
