/* A progressive blue-noise point set as a lookup texture for the [stipple] layer: for any n, the first n dots are
 * evenly spread.
 *
 * The texture has three layers per density level, and each level has 1 / sqrt(2) times the dots of the one before. A
 * texel lists the first four dots near it: x and y, in sixteenths of a texel from its corner plus 128, and the rank,
 * as a fraction of the level's dots. */
#pragma once

#include "texture/texture.h"

HwTexture *hw_create_stipple_pattern(void);
