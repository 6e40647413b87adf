/* Quantizes rows of floats into the G-buffer's formats, and interleaves them into quads. */
#pragma once

#include "gbuffer/row.h"

/* Writes quad row `quad_y` of every plane and matte, from pixel `first_x` of the rows on. Overwrites the scratch
 * arrays of `top` and, for an odd width, the pixel after the last one that is packed. */
void hw_pack_quad_row(HwGBuffer *gbuffer, int quad_y, HwRow *top, HwRow *bottom, int first_x);
