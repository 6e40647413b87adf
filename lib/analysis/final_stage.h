/* The last stage of detection. */
#pragma once

#include "analysis/detection_state.h"

/* Sets the camera of the result, and completes its conventions. */
void hw_finish_detection(HwDetectionState *state);
