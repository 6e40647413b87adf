/* Encodes DirectDraw Surface files, in the uncompressed Direct3D 9 layout that all importers read. */
#pragma once

#include <glib.h>

/* `texels` holds the mip levels of a square texture, from the largest, as unpadded rows of 8-bit BGRA. */
GBytes *hw_encode_dds(const GByteArray *texels, int size, int level_count);
