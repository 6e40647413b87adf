#include "shot/convention_options.h"

#include "core/number.h"

#include <math.h>
#include <string.h>

static constexpr int MAX_VALUE_COUNT = 6;
static constexpr double MAX_NEAR_DEPTH = 1e9;
static constexpr double MAX_FOV_DEGREES = 179.9;

static const char DEPTH_RANGE_OPTION[] = "depth-range", BACKGROUND_OPTION[] = "background";

/* The values are in the order of their enum, which starts at 1. */
static const struct {
    const char *name;
    const char *values[MAX_VALUE_COUNT + 1];
} ENUM_OPTIONS[HW_CONVENTION_COUNT] = {
    [HW_CONVENTION_NORMAL_ENCODING] = {"normal-encoding", {"signed", "packed", "packed-srgb"}},
    [HW_CONVENTION_NORMAL_SPACE] = {"normal-space",
                                    {"world", "view", "view-y-down", "view-z-away", "view-y-down-z-away", "ray"}},
    [HW_CONVENTION_UP_AXIS] = {"up", {"z", "y"}},
    [HW_CONVENTION_HANDEDNESS] = {"handedness", {"right", "left"}},
    [HW_CONVENTION_DEPTH_KIND] = {"depth-kind", {"planar", "radial", "normalised", "reversed", "inverse", "z-buffer"}},
    [HW_CONVENTION_LIGHT_KIND] = {"light-kind", {"raw", "lit"}},
    [HW_CONVENTION_PROJECTION] = {"projection", {"perspective", "orthographic", "equirectangular"}},
};

const char *hw_get_convention_option(HwConventionKey key) {
    return ENUM_OPTIONS[key].name;
}

const char *hw_get_convention_value(HwConventionKey key, int value) {
    return ENUM_OPTIONS[key].values[value - 1];
}

void hw_list_convention_options(GPtrArray *names) {
    for (HwConventionKey key = 0; key < HW_CONVENTION_COUNT; key++)
        g_ptr_array_add(names, (void *)ENUM_OPTIONS[key].name);
    g_ptr_array_add(names, (void *)DEPTH_RANGE_OPTION);
    g_ptr_array_add(names, (void *)BACKGROUND_OPTION);
}

bool hw_is_convention_option(const char *name) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    hw_list_convention_options(names);
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, nullptr);
}

static bool parse_enum(HwConventionKey key, const char *text, int *value, GError **error) {
    const char *const *values = ENUM_OPTIONS[key].values;
    const char *spelling = g_ascii_strcasecmp(text, "normalized") == 0 ? "normalised" : text;
    for (int i = 0; values[i]; i++)
        if (g_ascii_strcasecmp(values[i], spelling) == 0) {
            *value = i + 1;
            return true;
        }
    g_autofree char *list = g_strjoinv(", ", (char **)values);
    return hw_fail(error, HW_ERROR_USAGE, "'%s' is not one of: %s", text, list);
}

bool hw_parse_option_number(const char *text, double min, double max, double *number, GError **error) {
    if (strchr(text, ','))
        return hw_fail(error, HW_ERROR_USAGE, "'%s' has a decimal comma; write a decimal point", text);
    if (!hw_parse_number_or_infinity(text, number) || *number < min || *number > max)
        return hw_fail(error, HW_ERROR_USAGE, "'%s' is not a number from %.0f to %.0f", text, min, max);
    return true;
}

static bool parse_depth_range(const char *text, double range[2], GError **error) {
    g_auto(GStrv) bounds = g_strsplit(text, "..", 2);
    bool has_two_bounds = g_strv_length(bounds) == 2;
    if (has_two_bounds && !(hw_parse_option_number(bounds[0], 0, MAX_NEAR_DEPTH, &range[0], error) &&
                            hw_parse_option_number(bounds[1], 0, INFINITY, &range[1], error)))
        return false;
    return (has_two_bounds && range[0] < range[1]) ||
           hw_fail(error, HW_ERROR_USAGE, "'%s' is not a range from near to far, such as 0.1..100", text);
}

bool hw_parse_convention(HwConventions *conventions, const char *name, const char *text, GError **error) {
    for (HwConventionKey key = 0; key < HW_CONVENTION_COUNT; key++)
        if (strcmp(name, ENUM_OPTIONS[key].name) == 0)
            return parse_enum(key, text, &conventions->values[key], error);
    if (strcmp(name, DEPTH_RANGE_OPTION) == 0)
        return parse_depth_range(text, conventions->depth_range, error);
    g_return_val_if_fail(strcmp(name, BACKGROUND_OPTION) == 0, false);
    return hw_parse_option_number(text, -INFINITY, INFINITY, &conventions->background, error);
}

void hw_merge_conventions(HwConventions *conventions, const HwConventions *defaults) {
    for (HwConventionKey key = 0; key < HW_CONVENTION_COUNT; key++)
        if (!conventions->values[key])
            conventions->values[key] = defaults->values[key];
    if (!hw_has_depth_range(conventions))
        memcpy(conventions->depth_range, defaults->depth_range, sizeof conventions->depth_range);
    if (isnan(conventions->background))
        conventions->background = defaults->background;
}

/* Nine digits identify a float. */
static char *format_depth(char buffer[G_ASCII_DTOSTR_BUF_SIZE], double depth) {
    return g_ascii_formatd(buffer, G_ASCII_DTOSTR_BUF_SIZE, "%.9g", depth);
}

json_t *hw_serialize_conventions(const HwConventions *conventions) {
    json_t *object = json_object();
    for (HwConventionKey key = 0; key < HW_CONVENTION_COUNT; key++)
        if (conventions->values[key])
            json_object_set_new(object, ENUM_OPTIONS[key].name,
                                json_string(hw_get_convention_value(key, conventions->values[key])));
    char first[G_ASCII_DTOSTR_BUF_SIZE], second[G_ASCII_DTOSTR_BUF_SIZE];
    if (hw_has_depth_range(conventions))
        json_object_set_new(object, DEPTH_RANGE_OPTION,
                            json_sprintf("%s..%s", format_depth(first, conventions->depth_range[0]),
                                         format_depth(second, conventions->depth_range[1])));
    if (!isnan(conventions->background))
        json_object_set_new(object, BACKGROUND_OPTION, json_string(format_depth(first, conventions->background)));
    return object;
}

bool hw_parse_fov(const char *text, double *degrees, bool *has_unit, GError **error) {
    *has_unit = g_str_has_suffix(text, "deg");
    g_autofree char *number = g_strchomp(g_strndup(text, strlen(text) - (*has_unit ? strlen("deg") : 0)));
    return hw_parse_option_number(number, 0, 180, degrees, error) &&
           ((*degrees > 0 && *degrees < MAX_FOV_DEGREES) ||
            hw_fail(error, HW_ERROR_USAGE, "'%s' is not an angle between 0 and %g degrees", text, MAX_FOV_DEGREES));
}

bool hw_check_fov_unit(double degrees, GError **error) {
    return degrees >= G_PI ||
           hw_fail(error, HW_ERROR_USAGE,
                   "%.4g seems to be in radians; write it in degrees (%.4g), or as \"%.4gdeg\" for a telephoto lens",
                   degrees, degrees * 180 / G_PI, degrees);
}
