/* Fits a camera's axes and lens so that the normals computed from the depth pass agree with the normal pass.
 * The eye cannot be recovered this way. */
#pragma once

#include "camera/camera_fit.h"

/* Searches over several initial lenses, and over both handednesses unless one is fixed. */
void hw_fit_camera_to_normals(HwCameraFit *fit, const GArray *samples);

/* Continues from the result of hw_fit_camera_to_normals, with more samples. */
void hw_refine_normal_fit(HwCameraFit *fit, const GArray *samples);

/* Sets only the cost and the median residual. */
void hw_evaluate_normal_fit(HwCameraFit *fit, const GArray *samples);
