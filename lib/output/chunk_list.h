/* Reads the headers of video chunks, sorts them, and checks that they form one continuous video. */
#pragma once

#include "core/warnings.h"
#include "output/fingerprint.h"

typedef struct {
    const char *path;
    HwFingerprint fingerprint;
    AVCodecParameters *video;
    bool has_audio;
} HwChunk;

/* Returns an array of HwChunk in playback order, which borrows the paths. Fails on a gap, an overlap, or chunks of
 * different shots or settings. */
[[nodiscard]] GArray *hw_read_chunk_list(const GPtrArray *paths, HwWarnings *warnings, GError **error);

/* Returns the frame number at `index` of the chunk. */
int hw_get_chunk_frame(const HwChunk *chunk, int index);
