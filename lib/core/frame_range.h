/* Parses and formats lists of frame numbers. */
#pragma once

#include "core/error.h"

/* Frame numbers are in [-HW_MAX_FRAME_NUMBER, HW_MAX_FRAME_NUMBER]. */
constexpr int HW_MAX_FRAME_NUMBER = 999'999'999;

/* Parses an optionally negative frame number at `*text` and advances past it. Fails if it is out of range. */
[[nodiscard]] bool hw_scan_frame_number(const char **text, int *frame);

/* Parses ranges separated by commas or spaces: `5`, `1-100`, `1..100`, `1:100`, `-10--1` or `100-1`. A step is written
 * `x2`, `step2`, `by2` or `every2`; `y2` selects the frames that `x2` skips. Returns a non-empty array of int, in
 * input order and without duplicates. */
[[nodiscard]] GArray *hw_parse_frames(const char *text, GError **error);

/* Returns the step if `text` is a single range, and otherwise 1. */
int hw_parse_frame_step(const char *text);

/* Formats an array of int for a message, such as "1-3, 7, 10-20x2". Long lists are truncated. Free with g_free. */
char *hw_format_frames(const GArray *frames);
