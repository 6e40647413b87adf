#include "shot/describe.h"

#include "analysis/measure_scene.h"
#include "gbuffer/decode_frame.h"
#include "mask/cryptomatte_metadata.h"
#include "mask/mask_layers.h"
#include "shot/convention_options.h"
#include "shot/diagnostics.h"
#include "shot/profile_json.h"
#include "shot/shot_private.h"

/* Paths and layer names need not be valid UTF-8, which JSON requires. */
static json_t *create_json_string(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

/* Adding zero turns -0 into 0. */
static json_t *create_json_vector(HwVector vector) {
    return json_pack("[f, f, f]", vector.x + 0.0, vector.y + 0.0, vector.z + 0.0);
}

static json_t *create_json_frames(const GArray *frames) {
    json_t *numbers = json_array();
    for (unsigned i = 0; i < frames->len; i++)
        json_array_append_new(numbers, json_integer(g_array_index(frames, int, i)));
    return numbers;
}

static void add_format(json_t *description, const HwShot *shot) {
    const HwPassBindings *bindings = shot->bindings;
    json_t *frames = create_json_frames(bindings->frames);
    const int *fps = shot->info.fps;
    json_object_update_new(
        description,
        json_pack("{s:i, s:i, s:o*, s:o, s:b, s:o?, s:s, s:o?}", "width", bindings->width, "height", bindings->height,
                  "pixel_aspect_ratio",
                  bindings->pixel_aspect_ratio != 1 ? json_real(bindings->pixel_aspect_ratio) : nullptr, "frames",
                  frames, "still", bindings->is_still, "fps", fps[0] ? json_real((double)fps[0] / fps[1]) : nullptr,
                  "renderer", hw_source_renderer_names[bindings->renderer], "view_layer",
                  *bindings->view_layer ? create_json_string(bindings->view_layer) : nullptr));
}

static void add_stereo_views(json_t *description, const HwPassBindings *bindings) {
    const GPtrArray *views = hw_get_stereo_views(bindings);
    if (!views)
        return;
    json_t *names = json_array();
    for (unsigned i = 0; i < views->len; i++)
        json_array_append_new(names, create_json_string(views->pdata[i]));
    json_object_set_new(description, "stereo_views", names);
    json_object_set_new(description, "stereo_view", create_json_string(bindings->stereo_view));
}

static void add_color_space(json_t *description, const HwPassBindings *bindings) {
    bool is_assumed;
    g_autofree char *name = hw_describe_pass_color_space(bindings, &is_assumed);
    if (name)
        json_object_set_new(description, "color_space",
                            json_pack("{s:o, s:b}", "name", create_json_string(name), "assumed", is_assumed));
}

static json_t *describe_binding(const HwPassBindings *bindings, const HwPassBinding *binding) {
    const char *path = hw_get_bound_source(bindings, binding->source)->path;
    bool is_single_layer = hw_get_frame_layers(bindings->reference_frame, binding->source)->len == 1;
    const char *source = *binding->layer ? binding->layer : is_single_layer ? path : "RGBA";
    return json_pack("{s:o, s:o}", "source", create_json_string(source), "file", create_json_string(path));
}

static void add_passes(json_t *description, const HwPassBindings *bindings, const HwDecodeParameters *parameters) {
    json_t *passes = json_object(), *derived = json_object(), *missing = json_array();
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++) {
        if (hw_has_pass(bindings, pass))
            json_object_set_new(passes, hw_pass_names[pass], describe_binding(bindings, &bindings->passes[pass]));
        else
            json_array_append_new(missing, json_string(hw_pass_names[pass]));
        const char *derivation = hw_describe_derivation(parameters, pass);
        if (derivation)
            json_object_set_new(derived, hw_pass_names[pass], json_string(derivation));
    }
    json_object_set_new(description, "passes", passes);
    json_object_set_new(description, "derived", derived);
    json_object_set_new(description, "missing", missing);
    g_autoptr(GPtrArray) mask_layers = hw_list_mask_layers(bindings);
    json_t *masks = json_array();
    for (unsigned i = 0; i < mask_layers->len; i++)
        json_array_append_new(masks, create_json_string(mask_layers->pdata[i]));
    json_object_set_new(description, "mask_layers", masks);
    json_object_set_new(description, "cryptomatte",
                        hw_describe_cryptomattes(bindings->reference_frame, bindings->view_layer));
}

