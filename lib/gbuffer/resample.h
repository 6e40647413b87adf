/* A streaming resampler from the crop of the passes to the G-buffer's size. It may reduce both dimensions, and enlarge
 * the width for pixels that are wider than tall. */
#pragma once

#include "gbuffer/conversion.h"

typedef struct HwResampler HwResampler;

HwResampler *hw_create_resampler(const HwConversion *conversion, int width, int height);
void hw_free_resampler(HwResampler *resampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwResampler, hw_free_resampler)

/* Sets the inclusive range of source rows that output row `y` covers. */
void hw_get_source_rows(const HwResampler *resampler, int y, int *first_y, int *last_y);

/* Call this for each of those rows in order, with the row above it. After the last, `output` is complete. */
void hw_resample_row(HwResampler *resampler, int y, int source_y, const HwRow *above, const HwRow *source,
                     HwRow *output);
