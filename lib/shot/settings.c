#include "shot/settings.h"

#include "core/suggestion.h"
#include "shot/convention_options.h"

#include <string.h>

void hw_init_shot_settings(HwShotSettings *settings) {
    *settings =
        (HwShotSettings){.option_conventions = HW_UNSPECIFIED_CONVENTIONS, .overrides = HW_UNSPECIFIED_CONVENTIONS};
}

/* Returns where the value of an option that needs no parsing is stored; null for other options. */
static const char **find_text_option(const char *key, HwPassQuery *query, const char **shot_file_path) {
    for (HwPass pass = 0; pass < HW_PASS_CRYPTOMATTE; pass++)
        if (strcmp(key, hw_pass_names[pass]) == 0)
            return &query->pass_options[pass];
    return strcmp(key, "shot") == 0          ? shot_file_path
           : strcmp(key, "view-layer") == 0  ? &query->view_layer
           : strcmp(key, "stereo-view") == 0 ? &query->stereo_view
                                             : hw_find_color_option(&query->color, key);
}

static bool fail_unknown_option(const char *key, GError **error) {
    static const char *const other_keys[] = {"exposure", "fov", "shot", "view-layer", "stereo-view"};
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    hw_list_convention_options(keys);
    hw_list_color_options(keys);
    for (HwPass pass = 0; pass < HW_PASS_CRYPTOMATTE; pass++)
        g_ptr_array_add(keys, (void *)hw_pass_names[pass]);
    for (size_t i = 0; i < G_N_ELEMENTS(other_keys); i++)
        g_ptr_array_add(keys, (void *)other_keys[i]);
    g_autofree char *suggestion = hw_format_suggestion(key, keys, 1);
    return hw_fail(error, HW_ERROR_USAGE, "unknown shot option%s", suggestion);
}

static bool parse_value_option(HwShotSettings *settings, const HwShotOptionValue *option, GError **error) {
    bool has_unit;
    if (strcmp(option->key, "exposure") == 0 && hw_is_call(option->value, "keyframes"))
        return hw_parse_exposure_curve(option->value, HW_MAX_EXPOSURE_STOPS, &settings->exposure_curve, error);
    if (strcmp(option->key, "exposure") == 0)
        return hw_parse_option_number(option->value, -HW_MAX_EXPOSURE_STOPS, HW_MAX_EXPOSURE_STOPS, &settings->exposure,
                                      error);
    if (strcmp(option->key, "fov") == 0)
        return hw_parse_fov(option->value, &settings->fov, &has_unit, error) &&
               (has_unit || hw_check_fov_unit(settings->fov, error)) &&
               hw_validate_camera_lens(&(HwCamera){.scale = hw_convert_fov_to_focal(settings->fov)}, error);
    if (hw_is_convention_option(option->key))
        return hw_parse_convention(&settings->option_conventions, option->key, option->value, error);
    return fail_unknown_option(option->key, error);
}

bool hw_parse_shot_options(const HwShotOptionValue *options, HwShotSettings *settings, HwPassQuery *query,
                           const char **shot_file_path, GError **error) {
    for (const HwShotOptionValue *option = options; option && option->key; option++) {
        const char **text = find_text_option(option->key, query, shot_file_path);
        if (text) {
            *text = option->value;
        } else if (!parse_value_option(settings, option, error)) {
            g_prefix_error(error, "--%s: ", option->key);
            return false;
        }
    }
    settings->overrides = settings->option_conventions;
    return true;
}

bool hw_apply_shot_file(HwShotSettings *settings, const char *path, const HwPassBindings *bindings,
                        HwWarnings *warnings, GError **error) {
    settings->shot_file = hw_load_shot_file(&(HwShotFileSpec){.path = path,
                                                              .first_frame = bindings->first_frame,
                                                              .last_frame = bindings->last_frame,
                                                              .projection = settings->overrides.projection,
                                                              .has_fov = settings->fov > 0,
                                                              .warnings = warnings},
                                            error);
    if (!settings->shot_file)
        return false;
    hw_merge_conventions(&settings->overrides, &settings->shot_file->conventions);
    HwCameraMetadata metadata;
    for (unsigned i = 0; i < bindings->frames->len; i++)
        if (!hw_get_user_camera(settings, g_array_index(bindings->frames, int, i), &metadata, error))
            return false;
    return true;
}

bool hw_get_user_camera(const HwShotSettings *settings, int frame, HwCameraMetadata *metadata, GError **error) {
    *metadata = (HwCameraMetadata){.camera.orthographic = settings->overrides.projection == HW_PROJECTION_ORTHOGRAPHIC};
    if (settings->shot_file && !hw_get_shot_file_camera(settings->shot_file, frame, metadata, error))
        return false;
    if (settings->fov > 0 && !metadata->camera.orthographic) {
        metadata->camera.scale = hw_convert_fov_to_focal(settings->fov);
        metadata->has_lens = true;
    }
    metadata->has_lens &= settings->overrides.projection != HW_PROJECTION_EQUIRECTANGULAR;
    return true;
}

void hw_clear_shot_settings(HwShotSettings *settings) {
    hw_clear_exposure_curve(&settings->exposure_curve);
    g_clear_pointer(&settings->shot_file, hw_free_shot_file);
}
