/* The built-in texture of the [brushes] layer. */
#pragma once

#include "texture/texture.h"

/* Returns one tiling image. Its channels are the paint coverage of four brushes: pools, sweeps, dabs and spatter. */
HwTexture *hw_create_brush_atlas(void);
