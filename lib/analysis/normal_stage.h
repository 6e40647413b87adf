/* The stage of detection that uses the normal pass. */
#pragma once

#include "analysis/detection_state.h"

/* Detects the normals' space, and fits what earlier stages left unknown of the depth kind and the camera. */
void hw_analyze_normals(HwDetectionState *state);

/* Fits what is not fixed of one frame's axes and lens, for conventions that are already detected. The axes must be
 * fixed unless the normals are in world space. Returns false, and leaves `fit` unchanged, if there are too few samples.
 */
bool hw_track_camera_by_normals(const HwDetectionResult *detection, const HwDetectionInput *input,
                                const HwSampleGrid *grid, HwCameraFit *fit);
