#include "preset/preset.h"

#include "core/limits.h"
#include "core/suggestion.h"
#include "mask/quoted_list.h"
#include "preset/user_layer.h"
#include "preset/validation.h"

#include <string.h>

static void free_section(void *data) {
    HwSection *section = data;
    g_free(section->name);
    g_ptr_array_unref(section->values);
    g_free(section);
}

static HwSection *add_empty_section(HwPreset *preset, const HwSectionType *type, const char *name) {
    HwSection *section = g_new(HwSection, 1);
    *section = (HwSection){type, g_strdup(name), g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_value)};
    g_ptr_array_add(preset->sections, section);
    return section;
}

static HwSection *add_section(HwPreset *preset, const HwSectionType *type, const char *name) {
    HwSection *section = add_empty_section(preset, type, name);
    g_autofree char *directory = type->sources ? g_path_get_dirname(type->path) : nullptr;
    for (unsigned i = 0; i < type->parameters->len; i++) {
        const HwParameter *parameter = type->parameters->pdata[i];
        g_autoptr(GError) error = nullptr;
        g_ptr_array_add(section->values, hw_parse_value(parameter, parameter->default_text, directory, &error));
        if (error)
            g_error("%s: invalid default of %s: %s", type->path, parameter->name, error->message);
    }
    return section;
}

static HwPreset *create_empty_preset(const char *name) {
    HwPreset *preset = g_new(HwPreset, 1);
    *preset =
        (HwPreset){g_strdup(name), g_ptr_array_new_with_free_func(free_section), g_ptr_array_new_with_free_func(g_free),
                   g_ptr_array_new_with_free_func((GDestroyNotify)hw_unref_layer_type)};
    return preset;
}

HwPreset *hw_create_preset(const char *name) {
    HwPreset *preset = create_empty_preset(name);
    const GPtrArray *types = hw_get_section_types();
    for (unsigned i = 0; i < types->len; i++) {
        const HwSectionType *type = types->pdata[i];
        if (type->stage == HW_STAGE_SETTINGS)
            add_section(preset, type, type->name);
    }
    return preset;
}

HwPreset *hw_copy_preset(const HwPreset *preset) {
    HwPreset *copy = create_empty_preset(preset->name);
    for (unsigned i = 0; i < preset->sources->len; i++)
        g_ptr_array_add(copy->sources, g_strdup(preset->sources->pdata[i]));
    for (unsigned i = 0; i < preset->layer_types->len; i++)
        g_ptr_array_add(copy->layer_types, hw_ref_layer_type(preset->layer_types->pdata[i]));
    for (unsigned i = 0; i < preset->sections->len; i++) {
        const HwSection *original = preset->sections->pdata[i];
        HwSection *section = add_empty_section(copy, original->type, original->name);
        for (unsigned j = 0; j < original->values->len; j++)
            g_ptr_array_add(section->values, hw_ref_value(original->values->pdata[j]));
    }
    return copy;
}

void hw_free_preset(HwPreset *preset) {
    g_free(preset->name);
    g_ptr_array_unref(preset->sections);
    g_ptr_array_unref(preset->sources);
    g_ptr_array_unref(preset->layer_types);
    g_free(preset);
}

HwSection *hw_find_section(const HwPreset *preset, const char *name) {
    for (unsigned i = 0; i < preset->sections->len; i++) {
        HwSection *section = preset->sections->pdata[i];
        if (g_ascii_strcasecmp(section->name, name) == 0)
            return section;
    }
    return nullptr;
}

static HwValue **find_value_slot(const HwSection *section, const char *key) {
    for (unsigned i = 0; i < section->values->len; i++) {
        HwValue **slot = (HwValue **)&section->values->pdata[i];
        if (g_str_equal((*slot)->parameter->name, key))
            return slot;
    }
    return nullptr;
}

const HwValue *hw_find_value(const HwSection *section, const char *key) {
    HwValue **slot = find_value_slot(section, key);
    return slot ? *slot : nullptr;
}

double hw_get_number(const HwSection *section, const char *key) {
    return g_array_index(hw_find_value(section, key)->numbers, double, 0);
}

static bool is_layer(const HwSection *section) {
    return section->type->stage != HW_STAGE_SETTINGS && section->type->stage != HW_STAGE_MASK;
}

bool hw_is_section_enabled(const HwSection *section) {
    return !is_layer(section) || hw_get_number(section, "enabled") != 0;
}

GPtrArray *hw_list_enabled_layers(const HwPreset *preset, const char *type_name) {
    GPtrArray *layers = g_ptr_array_new();
    for (unsigned i = 0; i < preset->sections->len; i++) {
        HwSection *section = preset->sections->pdata[i];
        if (is_layer(section) && hw_is_section_enabled(section) &&
            (!type_name || g_str_equal(section->type->name, type_name)))
            g_ptr_array_add(layers, section);
    }
    return layers;
}

const char *hw_get_preset_description(const HwPreset *preset) {
    return hw_find_value(hw_find_section(preset, "preset"), "description")->text;
}

