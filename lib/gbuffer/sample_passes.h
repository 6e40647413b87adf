/* Fills the sample grid for detection: either on its own, or from the rows that a conversion reads anyway. */
#pragma once

#include "gbuffer/conversion.h"

/* These read a row as hw_read_pass_row and hw_read_color_row do, and record it if there is a sample grid. */
void hw_read_and_sample_channel(const HwConversion *conversion, HwPassReader *reader, HwPass pass, int component, int y,
                                float *values);
void hw_read_and_sample_color(const HwConversion *conversion, HwPassReader *reader, HwPass pass, int y,
                              float *const values[3]);

/* Records the channels of row `y` that only detection needs, if there is a sample grid. */
void hw_sample_detection_channels(const HwConversion *conversion, HwPassReader *reader, int y, float *scratch);

/* Whether hw_convert_frame would read all rows that the camera fit needs. */
bool hw_can_sample_while_converting(const HwConversion *conversion);

/* Reads only the sampled rows. Uses only `passes`, `size` and `sample_grid` of `conversion`. */
[[nodiscard]] bool hw_fill_sample_grid(const HwConversion *conversion, int thread_count, GError **error);
