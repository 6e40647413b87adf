/* One property of a shot file's camera: a constant, or a value for each frame. */
#pragma once

#include "core/error.h"

constexpr int HW_MAX_TRACK_COMPONENTS = 12;

typedef struct {
    int component_count;
    bool is_per_frame;
    GArray *samples; /* null if the file lacks the property; each is a frame number and the components, as doubles */
} HwCameraTrack;

void hw_init_camera_track(HwCameraTrack *track, int component_count, bool is_per_frame);

/* `frame` is ignored unless the track is per frame. */
void hw_add_track_sample(HwCameraTrack *track, int frame, const double *components);

/* Call it after adding all samples. Fails with HW_ERROR_USAGE if a frame occurs twice. */
[[nodiscard]] bool hw_sort_camera_track(HwCameraTrack *track, GError **error);

/* Returns the components, or null if the track has none for `frame`. */
const double *hw_find_track_sample(const HwCameraTrack *track, int frame);

void hw_clear_camera_track(HwCameraTrack *track);
