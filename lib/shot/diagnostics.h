/* Warnings about a shot's inputs and settings. */
#pragma once

#include "analysis/frame_camera.h"
#include "shot/shot.h"

/* Warns about options and shot file values that cannot affect this shot's passes. */
void hw_warn_unused_settings(const HwShot *shot);

/* Warns about missing or degraded passes, and about settings that contradict the profile or one frame's camera. */
void hw_warn_detection_problems(const HwShot *shot, const HwDetectionInput *input, int frame,
                                const HwFrameCamera *camera);

/* Returns how a pass is substituted, such as "from the depth"; null if the pass is used, or has no substitute. */
const char *hw_describe_derivation(const HwDecodeParameters *parameters, HwPass pass);
