/* The depth mapping of each HwDepthKind. */
#pragma once

#include "analysis/conventions.h"
#include "camera/depth_mapping.h"

/* Blender's Mist pass is a normalized radial depth with a falloff curve. These exponents invert the curves. */
constexpr double HW_MIST_QUADRATIC = 0.5;
constexpr double HW_MIST_LINEAR = 1;
constexpr double HW_MIST_INVERSE_QUADRATIC = 2;

/* Blender's default range, for its default, quadratic falloff. The file records neither. */
constexpr double HW_DEFAULT_MIST_NEAR = 5;
constexpr double HW_DEFAULT_MIST_FAR = 30;

static inline bool hw_depth_kind_has_range(HwDepthKind kind) {
    return kind >= HW_DEPTH_NORMALIZED;
}

static inline bool hw_is_reciprocal_depth_kind(HwDepthKind kind) {
    return kind == HW_DEPTH_INVERSE || kind == HW_DEPTH_Z_BUFFER;
}

/* Whether the stored value is 1 minus that of HW_DEPTH_NORMALIZED or HW_DEPTH_INVERSE. */
static inline bool hw_is_complemented_depth_kind(HwDepthKind kind) {
    return kind == HW_DEPTH_REVERSED || kind == HW_DEPTH_Z_BUFFER;
}

/* A `range` of zeros stands for 0 to 1 or, for the reciprocal kinds, 1 to infinity. `mist_exponent` is 0 unless the
 * depth is Mist. */
HwDepthMapping hw_create_depth_mapping(HwDepthKind kind, const double range[2], double mist_exponent);
