/* Decodes a row's alpha and inverse depth. */
#pragma once

#include "gbuffer/conversion.h"

/* Sets `row->alpha`, which is 1 if the alpha is not used. */
void hw_decode_alpha(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row);

/* Sets the inverse depth from the depth pass, else from the position pass, else to a constant. Reads `row->alpha`, and
 * overwrites the scratch arrays. */
void hw_decode_inverse_depth(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row);

/* Converts row `y` of the depth pass to inverse depth, in place. */
void hw_convert_stored_depths(const HwConversion *conversion, int y, float *values);

/* Returns the inverse depth of geometry at the planar `depth`, which may be infinite. */
double hw_compute_inverse_depth(const HwConversion *conversion, double depth);
