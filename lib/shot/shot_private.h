/* The state of a HwShot, for the files of this module. */
#pragma once

#include "analysis/profile.h"
#include "shot/settings.h"

struct HwShot {
    HwShotSettings settings;
    HwPassBindings *bindings;
    HwCameraMetadata memory_camera; /* takes the place of a header's camera */
    HwShotInfo info;
    HwWarnings *warnings;
    int thread_count; /* for the profile and for hw_describe_shot */

    HwShotProfile profile;
    GArray *sampled_frames; /* int: those that the profile was detected from; empty if a shot file gave all of it */

    /* Set by hw_select_shot_inputs. */
    HwPlaneSet selected_planes;
    GPtrArray *mask_sources; /* HwMaskSource */
};

/* Returns a shot with default settings and no bindings. */
HwShot *hw_create_shot(HwWarnings *warnings);

/* Fills `info`, once the settings, the bindings and the profile are complete. */
void hw_init_shot_info(HwShot *shot);

/* Sets `metadata` to the user's camera for frame `number`. A still has one camera for all frames. */
[[nodiscard]] bool hw_get_shot_camera(const HwShot *shot, int number, HwCameraMetadata *metadata, GError **error);

/* Sets all of `input` but the user's camera. It borrows from `shot` and `frame`. */
void hw_init_detection_input(const HwShot *shot, const HwFrame *frame, HwDetectionInput *input);

/* Returns a HwFrameMask for each of the shot's mask sources. `warnings` may be null. */
[[nodiscard]] GPtrArray *hw_create_frame_masks(const HwShot *shot, const HwFrame *frame, HwWarnings *warnings,
                                               GError **error);

/* Sets `digests` as hw_digest_shot_frame does, from an open frame and its HwFrameMasks. */
[[nodiscard]] bool hw_digest_open_frame(const HwShot *shot, const HwFrame *frame, const GPtrArray *masks,
                                        uint64_t *digests, GError **error);
