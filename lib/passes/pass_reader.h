/* Reads rows of an open frame's layers. Each thread has its own reader. */
#pragma once

#include "passes/frame.h"

typedef struct HwPassReader HwPassReader;

/* `bindings` points to the HwChannelBindings that will be read. Their images must be loaded. */
HwPassReader *hw_create_pass_reader(const GPtrArray *bindings);

/* Reads row `y` of one component. Writes zeros if the layer lacks the component, or after any read has failed. */
void hw_read_pass_row(HwPassReader *reader, const HwChannelBinding *binding, int component, int y, float *values);

/* Reads the first three components as linear Rec. 709. */
void hw_read_color_row(HwPassReader *reader, const HwChannelBinding *binding, int y, float *const values[3]);

/* Fails with the error of the first read that failed. */
[[nodiscard]] bool hw_check_pass_reader(const HwPassReader *reader, GError **error);

void hw_free_pass_reader(HwPassReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwPassReader, hw_free_pass_reader)
