#include "preset.h"

#include "context.h"
#include "preset/loader.h"
#include "preset/mask_preset.h"
#include "preset/reference.h"

struct HatchwashPreset {
    HwPreset *preset;
    gatomicrefcount reference_count;
};

static void unref_preset(void *data) {
    HatchwashPreset *handle = data;
    if (!g_atomic_ref_count_dec(&handle->reference_count))
        return;
    hw_free_preset(handle->preset);
    g_free(handle);
}

HwPresetList hw_create_preset_list(HatchwashPreset *const *presets) {
    HwPresetList list = {g_ptr_array_new_with_free_func(unref_preset), g_ptr_array_new()};
    for (; *presets; presets++) {
        g_atomic_ref_count_inc(&(*presets)->reference_count);
        g_ptr_array_add(list.handles, *presets);
        g_ptr_array_add(list.presets, (*presets)->preset);
    }
    return list;
}

void hw_clear_preset_list(HwPresetList *list) {
    g_clear_pointer(&list->presets, g_ptr_array_unref);
    g_clear_pointer(&list->handles, g_ptr_array_unref);
}

/* Takes ownership of `preset`. Returns nullptr for nullptr. */
static HatchwashPreset *wrap_preset(HwPreset *preset) {
    if (!preset)
        return nullptr;
    HatchwashPreset *handle = g_new(HatchwashPreset, 1);
    handle->preset = preset;
    g_atomic_ref_count_init(&handle->reference_count);
    return handle;
}

const char *const *hatchwash_get_builtin_preset_names(void) {
    static char **names;
    if (g_once_init_enter(&names))
        g_once_init_leave(&names, hw_list_builtin_presets());
    return (const char *const *)names;
}

HatchwashStatus hatchwash_load_preset(HatchwashContext *context, const char *name, HatchwashPreset **preset) {
    if (preset)
        *preset = nullptr;
    if (hw_begin_call(context) && HW_REQUIRE(context, name) && HW_REQUIRE(context, preset))
        *preset = wrap_preset(hw_load_preset(name, &context->error));
    return hw_get_call_status(context);
}

HatchwashStatus hatchwash_parse_preset(HatchwashContext *context, const char *text, const char *name,
                                       const char *directory, HatchwashPreset **preset) {
    if (preset)
        *preset = nullptr;
    if (hw_begin_call(context) && HW_REQUIRE(context, text) && HW_REQUIRE(context, name) && HW_REQUIRE(context, preset))
        *preset = wrap_preset(hw_parse_preset(text, name, directory, &context->error));
    return hw_get_call_status(context);
}

HatchwashStatus hatchwash_create_mask_preset(HatchwashContext *context, const HatchwashPreset *preset,
                                             const char *mask_name, HatchwashPreset **mask_preset) {
    if (mask_preset)
        *mask_preset = nullptr;
    if (hw_begin_call(context) && HW_REQUIRE(context, preset) && HW_REQUIRE(context, mask_name) &&
        HW_REQUIRE(context, mask_preset))
        *mask_preset = wrap_preset(hw_create_mask_preset(preset->preset, mask_name, &context->error));
    return hw_get_call_status(context);
}

void hatchwash_free_preset(HatchwashPreset *preset) {
    if (preset)
        unref_preset(preset);
}

/* Renderers point to their presets' values. */
static bool check_unshared(HatchwashPreset *const *presets, GError **error) {
    for (; *presets; presets++)
        if (!g_atomic_ref_count_compare(&(*presets)->reference_count, 1))
            return hw_fail(error, HW_ERROR_USAGE,
                           "cannot change preset '%s' while a renderer or a job uses it; free that first",
                           (*presets)->preset->name);
    return true;
}

HatchwashStatus hatchwash_set_parameter(HatchwashContext *context, HatchwashPreset *const *presets,
                                        const char *assignment) {
    if (hw_begin_call(context) && HW_REQUIRE(context, presets) && HW_REQUIRE(context, assignment) &&
        check_unshared(presets, &context->error)) {
        g_auto(HwPresetList) list = hw_create_preset_list(presets);
        (void)hw_apply_preset_assignment(list.presets, assignment, &context->error);
    }
    return hw_get_call_status(context);
}

