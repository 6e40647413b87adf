#include "analysis/decode_sample.h"

#include "formats/color.h"

#include <float.h>

HwVector hw_get_sample_vector(const HwGridSample *sample, HwStencilPixel pixel, HwSampledChannel channel) {
    constexpr double MAX_LENGTH_SQUARED = 1e30;
    const float *values = &sample->stencil[pixel][channel];
    HwVector vector = {values[0], values[1], values[2]};
    return hw_dot(vector, vector) < MAX_LENGTH_SQUARED ? vector : (HwVector){};
}

HwVector hw_get_sample_color(const HwGridSample *sample, HwSampledChannel channel) {
    HwVector color = {hw_get_center_value(sample, channel), hw_get_center_value(sample, channel + 1),
                      hw_get_center_value(sample, channel + 2)};
    return isfinite(hw_dot(color, color)) ? color : (HwVector){};
}

HwVector hw_unpack_normal(HwVector stored, bool is_srgb, bool is_packed) {
    if (is_srgb)
        stored = (HwVector){hw_decode_srgb(stored.x), hw_decode_srgb(stored.y), hw_decode_srgb(stored.z)};
    return is_packed ? hw_subtract(hw_scale(stored, 2), (HwVector){1, 1, 1}) : stored;
}

HwVector hw_restore_clipped_normal(HwVector clipped, int axis) {
    constexpr double QUANTIZATION_MARGIN = 0.02; /* of the squared length, at 8 bits */
    double lost_length = sqrt(fmax(1 - QUANTIZATION_MARGIN - hw_dot(clipped, clipped), 0));
    return hw_normalize(hw_subtract(clipped, hw_scale(HW_IDENTITY.row[axis], lost_length)));
}

HwVector hw_decode_sample_normal(const HwDecodeParameters *parameters, const HwGridSample *sample,
                                 HwStencilPixel pixel) {
    bool is_packed = parameters->normal_encoding != HW_NORMAL_SIGNED;
    HwVector normal = hw_unpack_normal(hw_get_sample_vector(sample, pixel, HW_SAMPLED_NORMAL),
                                       parameters->normals_are_srgb, is_packed);
    double length_squared = hw_dot(normal, normal);
    if (length_squared < HW_MIN_NORMAL_LENGTH_SQUARED || (is_packed && length_squared > HW_MAX_NORMAL_LENGTH_SQUARED))
        return (HwVector){};
    return parameters->normals_are_clipped ? hw_restore_clipped_normal(normal, parameters->clipped_normal_axis)
                                           : normal;
}

bool hw_sample_has_normal(const HwDecodeParameters *parameters, const HwGridSample *sample) {
    return hw_uses_pass(parameters, HW_PASS_NORMAL) &&
           hw_length(hw_decode_sample_normal(parameters, sample, HW_CENTER)) > 0;
}

bool hw_sample_has_depth(const HwDecodeParameters *parameters, const HwGridSample *sample, HwStencilPixel pixel) {
    double depth = hw_get_sample_depth(sample, pixel);
    return hw_is_valid_depth(depth) && !(fabs(depth - parameters->background) <= parameters->background_tolerance);
}

bool hw_sample_has_geometry(const HwDecodeParameters *parameters, const HwGridSample *sample) {
    if (hw_uses_pass(parameters, HW_PASS_NORMAL) && !hw_sample_has_normal(parameters, sample))
        return false;
    if (hw_uses_pass(parameters, HW_PASS_DEPTH))
        return hw_sample_has_depth(parameters, sample, HW_CENTER);
    if (hw_uses_pass(parameters, HW_PASS_POSITION))
        return hw_length(hw_get_sample_position(sample, HW_CENTER)) > 0;
    return !parameters->use_alpha || hw_get_center_value(sample, HW_SAMPLED_ALPHA) > 0;
}

double hw_get_depth_step(const HwChannelBinding *binding, double depth) {
    if (binding->image->bits)
        return (binding->image->is_lossy ? 2.0 : 1.0) / ((1 << binding->image->bits) - 1);
    HwSampleType type = hw_get_sample_type(binding);
    return type == HW_SAMPLE_UINT32 ? 1 : depth * (type == HW_SAMPLE_HALF ? HW_HALF_EPSILON : FLT_EPSILON);
}

HwVector hw_convert_ray_space_normal(HwVector normal, HwVector ray) {
    HwVector forward = hw_normalize(ray), right = hw_normalize((HwVector){forward.z, 0, -forward.x});
    HwMatrix to_view = hw_transpose((HwMatrix){{right, hw_cross(forward, right), forward}});
    return hw_transform(&to_view, normal.z > 0 ? hw_negate(normal) : normal);
}
