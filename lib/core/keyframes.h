/* The syntax and the timing of `keyframes(FRAME: VALUE, ... [, INTERPOLATION])`, for any type of value. */
#pragma once

#include "core/error.h"

constexpr int HW_MAX_KEYFRAMES = 10'000;
/* Between the first and the last key of a curve, or of a preset. */
constexpr int HW_MAX_KEYFRAME_SPAN = 100'000;

/* Returns whether `text` starts with `name` and an opening parenthesis. */
bool hw_is_call(const char *text, const char *name);

/* Returns the trimmed arguments of a call, which are separated by commas outside of parentheses and double quotes.
 * Argument `max_count` holds all that remain. Free with g_strfreev. */
[[nodiscard]] char **hw_split_call(const char *text, unsigned max_count, GError **error);

typedef enum : int { HW_INTERPOLATION_LINEAR, HW_INTERPOLATION_SMOOTH, HW_INTERPOLATION_STEP } HwInterpolation;

typedef struct {
    GArray *frames; /* int, ascending; at least one */
    char **texts;   /* of each key's value */
    HwInterpolation interpolation;
} HwKeyframes;

/* `text` must satisfy hw_is_call(text, "keyframes"). */
[[nodiscard]] HwKeyframes *hw_parse_keyframes(const char *text, GError **error);

/* Free with g_free. */
char *hw_format_keyframes(const HwKeyframes *keyframes);

/* Returns the index of the key that applies at `frame`. `next_weight` is that of the following key, and is 0 at a key
 * and outside of the keys' range. */
unsigned hw_locate_keyframe(const HwKeyframes *keyframes, int frame, double *next_weight);

/* Chains the frames and the interpolation to `digest`, without the values. */
uint64_t hw_digest_keyframe_timing(uint64_t digest, const HwKeyframes *keyframes);

void hw_free_keyframes(HwKeyframes *keyframes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwKeyframes, hw_free_keyframes)
