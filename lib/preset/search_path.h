/* The directories in which presets are found by name: HATCHWASH_PRESET_PATH, then the XDG directories. */
#pragma once

#include <glib.h>

/* Returns the absolute path of the first NAME.ini that is not in `excluded_paths`, or null. */
char *hw_find_preset_file(const char *name, GPtrArray *excluded_paths);

/* Returns the paths of the preset files, sorted by name within each directory. Of files with the same name, only the
 * first is listed. Free with g_strfreev. */
char **hw_list_search_path_files(void);

/* Returns the file name without its extension. Free with g_free. */
char *hw_derive_preset_name(const char *path);
