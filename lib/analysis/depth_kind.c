#include "analysis/depth_kind.h"

constexpr double MIN_NEAR = 1e-6;
constexpr double MAX_FAR = 1e9;

HwDepthMapping hw_create_depth_mapping(HwDepthKind kind, const double range[2], double mist_exponent) {
    bool is_mist = mist_exponent > 0;
    HwDepthMapping mapping = {.gain = 1,
                              .exponent = is_mist ? mist_exponent : 1,
                              .reciprocal = hw_is_reciprocal_depth_kind(kind),
                              .radial = kind == HW_DEPTH_RADIAL || is_mist};
    if (hw_depth_kind_has_range(kind) && range[1] > 0) {
        mapping.offset = mapping.reciprocal ? 1 / range[1] : range[0];
        mapping.gain = (mapping.reciprocal ? 1 / fmax(range[0], MIN_NEAR) : fmin(range[1], MAX_FAR)) - mapping.offset;
    } else if (is_mist) {
        mapping.offset = HW_DEFAULT_MIST_NEAR;
        mapping.gain = HW_DEFAULT_MIST_FAR - HW_DEFAULT_MIST_NEAR;
    }
    if (hw_is_complemented_depth_kind(kind)) {
        mapping.offset += mapping.gain;
        mapping.gain = -mapping.gain;
    }
    return mapping;
}
