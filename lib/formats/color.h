/* Converts colors from a file's color space to linear Rec. 709. */
#pragma once

#include "core/vector_math.h"
#include "formats/image_file.h"

/* Returns a static table that maps each 8-bit or 16-bit integer to 0..1, linearized from sRGB if `srgb`. */
const float *hw_get_decoding_table(int bits, bool srgb);

double hw_decode_srgb(double value);
double hw_encode_srgb(double value);

/* Applies the transfer function of `space`. For PQ and HLG, 1 is the HDR reference white of 203 cd/m2. */
double hw_linearize_value(const HwColorSpace *space, double value);

/* Returns false if the part needs no conversion: its primaries are those of Rec. 709, unknown or degenerate. */
bool hw_get_color_matrix(const HwPart *part, HwMatrix *to_rec709);

/* Multiplies `count` planar RGB pixels by `matrix`, in place. */
void hw_transform_rows(const HwMatrix *matrix, float *const rows[3], int count);
