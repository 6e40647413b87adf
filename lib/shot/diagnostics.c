#include "shot/diagnostics.h"

#include "shot/convention_options.h"
#include "shot/shot_private.h"

#include <string.h>

/* The relative difference above which a number in a shot file is not the one that this shot has. */
static constexpr double MAX_RELATIVE_DIFFERENCE = 0.01;

static void warn_unused_option(const HwShot *shot, const char *option, const char *reason) {
    hw_warn(shot->warnings, "--%s has no effect: %s", option, reason);
}

static void warn_unused_options(const HwShot *shot) {
    static const struct {
        HwConventionKey key;
        HwPass pass;
    } dependencies[] = {{HW_CONVENTION_NORMAL_ENCODING, HW_PASS_NORMAL},
                        {HW_CONVENTION_NORMAL_SPACE, HW_PASS_NORMAL},
                        {HW_CONVENTION_DEPTH_KIND, HW_PASS_DEPTH},
                        {HW_CONVENTION_LIGHT_KIND, HW_PASS_LIGHT}};
    const HwPassBindings *bindings = shot->bindings;
    const HwConventions *options = &shot->settings.option_conventions;
    for (size_t i = 0; i < G_N_ELEMENTS(dependencies); i++) {
        g_autofree char *reason = g_strdup_printf("the shot has no %s pass", hw_pass_names[dependencies[i].pass]);
        if (options->values[dependencies[i].key] && !hw_has_pass(bindings, dependencies[i].pass))
            warn_unused_option(shot, hw_get_convention_option(dependencies[i].key), reason);
    }
    if (hw_has_depth_range(options) && !hw_has_pass(bindings, HW_PASS_DEPTH))
        warn_unused_option(shot, "depth-range", "the shot has no depth pass");
    if (!isnan(options->background) && !hw_has_pass(bindings, HW_PASS_DEPTH))
        warn_unused_option(shot, "background", "the shot has no depth pass");
    if (hw_has_pass(bindings, HW_PASS_INDIRECT) && !hw_has_pass(bindings, HW_PASS_LIGHT))
        warn_unused_option(shot, "indirect", "it is added to the light pass, and the shot has none");
    if (shot->settings.fov > 0 && shot->settings.overrides.projection > HW_PROJECTION_PERSPECTIVE)
        warn_unused_option(shot, "fov", "only a perspective projection has a field of view");
}

static void warn_ignored_report_value(const HwShot *shot, const char *key, const char *option) {
    hw_warn(shot->warnings, "%s: \"%s\" differs from the shot's, and has no effect; set it with --%s",
            shot->settings.shot_file->path, key, option);
}

/* The values that `inspect` prints for information look as if they could be edited. */
static void warn_ignored_report_values(const HwShot *shot) {
    const json_t *values = shot->settings.shot_file->reported_values;
    const char *view_layer = json_string_value(json_object_get(values, "view_layer"));
    const char *stereo_view = json_string_value(json_object_get(values, "stereo_view"));
    double fps = json_number_value(json_object_get(values, "fps"));
    if (view_layer && strcmp(view_layer, shot->bindings->view_layer) != 0)
        warn_ignored_report_value(shot, "view_layer", "view-layer");
    if (stereo_view && g_strcmp0(stereo_view, shot->bindings->stereo_view) != 0)
        warn_ignored_report_value(shot, "stereo_view", "stereo-view");
    if (fps > 0 &&
        (!shot->info.fps[0] || fabs(fps * shot->info.fps[1] / shot->info.fps[0] - 1) > MAX_RELATIVE_DIFFERENCE))
        warn_ignored_report_value(shot, "fps", "fps");
}

void hw_warn_unused_settings(const HwShot *shot) {
    warn_unused_options(shot);
    if (shot->settings.shot_file)
        warn_ignored_report_values(shot);
}

const char *hw_describe_derivation(const HwDecodeParameters *parameters, HwPass pass) {
    bool has_depth = hw_uses_pass(parameters, HW_PASS_DEPTH), has_position = hw_uses_pass(parameters, HW_PASS_POSITION);
    bool has_albedo = hw_uses_pass(parameters, HW_PASS_ALBEDO), has_beauty = hw_uses_pass(parameters, HW_PASS_BEAUTY);
    bool has_lit_color = hw_uses_pass(parameters, HW_PASS_LIGHT) && parameters->light_includes_albedo;
    if (pass == HW_PASS_LIGHT && has_lit_color && has_beauty && !has_albedo)
        return "from the beauty";
    if (hw_uses_pass(parameters, pass))
        return nullptr;
    switch (pass) {
    case HW_PASS_NORMAL:
        return has_depth ? "from the depth" : has_position ? "from the position" : "as a flat wall";
    case HW_PASS_DEPTH:
        return has_position ? "from the position" : "as a constant";
    case HW_PASS_ALBEDO:
        return has_beauty ? "from the beauty" : has_lit_color ? "from the lit colour" : "as a plain grey";
    case HW_PASS_LIGHT:
        return has_beauty ? "from the beauty" : "from a key light";
    default:
        return nullptr;
    }
}

