/* Opens an image file with the reader for its format. */
#pragma once

#include "formats/image_file.h"

/* Reads the header. The format is detected from the content. Errors name the file. */
[[nodiscard]] HwImageFile *hw_open_image_file(const char *path, GError **error);

/* The same, with the channels of the stereo view `view`, or of the default view if it is null. A mono file ignores
 * `view`; a stereo file without it is an error. */
[[nodiscard]] HwImageFile *hw_open_image_view(const char *path, const char *view, GError **error);

/* Returns whether `path` ends with a dot and one of the null-terminated lowercase `extensions`, in any letter case. */
bool hw_has_extension(const char *path, const char *const *extensions);
