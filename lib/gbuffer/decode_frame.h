/* The entry points of this module: sample a frame for the shot profile, and convert a frame's passes to a G-buffer.
 * They fail with HW_ERROR_INPUT if a file cannot be read. */
#pragma once

#include "analysis/frame_camera.h"
#include "gbuffer/gbuffer.h"

typedef struct {
    const HwDetectionInput *input;
    const HwShotProfile *profile;
    const GPtrArray *mattes; /* HwFrameMask, in the order of HwGBuffer.mattes */
    HwPlaneSet planes;
    double exposure; /* stops */
    int thread_count;
} HwDecodeRequest;

/* Fills `gbuffer`, whose size must come from hw_compute_gbuffer_size. `camera` is the frame's, before any crop. */
[[nodiscard]] bool hw_decode_frame(const HwDecodeRequest *request, HwGBuffer *gbuffer, HwFrameCamera *camera,
                                   GError **error);

/* Returns the samples of all passes that detection reads. `is_coarse` is as for hw_create_sample_grid. */
[[nodiscard]] HwSampleGrid *hw_sample_frame(const HwDetectionInput *input, bool is_coarse, int thread_count,
                                            GError **error);
