#include "gbuffer/decode_depth.h"

#include "analysis/depth_kind.h"
#include "gbuffer/sample_passes.h"

#include <float.h>

/* The depth of all geometry if no pass determines it. */
constexpr float CONSTANT_DEPTH = 10;

/* Where geometry is premultiplied or defined by alpha, a pixel with a lower alpha is background. */
constexpr float MIN_GEOMETRY_ALPHA = 0.5F;

/* A longer run of NaN is background. */
constexpr int MAX_INVALID_RUN_LENGTH = 8;

constexpr float MIN_DEPTH = 1e-12F;
constexpr float MIN_ORTHOGRAPHIC_INVERSE_DEPTH = 1e-6F;

HW_VECTORIZED static void sanitize_alpha(float *alpha, int width) {
    HW_SIMD_FOR (x, 0, width)
        alpha[x] = fabsf(alpha[x]) <= FLT_MAX ? hw_clamp(alpha[x], 0, 1) : HW_INVALID_VALUE;
    hw_replace_invalid_values(alpha, width, width, 1);
}

void hw_decode_alpha(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row) {
    if (!conversion->parameters->use_alpha) {
        hw_fill_row(row->alpha, row->width, 1);
        return;
    }
    hw_read_and_sample_channel(conversion, reader, HW_PASS_BEAUTY, HW_ALPHA, y, row->alpha);
    if (!hw_are_values_in_range(row->alpha, row->width, false, 1))
        sanitize_alpha(row->alpha, row->width);
}

double hw_compute_inverse_depth(const HwConversion *conversion, double depth) {
    constexpr double MIN_INVERSE_DEPTH = 1e-30; /* above that of the background */
    const HwDecodeParameters *parameters = conversion->parameters;
    if (parameters->camera.orthographic)
        return fmax(1 - (depth - parameters->depth_origin) / hw_get_orthographic_depth_range(conversion),
                    MIN_INVERSE_DEPTH);
    return depth > 0 ? fmax(1 / depth, MIN_INVERSE_DEPTH) : INFINITY;
}

/* From planar depths, in which 0 is background and NaN is invalid. */
HW_VECTORIZED static void invert_depths(const HwConversion *conversion, float *values) {
    const HwDecodeParameters *parameters = conversion->parameters;
    float origin = (float)parameters->depth_origin, slope = (float)(1 / hw_get_orthographic_depth_range(conversion));
    int has_invalid = 0, width = conversion->size.width;
    bool orthographic = parameters->camera.orthographic;
    HW_SIMD_FOR (x, 0, width) {
        float depth = values[x];
        float inverse = orthographic ? hw_max(1 - (depth - origin) * slope, MIN_ORTHOGRAPHIC_INVERSE_DEPTH)
                                     : 1 / hw_max(depth, MIN_DEPTH);
        has_invalid |= depth != depth;
        values[x] = depth != depth ? HW_INVALID_VALUE : depth > 0 ? inverse : 0;
    }
    if (has_invalid)
        hw_replace_invalid_values(values, width, MAX_INVALID_RUN_LENGTH, 0);
}

/* Fractions of the gain. They keep the end of a range from mapping to a depth of 0 or infinity. */
constexpr float MIN_RECIPROCAL_FRACTION = 1e-8F;
constexpr float MIN_LINEAR_FRACTION = 1e-4F;

/* Applies the depth mapping. Writes 0 for the background and NaN for invalid values. */
HW_VECTORIZED static void map_depths(const HwDecodeParameters *parameters, int width, float *values) {
    const HwDepthMapping *mapping = &parameters->depth_mapping;
    float offset = (float)mapping->offset, gain = (float)mapping->gain;
    bool reciprocal = mapping->reciprocal;
    bool takes_root = mapping->exponent == HW_MIST_QUADRATIC, squares = mapping->exponent == HW_MIST_INVERSE_QUADRATIC;
    float min_mapped = mapping->offset == 0 && !parameters->zero_depth_is_near
                           ? MIN_DEPTH
                           : (reciprocal ? MIN_RECIPROCAL_FRACTION : MIN_LINEAR_FRACTION) * fabsf(gain);
    float background = (float)parameters->background, tolerance = (float)parameters->background_tolerance;
    float lower_limit = parameters->zero_depth_is_near ? -1e-6F : 0;
    float max_valid = parameters->infinite_depth_is_invalid ? FLT_MAX : INFINITY;
    HW_SIMD_FOR (x, 0, width) {
        float stored = values[x], linear = takes_root ? sqrtf(hw_max(stored, 0)) : squares ? stored * stored : stored;
        float mapped = hw_max(offset + gain * linear, min_mapped);
        int is_background = (stored <= lower_limit) | (stored >= HW_MAX_STORED_DEPTH) | (stored == HW_MAX_HALF) |
                            (fabsf(stored - background) <= tolerance);
        values[x] = !(fabsf(stored) <= max_valid) ? NAN : is_background ? 0 : reciprocal ? 1 / mapped : mapped;
    }
}

