/* The entry point of this module: detects the conventions and the camera of one frame. */
#pragma once

#include "analysis/detection.h"
#include "analysis/sample_grid.h"

/* A pure function of `input` and `grid`. In order of precedence, it takes the user's overrides, what the samples
 * confirm, the file header, and the renderer's defaults. `grid` may be empty. */
void hw_detect_conventions(const HwDetectionInput *input, const HwSampleGrid *grid, HwDetectionResult *result);

/* Returns the up axis of the renderer's usual host application. */
HwUpAxis hw_get_default_up_axis(const HwDetectionInput *input);
