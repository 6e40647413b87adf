/* The "profile" object of a shot file: a HwShotProfile but for its conventions, which have their own object. */
#pragma once

#include "analysis/profile.h"

#include <jansson.h>

/* The values of "source" in a camera, by HwCameraSource. */
extern const char *const hw_camera_source_names[];

json_t *hw_serialize_profile(const HwShotProfile *profile, const HwPassBindings *bindings);

/* Fails with HW_ERROR_USAGE if a key is unknown or has an invalid value. */
[[nodiscard]] bool hw_validate_profile(const json_t *object, GError **error);

/* Whether `object` has every key, so that nothing is left to detect. */
bool hw_is_profile_complete(const json_t *object);

/* Whether `object` lists no passes, or exactly those of `bindings`. */
bool hw_profile_matches_passes(const json_t *object, const HwPassBindings *bindings);

/* Sets the members that a valid `object` has. If `scene_only`, skips those that depend on the passes or the camera. */
void hw_apply_profile(const json_t *object, bool scene_only, HwShotProfile *profile);