HW_VECTORIZED static void convert_radial_to_planar(const HwConversion *conversion, int y, float *values) {
    int width = conversion->size.width;
    float focal_length = (float)conversion->parameters->camera.scale, ray_step = 1 / (focal_length * (float)width);
    float first_ray_x = (float)hw_get_pixel_offset_x(conversion, 0) / focal_length;
    float ray_y = (float)hw_get_pixel_offset_y(conversion, y) / focal_length;
    HW_SIMD_FOR (x, 0, width) {
        float ray_x = first_ray_x + (float)x * ray_step;
        values[x] /= sqrtf(1 + ray_x * ray_x + ray_y * ray_y);
    }
}

void hw_convert_stored_depths(const HwConversion *conversion, int y, float *values) {
    map_depths(conversion->parameters, conversion->size.width, values);
    if (conversion->parameters->depth_mapping.radial && !conversion->parameters->camera.orthographic)
        convert_radial_to_planar(conversion, y, values);
    invert_depths(conversion, values);
}

static void compute_depths_from_positions(const HwConversion *conversion, float *const positions[3], const float *alpha,
                                          float *depths) {
    constexpr double MAX_LENGTH_SQUARED = 1e24;
    const HwDecodeParameters *parameters = conversion->parameters;
    const HwCamera *camera = &parameters->camera;
    HwMatrix to_pass_world = hw_transpose(parameters->position_to_world);
    HwVector forward = hw_transform(&to_pass_world, camera->axes.row[2]);
    double eye_depth = hw_dot(camera->axes.row[2], camera->eye) - parameters->depth_origin;
    bool eye_is_unknown = hw_length(camera->eye) == 0;
    for (int x = 0; x < conversion->size.width; x++) {
        HwVector position = {positions[0][x], positions[1][x], positions[2][x]};
        double coverage = parameters->geometry_is_premultiplied ? alpha[x] : 1;
        double depth = hw_dot(forward, position) / coverage - eye_depth, length_squared = hw_dot(position, position);
        if (camera->equirectangular)
            depth = hw_distance(hw_transform(&parameters->position_to_world, hw_scale(position, 1 / coverage)),
                                camera->eye);
        bool is_background =
            length_squared == 0 || length_squared > MAX_LENGTH_SQUARED || coverage < MIN_GEOMETRY_ALPHA;
        /* Without a camera, a position still shows that there is geometry. */
        depths[x] = is_background ? 0 : depth <= 0 && eye_is_unknown ? CONSTANT_DEPTH : (float)depth;
    }
}

void hw_decode_inverse_depth(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row) {
    float *values = row->channels[HW_ROW_INVERSE_DEPTH];
    if (hw_uses_pass(conversion->parameters, HW_PASS_DEPTH)) {
        hw_read_and_sample_channel(conversion, reader, HW_PASS_DEPTH, 0, y, values);
        for (int x = 0; conversion->parameters->geometry_is_premultiplied && x < row->width; x++)
            values[x] = row->alpha[x] >= MIN_GEOMETRY_ALPHA ? values[x] / row->alpha[x] : 0;
        hw_convert_stored_depths(conversion, y, values);
        return;
    }
    if (hw_uses_pass(conversion->parameters, HW_PASS_POSITION)) {
        for (int i = 0; i < 3; i++)
            hw_read_pass_row(reader, &conversion->passes[HW_PASS_POSITION], i, y, row->scratch[i]);
        compute_depths_from_positions(conversion, row->scratch, row->alpha, values);
    } else {
        for (int x = 0; x < row->width; x++)
            values[x] = row->alpha[x] >= MIN_GEOMETRY_ALPHA ? CONSTANT_DEPTH : 0;
    }
    invert_depths(conversion, values);
}
