/* Reads the headers of an OpenEXR file. */
#pragma once

#include "formats/image_file.h"

G_BEGIN_DECLS

/* Fills in `image` from `image->file`, with the channels of the stereo view `view`, or of the default view if it is
 * null. A mono file ignores `view`. Errors give the cause only. */
[[nodiscard]] bool hw_read_exr_header(HwImageFile *image, const char *view, GError **error);

G_END_DECLS
