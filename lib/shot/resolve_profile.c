#include "shot/resolve_profile.h"

#include "analysis/depth_kind.h"
#include "shot/profile_json.h"
#include "shot/sample_profile.h"

/* Whether `conventions` specify all that applies to the passes that `parameters` use. */
static bool are_conventions_complete(const HwConventions *conventions, const HwDecodeParameters *parameters) {
    bool has_depth_mapping = conventions->depth_kind &&
                             (hw_has_depth_range(conventions) || !hw_depth_kind_has_range(conventions->depth_kind));
    return conventions->up_axis && conventions->handedness && conventions->projection &&
           (!hw_uses_pass(parameters, HW_PASS_NORMAL) || (conventions->normal_encoding && conventions->normal_space)) &&
           (!hw_uses_pass(parameters, HW_PASS_DEPTH) || has_depth_mapping) &&
           (!hw_uses_pass(parameters, HW_PASS_LIGHT) || conventions->light_kind);
}

/* Whether the user has added, removed or replaced a part of the camera since `object` was printed. */
static bool is_camera_outdated(const HwShot *shot, const json_t *object, const HwShotProfile *saved) {
    HwCameraMetadata user;
    HwProjection projection = shot->settings.overrides.projection;
    if (!hw_is_profile_complete(object) ||
        !hw_get_shot_camera(shot, shot->bindings->reference_frame->number, &user, nullptr))
        return false;
    return user.has_pose != (saved->detection.camera_source == HW_CAMERA_FROM_USER) ||
           user.has_lens != (saved->lens_source == HW_LENS_FROM_USER) ||
           (projection && projection != hw_get_projection(&saved->detection.camera));
}

bool hw_resolve_shot_profile(HwShot *shot, GError **error) {
    const HwShotFile *file = shot->settings.shot_file;
    if (!file || !file->profile)
        return hw_sample_shot_profile(shot, error);

    HwShotProfile saved = {
        .detection = {.conventions = shot->settings.overrides, .confirmed = ~0U, .lens_known = true}};
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++)
        saved.detection.parameters.passes |= (unsigned)hw_has_pass(shot->bindings, pass) << pass;
    hw_apply_profile(file->profile, false, &saved);
    bool matches_passes = hw_profile_matches_passes(file->profile, shot->bindings);
    bool is_outdated = !matches_passes || is_camera_outdated(shot, file->profile, &saved);
    if (!is_outdated && hw_is_profile_complete(file->profile) &&
        are_conventions_complete(&saved.detection.conventions, &saved.detection.parameters)) {
        shot->profile = saved;
        return true;
    }
    if (!matches_passes)
        hw_warn(shot->warnings,
                "%s: \"profile\" is of a shot with other passes, so only its scale, light and background apply; "
                "create it again with `hatchwash inspect --json`",
                file->path);
    if (!hw_sample_shot_profile(shot, error))
        return false;
    hw_apply_profile(file->profile, is_outdated, &shot->profile);
    return true;
}
