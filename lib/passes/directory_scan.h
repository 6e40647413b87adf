/* Selects the files of one shot in a directory. */
#pragma once

#include "core/error.h"

/* Appends HwSources to `sources`: the multilayer file or sequence, if there is one, and then the files that are named
 * after a pass or are in a subdirectory that is. For each, appends the stem that names its pass to `stems`. Fails if
 * the directory has no images, or several shots or versions. */
[[nodiscard]] bool hw_scan_directory(const char *directory, GPtrArray *sources, GPtrArray *stems, GError **error);
