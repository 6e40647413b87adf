/* Derives what conversion needs from what detection decides. */
#pragma once

#include "analysis/detection.h"

/* `camera` is that of the frame, in the world space of the passes. If `fixed_heading`, the world is rotated about its
 * up axis so that the camera faces +Y. */
HwDecodeParameters hw_complete_decode_parameters(const HwDetectionResult *detection, const HwDetectionInput *input,
                                                 const HwCamera *camera, bool fixed_heading);

/* Whether the converted pixels depend on the camera. */
bool hw_conversion_needs_camera(const HwDecodeParameters *parameters, HwNormalSpace normal_space);
