/* Detects a depth that was estimated or enlarged; see gbuffer/sharpen_depth.h. */
#pragma once

#include "analysis/sample_grid.h"

/* Whether the depth's discontinuities are ramps of several pixels. */
bool hw_detect_soft_depth(const HwSampleGrid *grid);
