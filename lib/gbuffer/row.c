#include "gbuffer/row.h"

/* In floats. It is one cache line, so that every array is aligned to one. */
constexpr int MARGIN = 16;

const HwChannelRange hw_plane_channels[HW_PLANE_COUNT] = {
    [HW_PLANE_INVERSE_DEPTH] = {HW_ROW_INVERSE_DEPTH, 1},
    [HW_PLANE_NORMAL] = {HW_ROW_NORMAL, 3},
    [HW_PLANE_ALBEDO] = {HW_ROW_ALBEDO, 4},
    [HW_PLANE_LIGHT] = {HW_ROW_LIGHT, 3},
    [HW_PLANE_BEAUTY] = {HW_ROW_BEAUTY, 3},
    [HW_PLANE_OBJECT] = {HW_ROW_OBJECT, 1},
    [HW_PLANE_REST_X] = {HW_ROW_REST, 1},
    [HW_PLANE_REST_Y] = {HW_ROW_REST + 1, 1},
    [HW_PLANE_REST_Z] = {HW_ROW_REST + 2, 1},
    [HW_PLANE_U] = {HW_ROW_UV, 1},
    [HW_PLANE_V] = {HW_ROW_UV + 1, 1},
    [HW_PLANE_COVERAGE] = {HW_ROW_COVERAGE, 1},
    [HW_PLANE_SHADOW] = {HW_ROW_SHADOW, 1},
    [HW_PLANE_ALPHA] = {HW_ROW_ALPHA, 1},
};

bool hw_is_channel_required(HwPlaneSet planes, int channel) {
    for (int plane = 0; plane < HW_PLANE_COUNT; plane++) {
        HwChannelRange range = hw_plane_channels[plane];
        if (planes & 1U << plane && channel >= range.first && channel < range.first + range.count)
            return true;
    }
    return channel >= HW_ROW_FIRST_MATTE || channel == HW_ROW_INVERSE_DEPTH;
}

static float *take_array(float **next, size_t stride) {
    *next += stride;
    return *next - stride;
}

HwRow *hw_create_row(int width, int matte_count) {
    constexpr int AUXILIARY_COUNT = 14; /* the arrays of HwRow between `alpha` and `scratch` */
    HwRow *row = g_new(HwRow, 1);
    *row = (HwRow){.width = width, .channel_count = HW_ROW_FIRST_MATTE + matte_count};
    row->channels = g_new0(float *, row->channel_count);
    size_t stride = (size_t)(width / MARGIN + 3) * MARGIN;
    size_t array_count = row->channel_count + AUXILIARY_COUNT + HW_ROW_SCRATCH_COUNT;
    float *next = (float *)g_aligned_alloc0(stride * array_count, sizeof *next, MARGIN * sizeof *next) + MARGIN;
    for (int i = 0; i < row->channel_count; i++)
        row->channels[i] = take_array(&next, stride);
    row->alpha = row->channels[HW_ROW_ALPHA];
    row->raw_coverage = take_array(&next, stride);
    row->max_non_diffuse = take_array(&next, stride);
    row->glass_fraction = take_array(&next, stride);
    for (int i = 0; i < 3; i++) {
        row->denoising_albedo[i] = take_array(&next, stride);
        row->denoising_normal[i] = take_array(&next, stride);
        row->raw_beauty[i] = take_array(&next, stride);
    }
    row->is_black_geometry = (uint8_t *)take_array(&next, stride);
    row->is_opaque_background = (uint8_t *)take_array(&next, stride);
    for (int i = 0; i < HW_ROW_SCRATCH_COUNT; i++)
        row->scratch[i] = take_array(&next, stride);
    return row;
}

void hw_free_row(HwRow *row) {
    if (!row)
        return;
    g_aligned_free(row->channels[0] - MARGIN);
    g_free(row->channels);
    g_free(row);
}

void hw_replace_invalid_values(float *values, int count, int max_run_length, float fallback) {
    for (int start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && values[end] == HW_INVALID_VALUE;)
            end++;
        int length = end - start;
        if (length > 0)
            hw_fill_row(values + start, length,
                        length > max_run_length || length == count ? fallback : values[start > 0 ? start - 1 : end]);
    }
}

/* As integers, the bits of positive floats have the same order, and those of NaN and negative floats are larger. */
HW_VECTORIZED bool hw_are_values_in_range(const float *values, int count, bool is_signed, float max) {
    uint32_t mask = is_signed ? INT32_MAX : UINT32_MAX, max_bits = 0;
    for (int x = 0; x < count; x++)
        max_bits = MAX(max_bits, (HwFloatBits){.value = values[x]}.bits & mask);
    return max_bits <= (HwFloatBits){.value = max}.bits;
}
