#include "gbuffer/depth_buffer.h"

#include "gbuffer/decode_depth.h"
#include "gbuffer/sharpen_depth.h"

#include <string.h>

/* Quantization alone gives a second difference of up to two steps. */
constexpr float MAX_CURVATURE_IN_STEPS = 2.2F;

/* Relative to the inverse depth, where a sharpened ramp meets the surface beside it. */
constexpr float MAX_SEAM_CURVATURE = 0.03F;

/* The filter radius is a fraction of the image height, and larger for a step of more than COARSE_STEP. */
constexpr double COARSE_STEP = 1e-3;
constexpr int COARSE_RADII_PER_HEIGHT = 50;
constexpr int FINE_RADII_PER_HEIGHT = 180;
constexpr int MAX_RADIUS = 24;
constexpr int ITERATION_COUNT = 2;

/* The largest second difference of values that count as collinear. */
typedef struct {
    float absolute, relative;
} Tolerance;

/* Adds a symmetric pair of taps where they are collinear with the center. The sums are relative to the center. */
HW_VECTORIZED static void add_tap_pair(Tolerance tolerance, const float *before, const float *center,
                                       const float *after, int count, float *sums, float *weights) {
    HW_SIMD_FOR (x, 0, count) {
        float curvature = before[x] + after[x] - 2 * center[x];
        int is_collinear = fabsf(curvature) <= tolerance.absolute + tolerance.relative * center[x];
        sums[x] += is_collinear ? curvature : 0;
        weights[x] += is_collinear ? 2 : 0;
    }
}

/* A one-dimensional box filter that preserves edges and planes. */
HW_VECTORIZED static void filter_depths(const HwConversion *conversion, Tolerance tolerance, const float *input,
                                        bool is_vertical, int radius, float *output) {
    int width = conversion->size.width, height = conversion->size.height;
    g_autofree float *sums = g_new(float, 2 * width);
    float *weights = sums + width;
    for (int y = 0; y < height; y++, input += width, output += width) {
        hw_fill_row(sums, width, 0);
        hw_fill_row(weights, width, 1);
        for (int k = 1; k <= radius && (is_vertical ? k <= MIN(y, height - 1 - y) : 2 * k < width); k++) {
            if (is_vertical)
                add_tap_pair(tolerance, input - (size_t)k * width, input, input + (size_t)k * width, width, sums,
                             weights);
            else
                add_tap_pair(tolerance, input, input + k, input + 2 * k, width - 2 * k, sums + k, weights + k);
        }
        HW_SIMD_FOR (x, 0, width)
            output[x] = input[x] + sums[x] / weights[x];
    }
}

static void smooth_depths(const HwConversion *conversion, Tolerance tolerance, int radii_per_height, float *buffer) {
    g_autofree float *scratch = g_new(float, (size_t)conversion->size.width * conversion->size.height);
    int radius = CLAMP(conversion->size.height / radii_per_height, 1, MAX_RADIUS);
    for (int i = 0; i < ITERATION_COUNT; i++, radius = (radius + 1) / 2) {
        filter_depths(conversion, tolerance, buffer, false, radius, scratch);
        filter_depths(conversion, tolerance, scratch, true, radius, buffer);
    }
}

/* Filters the stored values, whose quantization is uniform. The background is infinite, so that no tap accepts it. */
static void decode_dequantized_depths(const HwConversion *conversion, HwPassReader *reader, float *buffer) {
    size_t width = conversion->size.width;
    int height = conversion->size.height;
    g_autofree float *scratch = g_new(float, width);
    for (int y = 0; y < height; y++) {
        float *stored = buffer + y * width;
        hw_read_pass_row(reader, &conversion->passes[HW_PASS_DEPTH], 0, y, stored);
        memcpy(scratch, stored, width * sizeof *scratch);
        hw_convert_stored_depths(conversion, y, scratch);
        for (size_t x = 0; x < width; x++)
            stored[x] = scratch[x] > 0 ? stored[x] : INFINITY;
    }
    const HwDecodeParameters *parameters = conversion->parameters;
    Tolerance tolerance = {MAX_CURVATURE_IN_STEPS * (float)parameters->depth_step,
                           MAX_CURVATURE_IN_STEPS * (float)parameters->relative_depth_step};
    smooth_depths(conversion, tolerance,
                  parameters->depth_step > COARSE_STEP ? COARSE_RADII_PER_HEIGHT : FINE_RADII_PER_HEIGHT, buffer);
    for (int y = 0; y < height; y++)
        hw_convert_stored_depths(conversion, y, buffer + y * width);
}

static void decode_depths(const HwConversion *conversion, HwPassReader *reader, float *buffer) {
    size_t width = conversion->size.width;
    g_autoptr(HwRow) row = hw_create_row(conversion->size.width, 0);
    for (int y = 0; y < conversion->size.height; y++) {
        hw_decode_alpha(conversion, reader, y, row);
        hw_decode_inverse_depth(conversion, reader, y, row);
        memcpy(buffer + y * width, row->channels[HW_ROW_INVERSE_DEPTH], width * sizeof *buffer);
    }
}

float *hw_create_depth_buffer(const HwConversion *conversion, HwPassReader *reader) {
    float *buffer = g_new(float, (size_t)conversion->size.width * conversion->size.height);
    if (conversion->parameters->depth_step + conversion->parameters->relative_depth_step > 0)
        decode_dequantized_depths(conversion, reader, buffer);
    else
        decode_depths(conversion, reader, buffer);
    if (conversion->parameters->depth_is_soft) {
        hw_sharpen_depth(conversion, reader, buffer);
        smooth_depths(conversion, (Tolerance){.relative = MAX_SEAM_CURVATURE}, COARSE_RADII_PER_HEIGHT, buffer);
    }
    return buffer;
}
