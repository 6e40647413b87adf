/* Decides the shot profile: from the shot file, and as far as that leaves it open, from a sample of the frames. */
#pragma once

#include "shot/shot_private.h"

/* Sets `profile` and `sampled_frames`, once the settings and bindings are complete. Fails as hw_sample_shot_profile. */
[[nodiscard]] bool hw_resolve_shot_profile(HwShot *shot, GError **error);
