/* The first stage of detection, which needs no camera: the normal encoding, blank passes and the light kind. */
#pragma once

#include "analysis/detection.h"
#include "analysis/sample_grid.h"

/* Initializes all of `result`, including the initial depth encoding of detect_depth_encoding.h. */
void hw_detect_encodings(const HwDetectionInput *input, const HwSampleGrid *grid, HwDetectionResult *result);
