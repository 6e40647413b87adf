/* Lists the images and videos of a directory, with the frames of each sequence as one group. */
#pragma once

#include "core/frame_pattern.h"
#include "input/source.h"

typedef struct {
    char *path;              /* of the first frame */
    HwFramePattern *pattern; /* null if the name has no frame number */
    GArray *frames;          /* int, ascending */
} HwFileGroup;

/* Returns the HwFileGroups, sorted by name. Omits hidden files and hatchwash's own outputs. If `other_names` is not
 * null, it receives the sorted names of the remaining entries, which include the subdirectories. */
[[nodiscard]] GPtrArray *hw_list_file_groups(const char *directory, GPtrArray *other_names, GError **error);

[[nodiscard]] HwSource *hw_open_file_group(const HwFileGroup *group, GError **error);

/* Whether two paths differ, but only in version numbers, as shot_v001.exr and shot_v002.exr do. */
bool hw_differ_only_in_version(const char *first, const char *second);
