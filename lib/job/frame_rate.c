#include "job/frame_rate.h"

AVRational hw_resolve_frame_rate(AVRational rate, const HwShotInfo *shot) {
    if (rate.num)
        return rate;
    return shot->fps[0] ? (AVRational){shot->fps[0], shot->fps[1]} : (AVRational){HW_DEFAULT_FRAME_RATE, 1};
}

void hw_warn_about_default_frame_rate(HwWarnings *warnings) {
    hw_warn(warnings, "the input does not specify a frame rate, so the video plays at %d fps; set it with --fps",
            HW_DEFAULT_FRAME_RATE);
}
