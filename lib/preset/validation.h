/* The checks that need a whole preset. */
#pragma once

#include "preset/preset.h"

/* Fails for a reference to an unknown mask, for a cycle of masks, and for keyframes that span too many frames. Errors
 * start with the origin of the value. */
[[nodiscard]] bool hw_validate_preset(const HwPreset *preset, GError **error);

/* Returns the [mask] section called `name`. Fails with a spelling suggestion. */
[[nodiscard]] const HwSection *hw_find_named_mask(const HwPreset *preset, const char *name, GError **error);

/* Sets the frames of the preset's first and last key; `first_frame` is the greater if there is none. */
void hw_get_keyframe_range(const HwPreset *preset, int *first_frame, int *last_frame);
