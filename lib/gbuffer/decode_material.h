/* Decodes the passes that identify non-diffuse materials: emission, glossy color and transmission color; and
 * the denoising passes. */
#pragma once

#include "gbuffer/conversion.h"

/* Adds the emission to the row's albedo and light. Sets the non-diffuse channel to the fraction that the passes prove,
 * `row->glass_fraction` to the part of it that is transmission, and `row->max_non_diffuse` to the fraction that they
 * allow. The other colors must be decoded. */
void hw_decode_materials(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row);
