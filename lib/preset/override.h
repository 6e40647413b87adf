/* Selects the parts of an override file that apply to a preset. */
#pragma once

#include "core/warnings.h"
#include "preset/preset.h"

/* Returns those of `lines`, which it borrows from, that belong to a section of the preset, a named mask, or a layer
 * that sets `enabled`. */
GArray *hw_select_override_lines(const HwPreset *preset, const GArray *lines);

/* Call when the file has been applied to all `presets`. Of the sections that none has, warns about those of a known
 * type, and fails for others. */
[[nodiscard]] bool hw_check_override_sections(const GPtrArray *presets, const GArray *lines, const char *path,
                                              HwWarnings *warnings, GError **error);
