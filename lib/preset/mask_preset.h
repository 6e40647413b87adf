/* Shows a mask as an image. */
#pragma once

#include "preset/preset.h"

/* Returns a preset that draws one mask of `preset` in white on black. `name` is that of a [mask] section or, if it has
 * a colon, a selector. */
[[nodiscard]] HwPreset *hw_create_mask_preset(const HwPreset *preset, const char *name, GError **error);
