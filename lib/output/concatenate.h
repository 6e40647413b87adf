/* Joins video chunks into one video without re-encoding. */
#pragma once

#include "core/progress.h"
#include "core/warnings.h"
#include "output/fingerprint.h"

typedef struct {
    const GPtrArray *input_paths; /* in any order */
    const GArray *frames;         /* the frames that the output must have; may be null */
    const char *output_path;
    const char *audio_path; /* may be null */
    HwProgressCallback progress_callback;
    void *progress_data;
    HwWarnings *warnings;
    const atomic_bool *canceled; /* may be null */
} HwJoinSpec;

/* Fails on a gap, an overlap, or chunks of different shots or settings. Sets `result` to the output's fingerprint. */
[[nodiscard]] bool hw_join_chunks(const HwJoinSpec *spec, HwFingerprint *result, GError **error);
