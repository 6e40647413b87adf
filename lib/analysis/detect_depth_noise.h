/* Detects the per-pixel depth noise that gbuffer/denoise_depth.h removes. */
#pragma once

#include "analysis/detection.h"
#include "analysis/sample_grid.h"

/* Whether the depth oscillates from pixel to pixel where the normals are uniform. Needs both passes. */
bool hw_detect_depth_noise(const HwDetectionInput *input, const HwSampleGrid *grid,
                           const HwDecodeParameters *parameters);
