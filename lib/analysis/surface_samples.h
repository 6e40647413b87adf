/* Selects the grid samples that suit each camera fit. Each function returns a new array of HwSurfaceSample. */
#pragma once

#include "analysis/detection.h"
#include "analysis/sample_grid.h"

/* Fewer samples are not fitted. */
constexpr unsigned HW_MIN_SURFACE_SAMPLES = 8;

/* Selects those with positions over the whole stencil and, if `use_depth`, with a depth. */
GArray *hw_select_position_samples(const HwSampleGrid *grid, const HwDecodeParameters *parameters, bool use_depth);

/* Selects those with a normal and depths on one smooth surface. */
GArray *hw_select_depth_normal_samples(const HwDetectionInput *input, const HwSampleGrid *grid,
                                       const HwDecodeParameters *parameters);

/* As hw_select_depth_normal_samples, with depths computed from the positions. */
GArray *hw_select_position_normal_samples(const HwSampleGrid *grid, const HwDecodeParameters *parameters,
                                          const HwCamera *camera);

/* Selects all with a normal, and sets only that and their coordinates. */
GArray *hw_select_normal_samples(const HwSampleGrid *grid, const HwDecodeParameters *parameters);

/* Subsamples those with the commonest normal: a large plane constrains the camera little, and must not dominate. */
GArray *hw_balance_samples_by_normal(const GArray *samples);
