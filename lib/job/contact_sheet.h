/* Renders one frame with many presets into a grid of labeled tiles. */
#pragma once

#include "job/job.h"

typedef struct {
    const HwShotSpec *shot;    /* its `frames` has at most one element; default: the first frame */
    const GPtrArray *presets;  /* HwPreset, one per tile */
    const char *const *labels; /* one per tile */
    int column_count;          /* 0 for a nearly square grid */
    HwSize tile_size;          /* zeros for the default */
    uint32_t seed;
    const char *output_path; /* a PNG or JPEG file */
    int thread_count;
    HwProgressCallback progress_callback;
    void *progress_data;
    const atomic_bool *canceled;
    HwWarnings *warnings;
} HwContactSheetSpec;

/* Only one tile's renderer exists at a time, so the tile count affects only the size of the output image. */
[[nodiscard]] bool hw_render_contact_sheet(const HwContactSheetSpec *spec, HwAsyncDevice *device, GError **error);