static GPtrArray *list_layer_names(const HwPreset *preset) {
    GPtrArray *names = g_ptr_array_new();
    for (unsigned i = 0; i < preset->sections->len; i++)
        if (is_layer(preset->sections->pdata[i]))
            g_ptr_array_add(names, ((HwSection *)preset->sections->pdata[i])->name);
    return names;
}

static bool move_layer_before(HwPreset *preset, HwSection *layer, const char *next_name, GError **error) {
    HwSection *next = hw_find_section(preset, next_name);
    if (!next || next == layer || !is_layer(next)) {
        g_autoptr(GPtrArray) names = list_layer_names(preset);
        g_ptr_array_remove(names, layer->name);
        g_autofree char *suggestion = hw_format_suggestion(next_name, names, 1);
        return hw_fail(error, HW_ERROR_USAGE, "no other layer above this line is named \"%s\"%s", next_name,
                       suggestion);
    }
    unsigned index = 0;
    g_ptr_array_find(preset->sections, layer, &index);
    g_ptr_array_steal_index(preset->sections, index);
    g_ptr_array_find(preset->sections, next, &index);
    g_ptr_array_insert(preset->sections, (int)index, layer);
    return true;
}

static bool fail_unknown_key(const HwSectionType *type, const char *key, GError **error) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (unsigned i = 0; i < type->parameters->len; i++)
        g_ptr_array_add(keys, ((HwParameter *)type->parameters->pdata[i])->name);
    g_autofree char *suggestion = hw_format_suggestion(key, keys, 1);
    return hw_fail(error, HW_ERROR_USAGE, "[%s] has no key \"%s\"%s", type->name, key, suggestion);
}

static bool add_layer_type(HwPreset *preset, const char *path, GError **error) {
    for (unsigned i = 0; i < preset->layer_types->len; i++)
        if (g_str_equal(((HwSectionType *)preset->layer_types->pdata[i])->path, path))
            return true;
    HwSectionType *type = hw_load_layer_type(path, error);
    if (!type)
        return false;
    const HwSectionType *other = hw_find_section_type(type->name, preset->layer_types, nullptr);
    if (!other) {
        g_ptr_array_add(preset->layer_types, type);
        return true;
    }
    hw_unref_layer_type(type);
    return hw_fail(error, HW_ERROR_USAGE, "%s and %s both declare [%s]; rename one", other->path, path, other->name);
}

/* Loads the files, and replaces `*value` with the list of all that are loaded, which includes the inherited ones. */
static bool add_layer_types(HwPreset *preset, HwValue **value, GError **error) {
    for (char **path = (*value)->files; *path; path++)
        if (!add_layer_type(preset, *path, error))
            return false;
    g_autofree const char **paths = g_new0(const char *, preset->layer_types->len + 1);
    for (unsigned i = 0; i < preset->layer_types->len; i++)
        paths[i] = ((HwSectionType *)preset->layer_types->pdata[i])->path;
    g_autofree char *text = hw_join_quoted_list(paths);
    g_autoptr(HwValue) original = *value;
    *value = hw_parse_value(original->parameter, text, nullptr, error);
    return *value != nullptr;
}

bool hw_set_value(HwPreset *preset, HwSection *section, const HwAssignment *assignment, GError **error) {
    HwValue **slot = find_value_slot(section, assignment->key);
    if (!slot)
        return fail_unknown_key(section->type, assignment->key, error);
    g_autoptr(HwValue) value = hw_parse_value((*slot)->parameter, assignment->text, assignment->directory, error);
    bool moves_layer = value && value->parameter->type == HW_PARAMETER_NEXT_LAYER && *value->text;
    bool adds_types = value && value->parameter->type == HW_PARAMETER_LAYER_FILES;
    if (!value || (moves_layer && !move_layer_before(preset, section, value->text, error)) ||
        (adds_types && !add_layer_types(preset, &value, error))) {
        g_prefix_error(error, "%s.%s: ", section->name, assignment->key);
        return false;
    }
    /* A printed preset repeats every default, which is no change. */
    if (!g_str_equal(value->text, (*slot)->text)) {
        value->origin = g_strdup(assignment->origin);
        value->is_override = assignment->is_override;
        hw_free_value(*slot);
        *slot = g_steal_pointer(&value);
    }
    (*slot)->is_in_file |= assignment->origin && !assignment->is_override;
    return true;
}

static bool check_layer_name(const char *name, GError **error) {
    for (const char *character = name; *character; character++)
        if (*character == '=' || (g_ascii_iscntrl(*character) && *character != '\t'))
            return hw_fail(error, HW_ERROR_USAGE,
                           "a layer name cannot contain \"=\" or a control character, as --set could not refer to it");
    return true;
}

