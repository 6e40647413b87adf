/* The first stage of the row pipeline: the passes that are not colors. */
#pragma once

#include "gbuffer/conversion.h"

/* Sets the row's alpha, inverse depth and normals and, if required, its objects, rest positions and UVs. */
void hw_decode_geometry(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row);
