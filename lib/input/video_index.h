/* Lists a video's coded frames, and maps the frames of a constant-rate timeline to them. */
#pragma once

#include "formats/av_decoder.h"

typedef struct {
    int64_t timestamp;      /* in the stream's time base */
    int64_t seek_timestamp; /* for hw_seek_av_decoder */
    bool is_keyframe;
    int display_count; /* how many frames of the timeline show it; 1 at a constant frame rate */
} HwCodedFrame;

typedef struct {
    GArray *coded_frames;  /* HwCodedFrame, in presentation order */
    GArray *timeline;      /* int: for each frame at `frame_rate`, an index into `coded_frames` */
    AVRational frame_rate; /* zeros if unknown */
    bool has_pts; /* the timestamps identify decoded frames; else frames are counted from the start, without seeking */
} HwVideoIndex;

/* Reads all packets of `file`, since a container's own frame count is often missing or estimated. Fails if the file is
 * truncated. Errors give the cause only. */
[[nodiscard]] HwVideoIndex *hw_build_video_index(HwInputFile *file, GError **error);

/* Returns the index of the coded frame with this timestamp, or -1. */
int hw_find_coded_frame(const HwVideoIndex *index, int64_t timestamp);

static inline HwCodedFrame *hw_get_coded_frame(const HwVideoIndex *index, int coded_index) {
    return &g_array_index(index->coded_frames, HwCodedFrame, coded_index);
}

void hw_free_video_index(HwVideoIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwVideoIndex, hw_free_video_index)
