/* Finds the frame rate of a shot's passes. */
#pragma once

#include "passes/pass_bindings.h"

/* Sets `fps` to a numerator and a denominator, or to zeros if no source determines the rate. The result does not
 * depend on which frames are requested. */
void hw_detect_frame_rate(const HwPassBindings *bindings, int fps[2]);
