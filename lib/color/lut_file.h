/* Reads LUT files in any format of OpenColorIO, such as .cube, .clf, .csp, .3dl and .spi3d. */
#pragma once

#include "color/transform.h"

/* Appends the file's leading per-channel operations to `curves`, and the others to `table`; these may be the same
 * transform. Sets `grid_size` to that of the 3D table that follows the curves, or to 0. */
[[nodiscard]] bool hw_read_lut_file(const char *path, HwColorTransform *curves, HwColorTransform *table, int *grid_size,
                                    GError **error);
