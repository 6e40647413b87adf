/* Model selection: finds the depth kind and the projection for which the depth best agrees with the normals. */
#pragma once

#include "analysis/detection.h"
#include "camera/camera_fit.h"

/* A normal fit with a higher cost confirms nothing. */
constexpr double HW_MAX_CONFIRMING_COST = 3;

typedef struct {
    const HwDetectionInput *input;
    const GArray *samples; /* from hw_select_depth_normal_samples */
    bool is_unit_range;    /* all stored depths lie in [0, 1] */
    bool fixed_projection;
} HwDepthKindSearch;

/* Starts from `fit` and the depth kind of `result`. Updates both, and the depth range if one is fitted. */
void hw_fit_depth_kind(const HwDepthKindSearch *search, HwCameraFit *fit, HwDetectionResult *result);

/* An imprecise focal length would jitter between frames. This rounds it to 1 mm on a 36 mm sensor, or to 5 mm for a
 * telephoto lens, and replaces that of a failed fit with the default. */
void hw_stabilize_focal_length(HwCameraFit *fit, const GArray *samples, bool depth_is_noisy);