static json_t *describe_camera(const HwDecodeParameters *parameters, HwCameraSource source, int frame) {
    const HwCamera *camera = &parameters->camera;
    HwVector forward = camera->axes.row[2], up = hw_scale(camera->axes.row[1], -1);
    HwVector eye = hw_subtract(camera->eye, hw_scale(forward, parameters->depth_origin));
    bool is_eye_known = source >= HW_CAMERA_FROM_POSITION;
    return json_pack("{s:s, s:o, s:o*, s:[f, f], s:s, s:i, s:o*, s:o*, s:o*}", "projection",
                     hw_get_convention_value(HW_CONVENTION_PROJECTION, hw_get_projection(camera)), "horizontal_fov",
                     camera->orthographic || camera->equirectangular
                         ? json_null()
                         : json_real(hw_convert_focal_to_fov(camera->scale)),
                     "view_width", camera->orthographic ? json_real(camera->scale) : nullptr, "centre",
                     camera->center[0], camera->center[1], "source", hw_camera_source_names[source], "frame", frame,
                     "eye", is_eye_known ? create_json_vector(eye) : nullptr, "forward", create_json_vector(forward),
                     "up", create_json_vector(up));
}

/* Returns the names of the options whose values are neither measured nor specified. */
static json_t *list_assumed_options(const HwShot *shot, const HwDetectionResult *detection) {
    json_t *options = json_array();
    for (HwConventionKey key = 0; key < HW_CONVENTION_COUNT; key++)
        if (detection->conventions.values[key] && !hw_is_convention_confirmed(detection, key))
            json_array_append_new(options, json_string(hw_get_convention_option(key)));
    if (hw_has_depth_range(&detection->conventions) && !hw_has_depth_range(&shot->settings.overrides))
        json_array_append_new(options, json_string("depth-range"));
    if (!detection->lens_known && !detection->camera.orthographic)
        json_array_append_new(options, json_string("fov"));
    return options;
}

json_t *hw_describe_shot(HwShot *shot, GError **error) {
    const HwFrame *frame = shot->bindings->reference_frame;
    const HwDetectionResult *detection = &shot->profile.detection;
    HwDetectionInput input;
    hw_init_detection_input(shot, frame, &input);
    if (!hw_get_shot_camera(shot, frame->number, &input.user_camera, error))
        return nullptr;
    g_autoptr(HwSampleGrid) grid = hw_sample_frame(&input, false, shot->thread_count, error);
    if (!grid)
        return nullptr;
    HwFrameCamera camera = hw_solve_frame_camera(&shot->profile, &input, grid);
    json_t *description = json_object();
    add_format(description, shot);
    add_stereo_views(description, shot->bindings);
    add_color_space(description, shot->bindings);
    add_passes(description, shot->bindings, &camera.parameters);
    json_object_set_new(description, "camera",
                        describe_camera(&camera.parameters, detection->camera_source, frame->number));
    json_object_set_new(description, "conventions", hw_serialize_conventions(&detection->conventions));
    json_object_set_new(description, "assumed", list_assumed_options(shot, detection));
    json_object_set_new(description, "profile", hw_serialize_profile(&shot->profile, shot->bindings));
    json_object_set_new(description, "sampled_frames", create_json_frames(shot->sampled_frames));
    json_object_set_new(description, "suggested_exposure",
                        json_real(hw_measure_scene(grid, &camera.parameters).suggested_exposure));
    return description;
}

json_t *hw_describe_shot_settings(const HwShot *shot) {
    const HwShotSettings *settings = &shot->settings;
    json_t *camera = settings->shot_file ? settings->shot_file->camera_constants : nullptr;
    json_t *description =
        json_pack("{s:o, s:f, s:f, s:O?}", "pinned", hw_serialize_conventions(&settings->overrides), "exposure",
                  settings->exposure, "fov", settings->fov, "camera", json_object_size(camera) > 0 ? camera : nullptr);
    json_object_set_new(description, "conventions", hw_serialize_conventions(&shot->profile.detection.conventions));
    json_object_set_new(description, "profile", hw_serialize_profile(&shot->profile, shot->bindings));
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++)
        if (hw_has_pass(shot->bindings, pass))
            json_object_set_new(description, hw_pass_names[pass],
                                create_json_string(shot->bindings->passes[pass].layer));
    return description;
}
