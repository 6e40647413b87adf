#include "preset/parameter.h"

#include "core/number.h"

#include <string.h>

static const char *const TYPE_NAMES[] = {[HW_PARAMETER_NUMBER] = "number",
                                         [HW_PARAMETER_INTEGER] = "integer",
                                         [HW_PARAMETER_BOOLEAN] = "boolean",
                                         [HW_PARAMETER_COLOR] = "color",
                                         [HW_PARAMETER_ENUM] = "enum",
                                         [HW_PARAMETER_VECTOR] = "vector",
                                         [HW_PARAMETER_NUMBER_LIST] = "numbers",
                                         [HW_PARAMETER_COLOR_LIST] = "colors",
                                         [HW_PARAMETER_IMAGES] = "images",
                                         [HW_PARAMETER_LUT] = "lut",
                                         [HW_PARAMETER_MASK] = "mask",
                                         [HW_PARAMETER_LAYER_FILES] = "layer_files",
                                         [HW_PARAMETER_TEXT] = "text",
                                         [HW_PARAMETER_NEXT_LAYER] = "next_layer",
                                         [HW_PARAMETER_PARENT_PRESET] = "parent_preset",
                                         nullptr};

static const char *const LAYOUT_NAMES[] = {[HW_LAYOUT_COLOR] = "color",
                                           [HW_LAYOUT_TONES] = "tones",
                                           [HW_LAYOUT_CHANNELS] = "channels",
                                           [HW_LAYOUT_BUILTIN_ONLY] = "builtin_only",
                                           nullptr};

static const char *const VARIATION_NAMES[] = {[HW_VARY_NONE] = "none",
                                              [HW_VARY_TIME] = "time",
                                              [HW_VARY_STEPPED] = "stepped",
                                              [HW_VARY_SMOOTH] = "smooth",
                                              nullptr};

static bool find_name(const char *const *names, const char *name, int *index) {
    for (*index = 0; names[*index]; ++*index)
        if (g_str_equal(names[*index], name))
            return true;
    return false;
}

static bool parse_range(const char *text, HwParameter *parameter) {
    g_auto(GStrv) bounds = g_strsplit(text, "..", 2);
    return g_strv_length(bounds) == 2 && hw_parse_number(bounds[0], &parameter->min) &&
           hw_parse_number(bounds[1], &parameter->max);
}

static bool parse_attribute(const char *attribute, HwParameter *parameter) {
    g_auto(GStrv) parts = g_strsplit(attribute, "=", 2);
    if (g_strv_length(parts) != 2)
        return false;
    const char *key = parts[0], *value = parts[1];
    if (g_str_equal(key, "range"))
        return parse_range(value, parameter);
    if (g_str_equal(key, "layout"))
        return find_name(LAYOUT_NAMES, value, (int *)&parameter->layout);
    if (g_str_equal(key, "vary"))
        return find_name(VARIATION_NAMES, value, (int *)&parameter->variation);
    if (g_str_equal(key, "unit") && !parameter->unit) {
        parameter->unit = g_strdup(value);
        return true;
    }
    if (g_str_equal(key, "choices") && !parameter->choices) {
        parameter->choices = g_strsplit(value, ",", -1);
        return true;
    }
    int64_t count = 0;
    if (!g_str_equal(key, "count") || !g_ascii_string_to_signed(value, 10, 1, G_MAXINT, &count, nullptr))
        return false;
    parameter->count = (int)count;
    return true;
}

/* Returns the most that a parameter of this type and unit can vary. */
static HwVariation get_max_variation(const HwParameter *parameter) {
    switch (parameter->type) {
    case HW_PARAMETER_INTEGER:
        return HW_VARY_TIME;
    case HW_PARAMETER_NUMBER:
    case HW_PARAMETER_COLOR:
    case HW_PARAMETER_VECTOR:
    case HW_PARAMETER_NUMBER_LIST:
    case HW_PARAMETER_COLOR_LIST:
        return g_strcmp0(parameter->unit, "degrees") == 0 ? HW_VARY_STEPPED : HW_VARY_SMOOTH;
    default:
        return HW_VARY_NONE;
    }
}

static bool check_attributes(const HwParameter *parameter, GError **error) {
    HwParameterType type = parameter->type;
    if (type == HW_PARAMETER_ENUM && !(parameter->choices && parameter->choices[0]))
        return hw_fail(error, HW_ERROR_INTERNAL, "an enum needs choices=A,B");
    if (type == HW_PARAMETER_VECTOR && (parameter->count < 2 || parameter->count > 4))
        return hw_fail(error, HW_ERROR_INTERNAL, "a vector needs count=2, 3 or 4");
    int max_count = HW_MAX_VALUE_NUMBERS / (type == HW_PARAMETER_COLOR_LIST ? 3 : 1);
    if ((type == HW_PARAMETER_NUMBER_LIST || type == HW_PARAMETER_COLOR_LIST) &&
        (parameter->count < 1 || parameter->count > max_count))
        return hw_fail(error, HW_ERROR_INTERNAL, "a list needs count=N, from 1 to %d", max_count);
    return true;
}

HwParameter *hw_parse_parameter(const HwPragma *pragma, GError **error) {
    enum { NAME = 1, TYPE, DEFAULT, FIRST_ATTRIBUTE };
    g_autoptr(HwParameter) parameter = g_new0(HwParameter, 1);
    int help_index = pragma->word_count - 1;
    if (help_index < FIRST_ATTRIBUTE || !find_name(TYPE_NAMES, pragma->words[TYPE], (int *)&parameter->type)) {
        hw_fail(error, HW_ERROR_INTERNAL, "expected #pragma param NAME TYPE DEFAULT [ATTRIBUTE=VALUE]... \"HELP\"");
        return nullptr;
    }
    parameter->name = g_strdup(pragma->words[NAME]);
    parameter->default_text = g_strdup(pragma->words[DEFAULT]);
    parameter->help = g_strdup(pragma->words[help_index]);
    parameter->variation = HW_VARY_SMOOTH;
    for (int i = FIRST_ATTRIBUTE; i < help_index; i++) {
        if (!parse_attribute(pragma->words[i], parameter)) {
            hw_fail(error, HW_ERROR_INTERNAL, "invalid attribute '%s'", pragma->words[i]);
            return nullptr;
        }
    }
    parameter->variation = MIN(parameter->variation, get_max_variation(parameter));
    return check_attributes(parameter, error) ? g_steal_pointer(&parameter) : nullptr;
}

void hw_free_parameter(HwParameter *parameter) {
    g_free(parameter->name);
    g_free(parameter->default_text);
    g_free(parameter->help);
    g_free(parameter->unit);
    g_strfreev(parameter->choices);
    g_free(parameter);
}
