/* Selects objects and materials by name in a frame's Cryptomattes, and extracts their coverage. */
#pragma once

#include "core/warnings.h"
#include "passes/pass_reader.h"

/* The selected ids of one Cryptomatte type. */
typedef struct {
    GArray *layers; /* HwChannelBinding, as in HwCryptomatteType */
    GArray *ids;    /* uint32_t, sorted */
} HwCryptomatteSelection;

/* Returns the HwCryptomatteSelections for `patterns` (see name_pattern.h), of which there is at least one. Warns about
 * a pattern that matches no name in the manifests. Fails if the frame has no usable Cryptomatte. */
[[nodiscard]] GPtrArray *hw_select_cryptomatte_ids(const HwFrame *frame, const char *view_layer,
                                                   const GPtrArray *patterns, HwWarnings *warnings, GError **error);

/* Writes the total coverage of the selected ids in row `y`. Overwrites both `scratch` rows. */
void hw_read_cryptomatte_row(const HwCryptomatteSelection *selection, HwPassReader *reader, int y, int width,
                             float *const scratch[2], float *coverage);
