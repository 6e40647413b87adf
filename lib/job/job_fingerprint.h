/* Computes the fingerprints of a job's outputs. */
#pragma once

#include "job/job.h"

/* Sets each target's fingerprint, except for the digests that are computed while the frames are read. */
[[nodiscard]] bool hw_init_target_fingerprints(HwJob *job, GError **error);

/* For videos that will be rendered: records the digests of the shot's frames just before and after the job's range. */
void hw_digest_adjacent_frames(HwJob *job);

/* Returns the content digest of the image at `frame_index`: of the passes, of the masks that this preset uses, and of
 * the wobble index. `input_digests` is from hw_digest_shot_frame. Thread-safe. */
uint64_t hw_digest_frame_content(const HwJob *job, unsigned preset_index, unsigned frame_index,
                                 const uint64_t *input_digests);

/* Returns the fingerprint for a write of the frames [first_index, first_index + frame_count), which are all rendered
 * from the inputs with these digests. For a video, it also adds them to the target's fingerprint. */
HwFingerprint hw_record_rendered_frames(HwJob *job, unsigned preset_index, unsigned first_index, unsigned frame_count,
                                        const uint64_t *input_digests);
