/* Turns a preset's image or LUT value into a texture. */
#pragma once

#include "preset/value.h"
#include "texture/texture.h"

/* Reads the value's files, or generates the built-in texture that it names, as in `builtin:hatch`. */
[[nodiscard]] HwTexture *hw_load_texture(const HwValue *value, GError **error);
