/* What the stages of hw_detect_conventions share. Private to this module. */
#pragma once

#include "analysis/detection.h"
#include "analysis/sample_grid.h"

typedef struct {
    const HwDetectionInput *input;
    const HwSampleGrid *grid;
    HwDetectionResult *result;
    HwCameraFit fit; /* the camera so far, in the world space of the passes */
    bool has_pose, fixed_projection;
} HwDetectionState;
