/* Digests of all that a shot's G-buffers depend on, for the fingerprints of outputs. They include no paths. */
#pragma once

#include "shot/shot.h"

/* Digests what applies to all frames: the source and layer of each pass, and the options. */
uint64_t hw_digest_shot_settings(const HwShot *shot);

/* Digests the shot profile, whether it was sampled or read from a shot file. */
uint64_t hw_digest_shot_profile(const HwShot *shot);

/* Digests a frame without decoding it. `digests` has one item more than there are selected masks. Item 0 covers the
 * content of the passes and the user's camera. Item 1 + i covers the selector and the inputs of mask i, and does not
 * depend on other masks. Thread-safe. */
[[nodiscard]] bool hw_digest_shot_frame(const HwShot *shot, int frame, uint64_t *digests, GError **error);

/* Computes only item 0 of hw_digest_shot_frame, for any frame on disk, even one that was not requested. */
[[nodiscard]] bool hw_digest_shot_passes(const HwShot *shot, int frame, uint64_t *digest, GError **error);
