/* Values that vary over time, by keyframes(), or over the image, by mix(). */
#pragma once

#include "preset/value.h"

/* Different selectors in one value. A shader interpolates between 2 to the power of their number of samples. */
constexpr unsigned HW_MAX_MIX_MASKS = 4;

/* A frame, and a position at which each mask is either 0 or 1. */
typedef struct {
    int frame;
    const GPtrArray *masks; /* HwValue; may be null */
    unsigned corner;        /* bit i is set if masks[i] is 1; all other masks are 0 */
    double pixels_per_mm;   /* canvas pixels, for lengths in mm */
} HwSamplePoint;

/* Returns whether `text` is a call of keyframes() or mix(). */
bool hw_is_varying_text(const char *text);

/* Parses the call in `value->text`, and sets the other members. */
[[nodiscard]] bool hw_parse_varying_value(HwValue *value, const char *directory, GError **error);

/* Writes `value->numbers->len` numbers. */
void hw_sample_value(const HwValue *value, HwSamplePoint point, double *numbers);

/* Fails if a length in mm is outside the parameter's range. */
[[nodiscard]] bool hw_check_millimeters(const HwValue *value, double pixels_per_mm, GError **error);

/* Returns the least number at any frame and position. */
double hw_find_value_minimum(const HwValue *value);

/* Extends the range of frames to include the value's keys. */
void hw_extend_keyframe_range(const HwValue *value, int *first_frame, int *last_frame);

/* Appends each of `other` to `masks`, unless that has one with the same selector. Both hold HwValues. */
void hw_merge_masks(GPtrArray *masks, const GPtrArray *other);

/* Returns the index in `masks` of the one with the selector of `mask`, or -1. */
int hw_find_mask_index(const GPtrArray *masks, const HwValue *mask);