static bool check_new_layer(const HwPreset *preset, const HwSectionType *type, const char *name, GError **error) {
    const HwSection *existing = hw_find_section(preset, name);
    if (existing)
        return hw_fail(error, HW_ERROR_USAGE, "the name \"%s\" belongs to a [%s]; give this [%s] another",
                       existing->name, existing->type->name, type->name);
    if (type->stage == HW_STAGE_SETTINGS)
        return hw_fail(error, HW_ERROR_USAGE, "a preset has one [%s], which takes no name", type->name);
    bool is_mask = type->stage == HW_STAGE_MASK;
    unsigned count = 0;
    for (unsigned i = 0; i < preset->sections->len; i++) {
        const HwSection *section = preset->sections->pdata[i];
        count += is_mask ? section->type == type : is_layer(section);
    }
    if (count >= HW_MAX_LAYERS)
        return hw_fail(error, HW_ERROR_USAGE, "a preset can have at most %d %s; remove some", HW_MAX_LAYERS,
                       is_mask ? "masks" : "layers");
    return check_layer_name(name, error);
}

HwSection *hw_open_section(HwPreset *preset, const char *type_name, const char *name, GError **error) {
    HwSection *existing = hw_find_section(preset, name);
    /* `[name]` refers to an inherited layer without repeating its type. */
    if (existing && (g_str_equal(existing->type->name, type_name) || g_str_equal(type_name, name)))
        return existing;
    const HwSectionType *type = hw_find_section_type(type_name, preset->layer_types, error);
    return type && check_new_layer(preset, type, name, error) ? add_section(preset, type, name) : nullptr;
}

static bool fail_unknown_section(const GPtrArray *presets, const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < presets->len; i++) {
        const GPtrArray *sections = ((HwPreset *)presets->pdata[i])->sections;
        for (unsigned j = 0; j < sections->len; j++)
            g_ptr_array_add(names, ((HwSection *)sections->pdata[j])->name);
    }
    g_autofree char *suggestion = hw_format_suggestion(name, names, 1);
    return hw_fail(error, HW_ERROR_USAGE, "no selected preset has a section \"%s\"%s", name, suggestion);
}

/* `name` may start with the name of a preset and a colon. */
static HwSection *find_addressed_section(const HwPreset *preset, const char *name) {
    size_t length = strlen(preset->name);
    bool has_prefix = g_ascii_strncasecmp(name, preset->name, length) == 0 && name[length] == ':';
    HwSection *section = hw_find_section(preset, name);
    return section || !has_prefix ? section : hw_find_section(preset, name + length + 1);
}

static bool assign_in_presets(GPtrArray *presets, const char *assignment, const char *origin, GError **error) {
    const char *equals = strchr(assignment, '=');
    g_autofree char *name = equals ? g_ascii_strdown(assignment, equals - assignment) : nullptr;
    char *key = name ? strrchr(name, '.') : nullptr;
    if (!key)
        return hw_fail(error, HW_ERROR_USAGE, "expected NAME.KEY=VALUE, as in outline.width=2");
    *key++ = '\0';
    g_strstrip(name);
    g_strstrip(key);
    bool found = false;
    for (unsigned i = 0; i < presets->len; i++) {
        HwSection *section = find_addressed_section(presets->pdata[i], name);
        if (!section)
            continue;
        const HwValue *value = hw_find_value(section, key);
        if (value && value->parameter->type == HW_PARAMETER_PARENT_PRESET)
            return hw_fail(error, HW_ERROR_USAGE, "%s is valid only in a file; select another preset with -p", key);
        if (!hw_set_value(presets->pdata[i], section, &(HwAssignment){key, equals + 1, nullptr, origin, true}, error))
            return false;
        found = true;
    }
    return found || fail_unknown_section(presets, name, error);
}

bool hw_apply_preset_assignment(GPtrArray *presets, const char *assignment, GError **error) {
    g_autofree char *origin = g_strconcat("--set ", assignment, nullptr);
    if (!assign_in_presets(presets, assignment, origin, error)) {
        g_prefix_error(error, "%s: ", origin);
        return false;
    }
    for (unsigned i = 0; i < presets->len; i++)
        if (!hw_validate_preset(presets->pdata[i], error))
            return false;
    return true;
}

char **hw_list_preset_files(const HwPreset *preset) {
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    for (unsigned i = 0; i < preset->sources->len; i++)
        g_strv_builder_add(files, preset->sources->pdata[i]);
    for (unsigned i = 0; i < preset->layer_types->len; i++) {
        const GPtrArray *sources = ((HwSectionType *)preset->layer_types->pdata[i])->sources;
        for (unsigned j = 1; j < sources->len; j++) /* the first is in the value of `layers` */
            g_strv_builder_add(files, ((HwShaderSource *)sources->pdata[j])->path);
    }
    for (unsigned i = 0; i < preset->sections->len; i++) {
        const GPtrArray *values = ((HwSection *)preset->sections->pdata[i])->values;
        for (unsigned j = 0; j < values->len; j++)
            for (char **file = ((HwValue *)values->pdata[j])->files; file && *file; file++)
                if (!g_str_has_prefix(*file, HW_BUILTIN_PREFIX))
                    g_strv_builder_add(files, *file);
    }
    return g_strv_builder_end(files);
}
