/* Encodes an image sequence as a video. */
#pragma once

#include "output/concatenate.h"
#include "output/format.h"

typedef struct {
    HwJoinSpec join; /* `input_paths` is one pattern, or the files of one sequence; `frames` selects from them */
    const HwFormat *format;
    AVRational frame_rate; /* 0 selects the rate in the images' fingerprint, or else the default */
    int frame_step;        /* from hw_parse_frame_step */
    int thread_count;
} HwSequenceSpec;

/* Fails on a gap, and on images of different shots, settings or sizes. Sets `result` to the output's fingerprint. */
[[nodiscard]] bool hw_encode_sequence(const HwSequenceSpec *spec, HwFingerprint *result, GError **error);
