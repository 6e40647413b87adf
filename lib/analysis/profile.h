/* The shot profile: every decision about a shot that is not one frame's pose, or its focal length in a zoom.
 * A frame's G-buffer is a pure function of its passes, the options and the profile. */
#pragma once

#include "analysis/detection.h"
#include "analysis/scene_statistics.h"

typedef enum : int {
    HW_LENS_CONSTANT, /* that of the profile */
    HW_LENS_FITTED,   /* to each frame's passes */
    HW_LENS_FROM_HEADER,
    HW_LENS_FROM_USER,
} HwLensSource;

typedef struct {
    /* Its camera has the lens if `has_lens`, and the pose if `has_pose`, that serve where a frame determines none. */
    HwDetectionResult detection;
    bool has_lens, has_pose;
    HwLensSource lens_source;
    bool
        fixed_heading; /* the world turns with the camera about its up axis, because some frames do not show the turn */
    HwSceneStatistics scene;
} HwShotProfile;
