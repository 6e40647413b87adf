/* Updates a tag in a finished Matroska or WebM file. FFmpeg writes the tags with the header, before the frames. */
#pragma once

#include "output/atomic_file.h"

/* Replaces the tag value `old_value` by `new_value`, which must have the same length, and updates the CRC. */
[[nodiscard]] bool hw_replace_matroska_tag(const HwAtomicFile *file, const char *old_value, const char *new_value,
                                           GError **error);
