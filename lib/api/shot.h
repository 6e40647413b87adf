/* The public shot, and the conversion of its spec. */
#pragma once

#include "job/prefetcher.h"

#include <hatchwash/shot.h>

/* A deep copy of a HatchwashShotSpec, as a HwShotSpec. */
typedef struct {
    HwShotSpec spec;
    int frame_step; /* as stated in the frame range; 0 if there is no range */

    /* The memory that `spec` points to. */
    GStringChunk *strings;
    GArray *options, *frames;
} HwOwnedShotSpec;

/* Clear `result` also on failure. */
[[nodiscard]] bool hw_convert_shot_spec(const HatchwashShotSpec *spec, HwWarnings *warnings, HwOwnedShotSpec *result,
                                        GError **error);
void hw_clear_owned_shot_spec(HwOwnedShotSpec *spec);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HwOwnedShotSpec, hw_clear_owned_shot_spec)

struct HatchwashShot {
    HwOwnedShotSpec source;
    HwPrefetcher *prefetcher; /* keeps a single frame's G-buffer from one job to the next */
    HatchwashShotInfo info;
    bool has_job;
};
