/* Converts IEEE 754 half-precision samples to floats, exactly. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* `step` is the number of bytes between samples, which need no alignment. */
void hw_convert_halves(const uint8_t *halves, ptrdiff_t step, int count, float *restrict values);

/* Takes the low and the high bytes of the samples in separate arrays, as EXR's ZIP compression stores them. */
void hw_convert_split_halves(const uint8_t *low_bytes, const uint8_t *high_bytes, int count, float *restrict values);