HatchwashStatus hatchwash_apply_override(HatchwashContext *context, HatchwashPreset *const *presets, const char *path) {
    if (hw_begin_call(context) && HW_REQUIRE(context, presets) && HW_REQUIRE(context, path) &&
        check_unshared(presets, &context->error)) {
        g_auto(HwPresetList) list = hw_create_preset_list(presets);
        (void)hw_apply_override_file(list.presets, path, context->warnings, &context->error);
    }
    return hw_get_call_status(context);
}

static const char *get_type_name(HwParameterType type) {
    switch (type) {
    case HW_PARAMETER_NUMBER:
        return "number";
    case HW_PARAMETER_INTEGER:
        return "integer";
    case HW_PARAMETER_BOOLEAN:
        return "boolean";
    case HW_PARAMETER_COLOR:
        return "color";
    case HW_PARAMETER_ENUM:
        return "enum";
    case HW_PARAMETER_VECTOR:
        return "vector";
    case HW_PARAMETER_NUMBER_LIST:
        return "numbers";
    case HW_PARAMETER_COLOR_LIST:
        return "colors";
    case HW_PARAMETER_IMAGES:
        return "images";
    case HW_PARAMETER_LUT:
        return "lut";
    case HW_PARAMETER_MASK:
        return "mask";
    case HW_PARAMETER_LAYER_FILES:
    case HW_PARAMETER_TEXT:
    case HW_PARAMETER_NEXT_LAYER:
    case HW_PARAMETER_PARENT_PRESET:
        return "text";
    }
    g_return_val_if_reached("text");
}

void hatchwash_list_parameters(const HatchwashPreset *preset, HatchwashParameterCallback callback, void *user_data) {
    for (unsigned i = 0; preset && callback && i < preset->preset->sections->len; i++) {
        const HwSection *section = preset->preset->sections->pdata[i];
        for (unsigned j = 0; j < section->values->len; j++) {
            const HwValue *value = section->values->pdata[j];
            const HwParameter *parameter = value->parameter;
            callback(&(HatchwashParameter){.section = section->name,
                                           .section_type = section->type->name,
                                           .key = parameter->name,
                                           .type = get_type_name(parameter->type),
                                           .value = value->text,
                                           .default_value = parameter->default_text,
                                           .help = parameter->help,
                                           .min = parameter->min,
                                           .max = parameter->max,
                                           .unit = parameter->unit,
                                           .choices = (const char *const *)parameter->choices,
                                           .takes_keyframes = parameter->variation >= HW_VARY_TIME,
                                           .takes_mix = parameter->variation >= HW_VARY_STEPPED},
                     user_data);
        }
    }
}

void hatchwash_list_preset_files(const HatchwashPreset *preset, HatchwashPathCallback callback, void *user_data) {
    if (preset && callback)
        hw_consume_paths(hw_list_preset_files(preset->preset), callback, user_data);
}

const char *hatchwash_get_preset_name(const HatchwashPreset *preset) {
    return preset ? preset->preset->name : nullptr;
}

const char *hatchwash_get_preset_description(const HatchwashPreset *preset) {
    return preset ? hw_get_preset_description(preset->preset) : nullptr;
}

/* GLib allocates with malloc, so the callers of these two functions may use free(). */

HatchwashStatus hatchwash_format_preset(HatchwashContext *context, const HatchwashPreset *preset, char **text) {
    if (text)
        *text = nullptr;
    if (hw_begin_call(context) && HW_REQUIRE(context, preset) && HW_REQUIRE(context, text))
        *text = hw_format_preset(preset->preset);
    return hw_get_call_status(context);
}

HatchwashStatus hatchwash_format_preset_reference(HatchwashContext *context, const char *section_type, char **text) {
    if (text)
        *text = nullptr;
    if (hw_begin_call(context) && HW_REQUIRE(context, text))
        *text =
            section_type ? hw_format_section_reference(section_type, &context->error) : hw_format_preset_reference();
    return hw_get_call_status(context);
}
