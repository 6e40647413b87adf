/* The fingerprint in each output's comment field: digests of everything that its pixels depend on. A resume compares it
 * to find outdated files, and a join to check that chunks belong together. It contains no path. */
#pragma once

#include "formats/libav.h"

/* A longer comment is split into sub-blocks of this size in a GIF. */
constexpr size_t HW_GIF_SUB_BLOCK_SIZE = 255;

/* The digests of the passes on both sides of a video's start or end. 0 means unknown. */
typedef struct {
    uint64_t inner_digest; /* the video's own first or last frame */
    uint64_t outer_digest; /* the adjacent frame of the shot, if it was on disk */
} HwChunkBoundary;

typedef struct {
    uint64_t preset_digest;   /* the preset, the render options and the program's version */
    uint64_t bindings_digest; /* the pass bindings and conventions */
    uint64_t profile_digest;  /* the shot profile */
    uint64_t encoding_digest;
    AVRational frame_rate;   /* of the shot, before dividing by `frame_step` */
    uint64_t content_digest; /* the input files; for a video, see hw_add_frame_content */

    /* Videos only: the bytes of an image file must not depend on the frame range of the job. */
    int first_frame;
    int frame_count;
    int frame_step;           /* 0 if the frames are unevenly spaced */
    uint64_t timeline_digest; /* the frame numbers and the audio file's content */

    /* The rest is for joining, and is ignored by a resume. 0 means unknown. */
    uint64_t shot_name_digest;
    int is_default_frame_rate;              /* images only: 1 if neither the input nor --fps gave the rate */
    int shot_first_frame, shot_frame_count; /* videos only: the range that was on disk, including gaps */
    HwChunkBoundary start, end;             /* videos only */
} HwFingerprint;

/* Sets `first_frame`, `frame_count`, `frame_step` and `timeline_digest`. `default_step` is used if there is only one
 * frame. `audio_path` may be null. */
[[nodiscard]] bool hw_set_fingerprint_timeline(HwFingerprint *fingerprint, const GArray *frames, int default_step,
                                               const char *audio_path, GError **error);

/* Adds a frame to a video's `content_digest`. That is a sum over frames, so the digests of chunks add up to the digest
 * of the whole video. */
void hw_add_frame_content(HwFingerprint *video, int frame, uint64_t frame_content_digest);

/* Returns the frame rate divided by the frame step. */
AVRational hw_get_playback_rate(const HwFingerprint *fingerprint);

/* For a video, the length does not depend on the values of the digests. Free with g_free. */
char *hw_format_fingerprint(const HwFingerprint *fingerprint);

/* Returns false if the video has no fingerprint. */
bool hw_read_video_fingerprint(const HwAvInput *video, HwFingerprint *fingerprint);

/* Returns false if the file has no fingerprint or is truncated. */
bool hw_read_file_fingerprint(const char *path, HwFingerprint *fingerprint);

/* Compares the settings that all frames of a job share. Returns a noun phrase for the first difference, or null. */
const char *hw_describe_settings_difference(const HwFingerprint *a, const HwFingerprint *b);
