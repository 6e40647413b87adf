/* Paths of image sequences, whose file name has a frame placeholder: `####`, `@@@@`, `%04d`, `%d`, `$F4` or `$F`. */
#pragma once

#include <glib.h>

typedef struct {
    char *prefix; /* the path before the frame number, including the directory */
    char *suffix;
    int min_digits;
    bool ambiguous; /* the placeholder could also be part of a word, as in `C#.png` */
} HwFramePattern;

/* Returns null if the file name has no placeholder. Text such as `take #2`, `50%dark`, `me@` and `logo@2x` is not a
 * placeholder. If there are several, the last is used, and unambiguous ones take precedence. */
HwFramePattern *hw_parse_frame_pattern(const char *path);

/* Returns the pattern and the frame number of a path whose file name has digits before its extension, else null. */
HwFramePattern *hw_infer_frame_pattern(const char *path, int *frame);

/* A minus sign counts as a digit, as in printf. Free with g_free. */
char *hw_format_frame_path(const HwFramePattern *pattern, int frame);

/* Tests a file name without its directory. The zero padding may or may not count a minus sign as a digit. */
bool hw_match_frame_pattern(const HwFramePattern *pattern, const char *name, int *frame);

/* Accepts null. */
void hw_free_frame_pattern(HwFramePattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwFramePattern, hw_free_frame_pattern)
