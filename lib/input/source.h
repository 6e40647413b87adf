/* The source of a pass or mask: a still image, an image sequence or a video. Errors name the file. */
#pragma once

#include "core/frame_pattern.h"
#include "input/image_reader.h"
#include "input/video_decoder.h"

/* Exactly one of `still`, `pattern` and `video` is set. */
typedef struct {
    char *path;         /* for a sequence, the pattern, written with # */
    GArray *frames;     /* int, ascending. A video starts at 1. A still has the number in its name, or 1. */
    HwImageFile *still; /* used for every frame */
    HwFramePattern *pattern;
    HwVideoDecoder *video;
    char *view;            /* the selected stereo view; null for the default */
    bool holds_end_frames; /* frames before its first or after its last repeat that one */
} HwSource;

/* `path` is a file if one of that name exists, else a frame pattern, which must match at least one file. */
[[nodiscard]] HwSource *hw_open_source(const char *path, GError **error);

/* Takes ownership of `pattern` and of `frames`, which must be ascending. */
HwSource *hw_create_sequence_source(HwFramePattern *pattern, GArray *frames);

/* Takes ownership of `image`. */
HwSource *hw_create_image_source(HwImageFile *image);

/* Selects the stereo view for all frames, as in hw_open_image_view. Call it before opening a frame. */
[[nodiscard]] bool hw_select_source_view(HwSource *source, const char *view, GError **error);

/* Fails with a list of the `frames` that the source lacks. */
[[nodiscard]] bool hw_check_source_frames(const HwSource *source, const GArray *frames, GError **error);

/* Returns the path of the file that holds `frame`. Free it with g_free. */
char *hw_get_source_path(const HwSource *source, int frame);

/* Thread-safe. */
[[nodiscard]] HwImageFile *hw_open_source_frame(const HwSource *source, int frame, GError **error);

/* Returns the same as hw_digest_image_file of that frame, without parsing or decoding it. Thread-safe. */
[[nodiscard]] bool hw_digest_source_frame(const HwSource *source, int frame, uint64_t *digest, GError **error);

/* Return whether `name` has the extension of a supported image or video format. */
bool hw_has_image_extension(const char *name);
bool hw_has_video_extension(const char *name);

/* Returns whether the image or video at `path` has hatchwash's comment; false if it is unreadable. */
bool hw_is_hatchwash_output(const char *path);

/* A GCompareFunc for frame numbers. */
int hw_compare_frames(const void *a, const void *b);

void hw_free_source(HwSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwSource, hw_free_source)
