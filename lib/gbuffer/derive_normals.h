/* Substitutes for a missing normal pass. */
#pragma once

#include "gbuffer/conversion.h"

/* Computes row `y` of world-space normals from the depth buffer. Without one, all normals face the camera. */
void hw_derive_normals(const HwConversion *conversion, int y, float *const normal[3]);
