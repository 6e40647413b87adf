/* The coordinate systems of HwConventions, and heuristics that choose among them. `samples` hold HwSurfaceSample. */
#pragma once

#include "analysis/conventions.h"
#include "camera/camera_fit.h"

/* Returns the matrix from the world of `conventions` to the canonical one: right-handed, Z up. */
HwMatrix hw_get_world_conversion(const HwConventions *conventions);

/* Returns HW_UPRIGHT_AXES in the world of `conventions`. */
static inline HwMatrix hw_get_upright_axes(const HwConventions *conventions) {
    return hw_multiply(HW_UPRIGHT_AXES, hw_get_world_conversion(conventions));
}

/* Returns the matrix from `space`, which is not HW_SPACE_WORLD, to view space. */
HwMatrix hw_get_view_conversion(HwNormalSpace space);

/* Returns the space whose view conversion is within 3 degrees of `camera_axes`, or else HW_SPACE_WORLD. */
HwNormalSpace hw_match_view_space(const HwMatrix *camera_axes);

/* Returns `default_axis` unless the least upright of the cameras is clearly more upright for the other axis. If
 * `is_default_reliable`, it is also kept for a camera that looks straight down. */
HwUpAxis hw_infer_up_axis_from_cameras(const HwMatrix *camera_axes, int camera_count, HwUpAxis default_axis,
                                       bool is_default_reliable);

/* Returns the fraction of the samples whose normals point away from `camera`. */
double hw_measure_back_facing_fraction(const GArray *samples, const HwCamera *camera);

/* These three use only the distribution of the normals. */
HwNormalSpace hw_infer_space_from_normals(const GArray *samples);
HwUpAxis hw_infer_up_axis_from_normals(const GArray *samples, HwUpAxis default_axis);
/* Returns the axes of an upright camera that the normals face. Its angles are quantized, so that they rarely change. */
HwMatrix hw_infer_camera_axes_from_normals(const GArray *samples, const HwMatrix *to_canonical_world);
