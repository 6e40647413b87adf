#include "render/wobble.h"

#include <math.h>

uint32_t hw_hash_seed(uint32_t seed) {
    seed = (seed ^ seed >> 16) * 0x7FEB352DU;
    seed = (seed ^ seed >> 15) * 0x846CA68BU;
    return seed ^ seed >> 16;
}

bool hw_is_wobble_timing(const HwPreset *preset, const HwValue *value) {
    const HwSection *wobble = hw_find_section(preset, "wobble");
    return value == hw_find_value(wobble, "hold") || value == hw_find_value(wobble, "start");
}

static double get_hold_frame_count(const HwPreset *preset) {
    return hw_get_number(hw_find_section(preset, "wobble"), "hold");
}

/* In a loop the frame number wraps first, so that a hold across the seam keeps one index. */
int64_t hw_compute_wobble_index(const HwPreset *preset, const HwRenderSpec *spec, int frame) {
    int64_t period = spec->loop_frames;
    int64_t elapsed = frame - (int64_t)hw_get_number(hw_find_section(preset, "wobble"), "start");
    return (int64_t)floor((double)(period ? (elapsed % period + period) % period : elapsed) /
                          get_hold_frame_count(preset));
}

HwFrameBlock hw_compute_frame_block(const HwPreset *preset, const HwRenderSpec *spec, int frame) {
    int64_t index = hw_compute_wobble_index(preset, spec, frame);
    double seconds = (double)index * get_hold_frame_count(preset) / spec->fps;
    HwFrameBlock block = {{(float)seconds, 0}, hw_hash_seed(hw_hash_seed(spec->seed) + (uint32_t)index + 1)};
    if (spec->loop_frames) {
        double radius = spec->loop_frames / spec->fps / (2 * G_PI), angle = seconds / radius;
        block.time[0] = (float)(radius * sin(angle));
        block.time[1] = (float)(radius * (1 - cos(angle)));
    }
    return block;
}
