/* Resolves --fps against the frame rate of the input. */
#pragma once

#include "core/warnings.h"
#include "shot/shot.h"

#include <libavutil/rational.h>

constexpr int HW_DEFAULT_FRAME_RATE = 24;

/* Returns `rate` unless it is 0, else the shot's rate, else HW_DEFAULT_FRAME_RATE. */
AVRational hw_resolve_frame_rate(AVRational rate, const HwShotInfo *shot);

/* For a video from a sequence whose rate is unknown. */
void hw_warn_about_default_frame_rate(HwWarnings *warnings);
