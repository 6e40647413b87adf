#include "preset/reference.h"

static void append_number(GString *text, double number) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%g", number));
}

/* Only numeric keys are marked, since no other can vary. */
static const char *describe_variation(const HwParameter *parameter) {
    static const char *const NOTES[] = {[HW_VARY_NONE] = "; constant",
                                        [HW_VARY_TIME] = "; no mix",
                                        [HW_VARY_STEPPED] = "; mix in steps",
                                        [HW_VARY_SMOOTH] = ""};
    return NOTES[parameter->variation];
}

static char *describe_range(const HwParameter *parameter) {
    GString *text = g_string_new(nullptr);
    if (parameter->count)
        g_string_printf(text, "%s%d numbers, ", parameter->type == HW_PARAMETER_VECTOR ? "" : "up to ",
                        parameter->count);
    append_number(text, parameter->min);
    append_number(g_string_append(text, " to "), parameter->max);
    if (parameter->unit)
        g_string_append_printf(text, " %s", parameter->unit);
    return g_string_free(g_string_append(text, describe_variation(parameter)), false);
}

char *hw_describe_parameter_values(const HwParameter *parameter) {
    switch (parameter->type) {
    case HW_PARAMETER_NUMBER:
    case HW_PARAMETER_INTEGER:
    case HW_PARAMETER_VECTOR:
    case HW_PARAMETER_NUMBER_LIST:
        return describe_range(parameter);
    case HW_PARAMETER_BOOLEAN:
        return g_strdup("true or false");
    case HW_PARAMETER_COLOR:
        return g_strconcat("a color", describe_variation(parameter), nullptr);
    case HW_PARAMETER_COLOR_LIST:
        return g_strdup_printf("up to %d colors%s", parameter->count, describe_variation(parameter));
    case HW_PARAMETER_ENUM:
        return g_strjoinv(", ", parameter->choices);
    case HW_PARAMETER_IMAGES:
        return parameter->count > 1 ? g_strdup_printf("up to %d images", parameter->count) : g_strdup("an image");
    case HW_PARAMETER_LUT:
        return g_strdup("a .cube file");
    case HW_PARAMETER_MASK:
        return g_strdup("a selector");
    case HW_PARAMETER_LAYER_FILES:
        return g_strdup_printf("up to %d .glsl files", parameter->count);
    case HW_PARAMETER_NEXT_LAYER:
        return g_strdup("a layer name");
    case HW_PARAMETER_PARENT_PRESET:
    case HW_PARAMETER_TEXT:
        break;
    }
    return g_strdup("text");
}

static void append_ini_section(GString *text, const HwSection *section, const HwPathMapping *mapping) {
    g_string_append_printf(text, "%s; %s.\n[%s", text->len ? "\n" : "", section->type->help, section->type->name);
    if (!g_str_equal(section->name, section->type->name))
        g_string_append_printf(text, " %s", section->name);
    g_string_append(text, "]\n");
    for (unsigned i = 0; i < section->values->len; i++) {
        const HwValue *value = section->values->pdata[i];
        const HwParameter *parameter = value->parameter;
        /* These are already applied: the text lists every layer, in order. */
        if (parameter->type == HW_PARAMETER_PARENT_PRESET || parameter->type == HW_PARAMETER_NEXT_LAYER)
            continue;
        g_autofree char *value_text = mapping ? hw_format_relocated_value(value, mapping) : hw_format_value(value);
        g_autofree char *assignment = g_strdup_printf("%s = %s", parameter->name, value_text);
        g_autofree char *accepted_values = hw_describe_parameter_values(parameter);
        g_string_append_printf(text, "%-26s ; %s (%s)\n", assignment, parameter->help, accepted_values);
    }
}

char *hw_format_preset(const HwPreset *preset) {
    return hw_format_relocated_preset(preset, nullptr);
}

char *hw_format_relocated_preset(const HwPreset *preset, const HwPathMapping *mapping) {
    GString *text = g_string_new(nullptr);
    for (unsigned i = 0; i < preset->sections->len; i++)
        append_ini_section(text, preset->sections->pdata[i], mapping);
    return g_string_free(text, false);
}

static void append_parameter_reference(GString *text, const GPtrArray *parameters, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        const HwParameter *parameter = parameters->pdata[i];
        g_string_append_printf(text, "**%s**", parameter->name);
        if (*parameter->default_text)
            g_string_append_printf(text, " = `%s`", parameter->default_text);
        g_autofree char *accepted_values = hw_describe_parameter_values(parameter);
        g_string_append_printf(text, "\n: %s (%s).\n\n", parameter->help, accepted_values);
    }
}

static void append_section_reference(GString *text, const HwSectionType *type, unsigned parameter_count) {
    g_string_append_printf(text, "## [%s]\n\n%s.\n\n", type->name, type->help);
    append_parameter_reference(text, type->parameters, parameter_count);
}

char *hw_format_preset_reference(void) {
    GString *text = g_string_new("# SETTINGS\n\n");
    const GPtrArray *types = hw_get_section_types(), *common_parameters = hw_get_common_parameters(HW_STAGE_DRY);
    bool in_settings = true;
    for (unsigned i = 0; i < types->len; i++) {
        const HwSectionType *type = types->pdata[i];
        if (in_settings && type->stage != HW_STAGE_SETTINGS && type->stage != HW_STAGE_MASK) {
            in_settings = false;
            g_string_append(text, "# LAYERS\n\nEvery layer has these keys; a light has only the first.\n\n");
            append_parameter_reference(text, common_parameters, common_parameters->len);
        }
        append_section_reference(text, type, type->own_parameter_count);
    }
    return g_string_free(text, false);
}

char *hw_format_section_reference(const char *type_name, GError **error) {
    const HwSectionType *type = hw_find_section_type(type_name, nullptr, error);
    if (!type)
        return nullptr;
    GString *text = g_string_new(nullptr);
    append_section_reference(text, type, type->parameters->len);
    return g_string_free(text, false);
}
