/* Decodes a row of the normal pass. */
#pragma once

#include "gbuffer/conversion.h"

/* Sets the row's normals, in the canonical world. Overwrites the scratch arrays. */
void hw_decode_normals(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row);
