/* The texture of a preset's LUT file, for inputs from 0 to 1.
 *
 * The texture's first `width` slices are the 3D table, red fastest. If the file starts with per-channel operations,
 * such as a 1D table or a domain, the remaining slices hold a shaper: three curves from the inputs to coordinates in
 * the 3D table, with one sample per texel. shaders/api/lut.glsl applies both. */
#pragma once

#include "core/error.h"
#include "texture/texture.h"

[[nodiscard]] HwTexture *hw_read_lut(const char *path, GError **error);
