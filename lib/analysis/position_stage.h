/* The stage of detection that uses the position pass. */
#pragma once

#include "analysis/detection_state.h"

/* Verifies the specified camera or fits one, and chooses whether depth comes from the depth or the position pass. */
void hw_analyze_positions(HwDetectionState *state);

/* Fits one frame's camera, for conventions that are already detected. Returns false, and leaves `fit` unchanged, if the
 * samples do not determine it. */
bool hw_track_camera_by_positions(const HwDetectionResult *detection, const HwSampleGrid *grid, HwCameraFit *fit);
