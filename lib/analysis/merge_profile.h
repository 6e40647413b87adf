/* Combines the analyses of a few frames into the shot profile. */
#pragma once

#include "analysis/measure_scene.h"
#include "analysis/profile.h"

typedef struct {
    int number;
    HwDetectionResult detection;
    HwSceneMeasurement scene;
    bool is_color_mapped; /* the depth pass */
} HwFrameAnalysis;

/* Whether the frame has enough geometry to confirm its conventions and its camera. */
bool hw_is_analysis_conclusive(const HwFrameAnalysis *analysis);

/* `frames` has at least one item, in ascending order. Each value comes from the earliest frame that determines it, so
 * that appending frames rarely changes the profile. `input` may be that of any frame. */
HwShotProfile hw_merge_frame_analyses(const HwFrameAnalysis *frames, int frame_count, const HwDetectionInput *input);
