/* The JSON file of --shot: conventions, a camera and a profile. It is written by hand, printed by `inspect --json`, or
 * written by --report.
 */
#pragma once

#include "analysis/conventions.h"
#include "camera/camera.h"
#include "core/warnings.h"
#include "shot/camera_track.h"

#include <jansson.h>

typedef enum : int {
    HW_TRACK_POSE,       /* matrix_world */
    HW_TRACK_FOV,        /* horizontal_fov */
    HW_TRACK_FOCAL,      /* focal */
    HW_TRACK_VIEW_WIDTH, /* view_width */
    HW_TRACK_CENTER,     /* centre */
    HW_TRACK_COUNT,
} HwTrackKey;

typedef struct {
    char *path;
    HwConventions conventions;
    HwCameraTrack tracks[HW_TRACK_COUNT];
    json_t *camera_constants; /* the members of "camera" that are not per frame, as they were written */
    json_t *reported_values;  /* the "fps", "view_layer" and "stereo_view" that `inspect` printed; they set nothing */
    json_t *profile;          /* see profile_json.h; may be null */
    bool is_lens_measured;    /* `inspect` measured the lens on one frame, so it is not applied to the others */
    int fps[2];               /* from the Blender add-on's note; else zeros */
} HwShotFile;

typedef struct {
    const char *path;
    int first_frame, last_frame; /* the cameras of other frames are checked, but not kept */
    HwProjection projection;     /* of --projection; 0 if it is not given */
    bool has_fov;                /* whether --fov is given */
    HwWarnings *warnings;
} HwShotFileSpec;

/* Fails with HW_ERROR_INPUT if the file cannot be read as JSON, and with HW_ERROR_USAGE if a key is unknown, has no
 * effect, or has an invalid value. */
[[nodiscard]] HwShotFile *hw_load_shot_file(const HwShotFileSpec *spec, GError **error);

/* Sets what the file specifies of the frame's camera, whose `orthographic` must be set. Fails with HW_ERROR_INPUT if a
 * per-frame value is missing. */
[[nodiscard]] bool hw_get_shot_file_camera(const HwShotFile *file, int frame, HwCameraMetadata *metadata,
                                           GError **error);

void hw_free_shot_file(HwShotFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwShotFile, hw_free_shot_file)
