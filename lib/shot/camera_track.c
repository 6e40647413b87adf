#include "shot/camera_track.h"

#include <string.h>

static const double *get_sample(const HwCameraTrack *track, unsigned index) {
    return (const double *)track->samples->data + (size_t)index * (1 + track->component_count);
}

static int compare_frames(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

void hw_init_camera_track(HwCameraTrack *track, int component_count, bool is_per_frame) {
    *track = (HwCameraTrack){component_count, is_per_frame,
                             g_array_new(false, false, (1 + component_count) * sizeof(double))};
}

void hw_add_track_sample(HwCameraTrack *track, int frame, const double *components) {
    double sample[1 + HW_MAX_TRACK_COMPONENTS] = {frame};
    memcpy(sample + 1, components, track->component_count * sizeof *components);
    g_array_append_vals(track->samples, sample, 1);
}

bool hw_sort_camera_track(HwCameraTrack *track, GError **error) {
    g_array_sort(track->samples, compare_frames);
    for (unsigned i = 1; i < track->samples->len; i++)
        if (*get_sample(track, i) == *get_sample(track, i - 1))
            return hw_fail(error, HW_ERROR_USAGE, "frame %.0f occurs twice", *get_sample(track, i));
    return true;
}

const double *hw_find_track_sample(const HwCameraTrack *track, int frame) {
    unsigned index = 0;
    if (!track->samples ||
        (track->is_per_frame && !g_array_binary_search(track->samples, &(double){frame}, compare_frames, &index)))
        return nullptr;
    return get_sample(track, index) + 1;
}

void hw_clear_camera_track(HwCameraTrack *track) {
    g_clear_pointer(&track->samples, g_array_unref);
}
