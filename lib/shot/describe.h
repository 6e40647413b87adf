/* Describes a shot as JSON. */
#pragma once

#include "shot/shot.h"

#include <jansson.h>

/* Returns what `inspect --json` prints: what was found, assumed and missing. Its camera is that of the first requested
 * frame. */
[[nodiscard]] json_t *hw_describe_shot(HwShot *shot, GError **error);

/* Returns the layer of each pass, the user's settings and the profile, for reports. It has no paths and no per-frame
 * values. */
json_t *hw_describe_shot_settings(const HwShot *shot);
