/* The only part of detection that runs on every frame: its camera, by the rules of the shot profile. */
#pragma once

#include "analysis/profile.h"
#include "analysis/sample_grid.h"

typedef struct {
    HwDecodeParameters parameters; /* with the camera */
    bool is_pose_missing;          /* the frame does not determine the pose, so the profile's or a default is used */
} HwFrameCamera;

/* Returns the passes whose samples hw_solve_frame_camera needs, as bits: 1 << HwPass. It is 0 for a known camera. */
unsigned hw_get_camera_fit_passes(const HwShotProfile *profile, const HwDetectionInput *input);

/* A pure function of its arguments. With an empty `grid`, nothing is fitted. */
HwFrameCamera hw_solve_frame_camera(const HwShotProfile *profile, const HwDetectionInput *input,
                                    const HwSampleGrid *grid);
