/* The output of one preset: a video, a stream, or one image file per frame. */
#pragma once

#include "output/fingerprint.h"
#include "output/format.h"

typedef struct {
    char *name;       /* for messages: the path of a single file, or else the pattern */
    GPtrArray *paths; /* one for a video or a stream, or one per frame */
    bool is_stream;   /* the only path receives all frames in order; see output/stream.h */
    unsigned frame_count;
    bool *up_to_date;          /* per frame: the existing output is kept */
    unsigned skipped_count;    /* up-to-date frames */
    unsigned written_count;    /* committed frames; valid after the job has run */
    HwFingerprint fingerprint; /* for an image sequence, without the content digest, which differs per file */
} HwOutputTarget;

typedef struct {
    const char *path; /* see path_template.h; for images, it may also have a frame placeholder */
    const char *preset_name, *shot_name;
    const HwFormat *format;
    const GArray *frames;
    bool is_sequence; /* `frames` are, or are part of, a sequence; an ambiguous placeholder is otherwise literal text */
} HwOutputTargetSpec;

[[nodiscard]] HwOutputTarget *hw_create_output_target(const HwOutputTargetSpec *spec, GError **error);

void hw_free_output_target(HwOutputTarget *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwOutputTarget, hw_free_output_target)
