#include "preset/value.h"

#include "core/number.h"
#include "mask/quoted_list.h"
#include "mask/selector.h"
#include "preset/animation.h"
#include "preset/ini.h"

#include <math.h>
#include <string.h>

static bool matches_regex(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static bool fail_decimal_comma(const char *text, GError **error) {
    return hw_fail(error, HW_ERROR_USAGE, "\"%s\" has a decimal comma; write a point, as in 1.5", text);
}

static bool append_number(HwValue *value, const char *word, double min, double max, GError **error) {
    double number;
    if (!hw_parse_number(word, &number))
        return matches_regex("\\d,\\d", word) ? fail_decimal_comma(word, error)
                                              : hw_fail(error, HW_ERROR_USAGE, "\"%s\" is not a number", word);
    if (value->parameter->type == HW_PARAMETER_INTEGER && number != floor(number))
        return hw_fail(error, HW_ERROR_USAGE, "%s is not an integer", word);
    if (number < min || number > max) {
        char min_text[G_ASCII_DTOSTR_BUF_SIZE], max_text[G_ASCII_DTOSTR_BUF_SIZE];
        return hw_fail(error, HW_ERROR_USAGE, "%s is outside the range %s to %s", word,
                       g_ascii_formatd(min_text, sizeof min_text, "%g", min),
                       g_ascii_formatd(max_text, sizeof max_text, "%g", max));
    }
    g_array_append_val(value->numbers, number);
    return true;
}

/* A length may end in px or mm. The range of the latter depends on the page: see hw_check_millimeters. */
static bool parse_scalar(HwValue *value, GError **error) {
    const HwParameter *parameter = value->parameter;
    g_autofree char *number = g_strdup(value->text);
    if (parameter->type == HW_PARAMETER_NUMBER && g_strcmp0(parameter->unit, "px") == 0 &&
        matches_regex("(?i)[\\d.] *(px|mm)$", number)) {
        char *suffix = number + strlen(number) - 2;
        value->is_millimeters = g_ascii_strcasecmp(suffix, "mm") == 0;
        *suffix = '\0';
        g_strchomp(number);
    }
    return value->is_millimeters ? append_number(value, number, -INFINITY, INFINITY, error)
                                 : append_number(value, number, parameter->min, parameter->max, error);
}

static bool append_hex_color(HwValue *value, const char *word, GError **error) {
    const char *digits = word + (*word == '#');
    size_t length = strlen(digits), digits_per_channel = length / 3;
    if ((length != 3 && length != 6) || strspn(digits, "0123456789abcdefABCDEF") != length)
        return hw_fail(error, HW_ERROR_USAGE, "\"%s\" is not a color; write it like #b3392f", word);
    for (const char *first = digits; *first; first += digits_per_channel) {
        double channel =
            (16 * g_ascii_xdigit_value(first[0]) + g_ascii_xdigit_value(first[digits_per_channel - 1])) / 255.0;
        g_array_append_val(value->numbers, channel);
    }
    return true;
}

/* Parses numbers or hex colors that are separated by commas or spaces. */
static bool parse_list(HwValue *value, int min_count, int max_count, GError **error) {
    const HwParameter *parameter = value->parameter;
    bool is_hex = parameter->type == HW_PARAMETER_COLOR_LIST, is_rgb = parameter->type == HW_PARAMETER_COLOR;
    const char *text = value->text;
    g_auto(GStrv) words = g_strsplit_set(text, " \t,()", -1);
    int count = 0;
    for (char **word = words; *word; word++)
        count += **word != '\0';
    if (!is_hex && matches_regex("\\d,\\d", text) && (count > max_count || matches_regex("\\d,? +-?\\d", text)))
        return fail_decimal_comma(text, error);
    if (count < min_count || count > max_count) {
        const char *bound = count < min_count ? "at least " : "at most ";
        return hw_fail(error, HW_ERROR_USAGE, "\"%s\" has %d values, and must have %s%d", text, count,
                       min_count == max_count ? "" : bound, count < min_count ? min_count : max_count);
    }
    double min = is_rgb ? 0 : parameter->min, max = is_rgb ? 1 : parameter->max;
    for (char **word = words; *word; word++)
        if (**word && !(is_hex ? append_hex_color(value, *word, error) : append_number(value, *word, min, max, error)))
            return false;
    return true;
}

static bool parse_boolean(HwValue *value, GError **error) {
    g_autofree char *word = g_ascii_strdown(value->text, -1);
    bool is_true = g_strv_contains((const char *[]){"true", "yes", "on", "1", nullptr}, word);
    if (!is_true && !g_strv_contains((const char *[]){"false", "no", "off", "0", nullptr}, word))
        return hw_fail(error, HW_ERROR_USAGE, "\"%s\" is neither true nor false", value->text);
    g_array_append_vals(value->numbers, &(double){is_true}, 1);
    return true;
}

static bool parse_enum(HwValue *value, GError **error) {
    for (char *letter = value->text; *letter; letter++)
        *letter = g_ascii_tolower(*letter);
    if (g_strv_contains((const char *const *)value->parameter->choices, value->text))
        return true;
    g_autofree char *choices = g_strjoinv(", ", value->parameter->choices);
    return hw_fail(error, HW_ERROR_USAGE, "\"%s\" is not one of: %s", value->text, choices);
}

static void replace_text(HwValue *value, char *text) {
    g_free(value->text);
    value->text = text;
}

/* Makes the paths absolute, and returns how many of them exist. */
static int resolve_paths(char **paths, const char *directory) {
    int existing_count = 0;
    for (char **path = paths; *path; path++) {
        bool is_builtin = g_str_has_prefix(*path, HW_BUILTIN_PREFIX);
        if (!is_builtin) {
            g_autofree char *relative_path = *path;
            *path = g_canonicalize_filename(relative_path, directory);
        }
        existing_count += is_builtin || g_file_test(*path, G_FILE_TEST_EXISTS);
    }
    return existing_count;
}

/* A space may separate two names or be part of one, and quotes may enclose a name or the list. The interpretation that
 * finds the most files applies. */
static bool parse_files(HwValue *value, const char *raw_text, const char *directory, GError **error) {
    const char *const interpretations[][2] = {{raw_text, ","}, {value->text, ","}, {value->text, ", \t"}};
    int max_existing_count = -1;
    for (size_t i = 0; i < G_N_ELEMENTS(interpretations); i++) {
        g_auto(GStrv) paths = hw_split_quoted_list(interpretations[i][0], interpretations[i][1], nullptr);
        int existing_count = paths ? resolve_paths(paths, directory) : -1;
        if (existing_count > max_existing_count) {
            max_existing_count = existing_count;
            g_strfreev(value->files);
            value->files = *value->text ? g_steal_pointer(&paths) : g_new0(char *, 1);
        }
    }
    if (!value->files)
        return hw_fail(error, HW_ERROR_USAGE, "a quote is not closed in %s", value->text);
    replace_text(value, hw_join_quoted_list((const char *const *)value->files));
    unsigned max_count = MAX(value->parameter->count, 1);
    return g_strv_length(value->files) <= max_count ||
           hw_fail(error, HW_ERROR_USAGE, "takes at most %u file%s; put a name with a comma in double quotes",
                   max_count, max_count > 1 ? "s" : "");
}

static bool parse_mask(HwValue *value, const char *raw_text, const char *directory, GError **error) {
    GArray *terms = value->terms = hw_parse_selector(raw_text, error);
    if (!terms)
        return false;
    hw_resolve_selector_paths(terms, directory);
    replace_text(value, hw_format_selector(terms));
    return true;
}

static bool parse_by_type(HwValue *value, const char *raw_text, const char *directory, GError **error) {
    const HwParameter *parameter = value->parameter;
    bool is_free_text = parameter->type >= HW_PARAMETER_IMAGES;
    if (!is_free_text && hw_is_varying_text(value->text))
        return hw_parse_varying_value(value, directory, error);
    switch (parameter->type) {
    case HW_PARAMETER_NUMBER:
    case HW_PARAMETER_INTEGER:
        return parse_scalar(value, error);
    case HW_PARAMETER_BOOLEAN:
        return parse_boolean(value, error);
    case HW_PARAMETER_COLOR:
        return strpbrk(value->text, " \t,") && !strchr(value->text, '#') ? parse_list(value, 3, 3, error)
                                                                         : append_hex_color(value, value->text, error);
    case HW_PARAMETER_ENUM:
        return parse_enum(value, error);
    case HW_PARAMETER_VECTOR:
        return parse_list(value, parameter->count, parameter->count, error);
    case HW_PARAMETER_NUMBER_LIST:
    case HW_PARAMETER_COLOR_LIST:
        return parse_list(value, *parameter->default_text ? 1 : 0, parameter->count, error);
    case HW_PARAMETER_IMAGES:
    case HW_PARAMETER_LUT:
    case HW_PARAMETER_LAYER_FILES:
        return parse_files(value, raw_text, directory, error);
    case HW_PARAMETER_MASK:
        return parse_mask(value, raw_text, directory, error);
    case HW_PARAMETER_TEXT:
    case HW_PARAMETER_NEXT_LAYER:
    case HW_PARAMETER_PARENT_PRESET:
        break;
    }
    return true;
}

HwValue *hw_parse_value(const HwParameter *parameter, const char *text, const char *directory, GError **error) {
    g_autoptr(HwValue) value = g_atomic_rc_box_new(HwValue);
    *value = (HwValue){parameter, hw_strip_outer_quotes(text), g_array_new(false, false, sizeof(double)),
                       .masks = g_ptr_array_new()};
    return parse_by_type(value, text, directory, error) ? g_steal_pointer(&value) : nullptr;
}

char *hw_format_value(const HwValue *value) {
    bool is_quoted_list = value->files || value->terms || value->operands;
    return is_quoted_list ? g_strdup(value->text) : hw_quote_ini_value(value->text);
}

HwValue *hw_ref_value(HwValue *value) {
    return g_atomic_rc_box_acquire(value);
}

static void clear_value(void *data) {
    HwValue *value = data;
    g_clear_pointer(&value->terms, g_array_unref);
    g_clear_pointer(&value->operands, g_ptr_array_unref);
    g_clear_pointer(&value->keyframes, hw_free_keyframes);
    g_clear_pointer(&value->mask, hw_free_value);
    g_ptr_array_unref(value->masks);
    g_free(value->text);
    g_array_unref(value->numbers);
    g_strfreev(value->files);
    g_free(value->origin);
}

void hw_free_value(HwValue *value) {
    g_atomic_rc_box_release_full(value, clear_value);
}
