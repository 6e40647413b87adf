/* Detects the shot profile from a bounded sample of the frames on disk. */
#pragma once

#include "shot/shot_private.h"

/* Sets `profile` and `sampled_frames`. The sample does not depend on the requested frames, and a numbered still has
 * that of its sequence. Unreadable frames are skipped; it fails with HW_ERROR_INPUT if the first requested frame is one
 * of them and no other is readable, or if the depth is color-mapped. */
[[nodiscard]] bool hw_sample_shot_profile(HwShot *shot, GError **error);
