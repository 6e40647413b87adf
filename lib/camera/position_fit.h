/* Camera resectioning: fits a camera to samples of the world position pass, by their reprojection error. */
#pragma once

#include "camera/camera_fit.h"

/* Finds the pose and, unless it is fixed, the lens. If `use_depth`, the samples' depths are planar and must agree. */
void hw_fit_camera_to_positions(HwCameraFit *fit, const GArray *samples, bool use_depth);

/* Sets only the cost and the median residual. */
void hw_evaluate_position_fit(HwCameraFit *fit, const GArray *samples, bool use_depth);

/* Whether the samples lie so close to one line of the image that other cameras would fit them equally well. */
bool hw_is_position_fit_degenerate(const HwCameraFit *fit, const GArray *samples);