static void warn_derived_passes(const HwShot *shot, const HwDecodeParameters *parameters) {
    g_autoptr(GString) list = g_string_new(nullptr);
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++) {
        const char *derivation = hw_describe_derivation(parameters, pass);
        if (derivation)
            g_string_append_printf(list, "%s%s %s", list->len ? ", " : "", hw_pass_names[pass], derivation);
    }
    if (list->len > 0)
        hw_warn(shot->warnings, "derived %s; rendering these passes gives a better result", list->str);
}

/* DWA compresses channels named R, G, B and Y lossily. */
static bool is_dwa_lossy(const HwChannelBinding *binding) {
    const HwChannel *channel = hw_get_channel(binding->image, binding->channels[0]);
    return hw_get_part(binding->image, channel->part)->is_dwa &&
           g_regex_match_simple("(^|\\.)[RGBY]$", channel->stored_name, G_REGEX_RAW, 0);
}

static void warn_camera_problems(const HwShot *shot, int frame, const HwFrameCamera *frame_camera) {
    const HwDetectionResult *detection = &shot->profile.detection;
    const HwPassBindings *bindings = shot->bindings;
    bool has_geometry = hw_has_pass(bindings, HW_PASS_DEPTH) || hw_has_pass(bindings, HW_PASS_NORMAL);
    if (!bindings->is_still && has_geometry && !hw_has_pass(bindings, HW_PASS_POSITION) &&
        detection->camera_source < HW_CAMERA_FROM_POSITION)
        hw_warn(shot->warnings, "without a Position pass or a camera, strokes slide over surfaces when the camera "
                                "moves; enable Position, or pass --shot");
    if (!bindings->is_still && frame_camera->is_pose_missing && !shot->profile.scene.fixed_background)
        hw_warn(shot->warnings, "some frames show too little geometry to determine the camera, so the background's "
                                "strokes jump there; pass --shot with {\"profile\": {\"fixed_background\": true}}");

    const HwShotFile *file = shot->settings.shot_file;
    if (detection->position_contradicts_camera && file)
        hw_warn(shot->warnings,
                "%s: the Position pass contradicts the camera; check \"matrix_world\" (camera to world, by rows), its "
                "frame numbers and the lens, or remove them",
                file->path);
    else if (detection->position_contradicts_camera)
        hw_warn(shot->warnings, "the Position pass contradicts --fov, which is the horizontal angle in degrees");

    if (!file || !file->is_lens_measured || shot->settings.fov > 0)
        return;
    const json_t *measured_frame = json_object_get(file->camera_constants, "frame");
    if (measured_frame && json_integer_value(measured_frame) != frame)
        return;
    const HwCamera *camera = &frame_camera->parameters.camera;
    bool is_orthographic = camera->orthographic;
    const double *scale = hw_find_track_sample(&file->tracks[is_orthographic ? HW_TRACK_VIEW_WIDTH : HW_TRACK_FOV], 0);
    if (scale && fabs(*scale / camera->scale - 1) > MAX_RELATIVE_DIFFERENCE)
        hw_warn(shot->warnings,
                "%s: \"%s\" differs from the lens that is measured in each frame, and has no effect; to apply it, "
                "set \"source\" to \"shot file\"",
                file->path, is_orthographic ? "view_width" : "horizontal_fov");
}

void hw_warn_detection_problems(const HwShot *shot, const HwDetectionInput *input, int frame,
                                const HwFrameCamera *camera) {
    const HwDecodeParameters *parameters = &camera->parameters;
    bool uses_depth = hw_uses_pass(parameters, HW_PASS_DEPTH);
    warn_derived_passes(shot, parameters);
    if (parameters->normals_are_clipped)
        hw_warn(shot->warnings,
                "the normal pass has lost its negative values; save it as EXR, or packed as n / 2 + 0.5");
    if (uses_depth && is_dwa_lossy(&input->passes[HW_PASS_DEPTH]))
        hw_warn(shot->warnings, "DWA compression has blurred the depth pass as if it were a color; save it as ZIP");
    if (uses_depth && hw_has_depth_range(&shot->settings.option_conventions) &&
        shot->profile.detection.conventions.depth_kind < HW_DEPTH_NORMALIZED)
        warn_unused_option(shot, "depth-range", "the depth pass stores distances; see --depth-kind");
    warn_camera_problems(shot, frame, camera);
}
