/* Loads presets from built-in names, files and text, following `extends`. */
#pragma once

#include "core/warnings.h"
#include "preset/preset.h"

/* Free with g_strfreev. */
char **hw_list_builtin_presets(void);

/* `name` is a built-in name, a path, or a name in the search path. */
[[nodiscard]] HwPreset *hw_load_preset(const char *name, GError **error);

/* `name` names the preset, also in errors. Relative paths start at `directory`; if null, at the current directory. */
[[nodiscard]] HwPreset *hw_parse_preset(const char *text, const char *name, const char *directory, GError **error);

/* Applies a file to each HwPreset, as --override does; see override.h. */
[[nodiscard]] bool hw_apply_override_file(GPtrArray *presets, const char *path, HwWarnings *warnings, GError **error);
