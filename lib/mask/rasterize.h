/* Computes the rows of a mask in one frame. Values are 1 where the selector matches, and 0 elsewhere. */
#pragma once

#include "core/warnings.h"
#include "mask/mask_source.h"
#include "passes/pass_reader.h"

/* A HwMaskSource with the channels and Cryptomatte ids of one frame. Threads may share it. */
typedef struct HwFrameMask HwFrameMask;

/* `mask_source` and `frame` must outlive the result. `warnings` may be null. */
[[nodiscard]] HwFrameMask *hw_create_frame_mask(const HwMaskSource *mask_source, const HwFrame *frame,
                                                const char *view_layer, HwWarnings *warnings, GError **error);

/* Adds pointers to the HwChannelBindings that hw_read_mask_row reads. */
void hw_list_mask_channels(const HwFrameMask *mask, GPtrArray *bindings);

/* Chains the selected Cryptomatte ids to `digest`. They are all that an embedded or sidecar manifest contributes. */
uint64_t hw_digest_mask_ids(uint64_t digest, const HwFrameMask *mask);

/* First step: writes the union of the terms that are read from images. Overwrites the three `scratch` rows. */
void hw_read_mask_row(const HwFrameMask *mask, HwPassReader *reader, int y, int width, float *const scratch[3],
                      float *values);

/* One row of decoded geometry. */
typedef struct {
    int width;
    const float *inverse_depth; /* decreases with the distance */
    const float *coverage;      /* 0 in the background */
    float *scratch;
    /* Converts a distance along the view axis, which may be infinite, to a value of `inverse_depth`. */
    double (*encode_depth)(const void *data, double depth);
    const void *encode_data;
} HwMaskGeometry;

/* Second step: adds the `depth:` and `sky:` terms to `values`. */
void hw_apply_mask_geometry(const HwFrameMask *mask, const HwMaskGeometry *geometry, float *values);

void hw_free_frame_mask(HwFrameMask *mask);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwFrameMask, hw_free_frame_mask)
