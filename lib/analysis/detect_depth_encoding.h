/* What the stored depths reveal without a camera. */
#pragma once

#include "analysis/detection.h"
#include "analysis/sample_grid.h"

/* Sets the background depth, whether depth is premultiplied, and an initial depth kind for fit_depth_kind.h. */
void hw_detect_depth_encoding(const HwDetectionInput *input, const HwSampleGrid *grid, HwDetectionResult *result);

/* Sets `background` and its tolerance. They stay unset for NAN, and for a depth that is background in every file. */
void hw_set_background_depth(HwDecodeParameters *parameters, const HwChannelBinding *binding, double depth);

/* Whether there are valid depths, and all lie in [0, 1]. */
bool hw_is_depth_in_unit_range(const HwSampleGrid *grid);

/* Whether the depth pass is a false-color image, and not one scalar in one or all of its channels. */
bool hw_is_depth_color_mapped(const HwSampleGrid *grid);
