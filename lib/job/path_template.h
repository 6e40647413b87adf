/* The placeholders {preset} and {shot} in output paths. */
#pragma once

#include "core/error.h"

/* Fails for any other word in braces, unless it is in the name of an existing directory. */
[[nodiscard]] bool hw_check_path_template(const char *path, GError **error);

/* The names are inserted literally. Free with g_free. */
char *hw_expand_path_template(const char *text, const char *preset_name, const char *shot_name);

/* Returns the name of a directory, or of a file or pattern without its extension and frame placeholder. `input` may be
 * null. Free with g_free. */
char *hw_derive_shot_name(const char *input);
