#include "preset/animation.h"

#include "core/number.h"
#include "preset/oklab.h"

#include <math.h>
#include <string.h>

constexpr int MAX_NESTING_DEPTH = 8;

static const HwParameter MASK_PARAMETER = {.name = "mask", .type = HW_PARAMETER_MASK};

bool hw_is_varying_text(const char *text) {
    return hw_is_call(text, "keyframes") || hw_is_call(text, "mix");
}

static const HwValue *get_operand(const HwValue *value, unsigned index) {
    return value->operands->pdata[index];
}

int hw_find_mask_index(const GPtrArray *masks, const HwValue *mask) {
    for (unsigned i = 0; masks && i < masks->len; i++)
        if (g_str_equal(((const HwValue *)masks->pdata[i])->text, mask->text))
            return (int)i;
    return -1;
}

void hw_merge_masks(GPtrArray *masks, const GPtrArray *other) {
    for (unsigned i = 0; i < other->len; i++)
        if (hw_find_mask_index(masks, other->pdata[i]) < 0)
            g_ptr_array_add(masks, other->pdata[i]);
}

/* Returns the value's text as the argument of a call. Free with g_free. */
static char *format_operand(const HwValue *operand) {
    if (operand->operands)
        return g_strdup(operand->text);
    g_autofree char *list = g_strstrip(g_strdelimit(g_strdup(operand->text), "()", ' '));
    return strchr(list, ',') ? g_strconcat("(", list, ")", nullptr) : g_steal_pointer(&list);
}

static bool check_mask_count(const HwValue *value, GError **error) {
    return value->masks->len <= HW_MAX_MIX_MASKS ||
           hw_fail(error, HW_ERROR_USAGE, "a value can use at most %u different selectors", HW_MAX_MIX_MASKS);
}

static bool append_operand(HwValue *value, const char *text, const char *directory, GError **error) {
    HwValue *operand = hw_parse_value(value->parameter, text, directory, error);
    if (!operand)
        return false;
    g_ptr_array_add(value->operands, operand);
    value->is_keyed |= operand->is_keyed;
    hw_merge_masks(value->masks, operand->masks);
    if (value->operands->len == 1)
        g_array_append_vals(value->numbers, operand->numbers->data, operand->numbers->len);
    if (operand->numbers->len == 0 || operand->numbers->len != value->numbers->len)
        return hw_fail(error, HW_ERROR_USAGE,
                       "\"%s\": each list must have as many items as the first, and at least one", text);
    return check_mask_count(value, error);
}

static bool parse_keyframes(HwValue *value, const char *directory, GError **error) {
    if (value->parameter->variation == HW_VARY_NONE)
        return hw_fail(error, HW_ERROR_USAGE, "this key cannot change over time, so it does not take keyframes()");
    HwKeyframes *keyframes = value->keyframes = hw_parse_keyframes(value->text, error);
    if (!keyframes)
        return false;
    value->is_keyed = true;
    for (unsigned i = 0; i < keyframes->frames->len; i++) {
        if (!append_operand(value, keyframes->texts[i], directory, error)) {
            g_prefix_error(error, "at frame %d: ", g_array_index(keyframes->frames, int, i));
            return false;
        }
        g_free(keyframes->texts[i]);
        keyframes->texts[i] = format_operand(get_operand(value, i));
    }
    g_free(value->text);
    value->text = hw_format_keyframes(keyframes);
    return true;
}

/* A number in place of the selector comes from a decimal comma, or from a list without parentheses. */
static bool starts_with_number(const char *selector) {
    double number;
    return hw_scan_number(&selector, &number) && strchr(",", selector[strspn(selector, " \t")]);
}

static bool parse_mix(HwValue *value, const char *directory, GError **error) {
    if (value->parameter->variation < HW_VARY_STEPPED)
        return hw_fail(error, HW_ERROR_USAGE,
                       "this key cannot vary over the image, so it does not take mix(); use two layers, with `only` "
                       "and `except`");
    g_auto(GStrv) arguments = hw_split_call(value->text, 3, error);
    if (!arguments)
        return false;
    bool has_selector = g_strv_length(arguments) == 3 && !starts_with_number(arguments[2]);
    if (has_selector && !(value->mask = hw_parse_value(&MASK_PARAMETER, arguments[2], directory, error)))
        return false;
    if (!has_selector || !*value->mask->text)
        return hw_fail(error, HW_ERROR_USAGE,
                       "expected mix(OUTSIDE, INSIDE, SELECTOR), as in mix(1, 2.5, mask:hero); numbers have a decimal "
                       "point, and a list needs parentheses");
    g_ptr_array_add(value->masks, value->mask);
    if (!append_operand(value, arguments[0], directory, error) ||
        !append_operand(value, arguments[1], directory, error))
        return false;
    g_autofree char *outside = format_operand(get_operand(value, 0)), *inside = format_operand(get_operand(value, 1));
    g_free(value->text);
    value->text = g_strdup_printf("mix(%s, %s, %s)", outside, inside, value->mask->text);
    return true;
}

/* Bounds the recursion of the parser. */
static bool check_nesting_depth(const char *text, GError **error) {
    int depth = 0;
    bool in_quotes = false;
    for (const char *cursor = text; *cursor && depth <= MAX_NESTING_DEPTH; cursor++) {
        if (cursor[0] == '\\' && cursor[1] == '"')
            cursor++;
        else if (*cursor == '"')
            in_quotes = !in_quotes;
        else if (!in_quotes)
            depth += (*cursor == '(') - (*cursor == ')');
    }
    return depth <= MAX_NESTING_DEPTH ||
           hw_fail(error, HW_ERROR_USAGE, "parentheses can be nested at most %d deep", MAX_NESTING_DEPTH);
}

bool hw_parse_varying_value(HwValue *value, const char *directory, GError **error) {
    value->operands = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_value);
    return check_nesting_depth(value->text, error) &&
           (hw_is_call(value->text, "mix") ? parse_mix : parse_keyframes)(value, directory, error);
}

static void interpolate_numbers(const HwValue *value, double *numbers, const double *next, double weight) {
    HwParameterType type = value->parameter->type;
    bool is_color = type == HW_PARAMETER_COLOR || type == HW_PARAMETER_COLOR_LIST;
    for (unsigned i = 0; i < value->numbers->len; i += is_color ? 3 : 1) {
        if (is_color)
            hw_interpolate_color(numbers + i, next + i, weight);
        else
            numbers[i] += (next[i] - numbers[i]) * weight;
        if (type == HW_PARAMETER_INTEGER)
            numbers[i] = round(numbers[i]);
    }
}

// NOLINTBEGIN(misc-no-recursion): bounded by MAX_NESTING_DEPTH

void hw_sample_value(const HwValue *value, HwSamplePoint point, double *numbers) {
    if (value->mask) {
        int index = hw_find_mask_index(point.masks, value->mask);
        hw_sample_value(get_operand(value, index >= 0 && point.corner >> index & 1), point, numbers);
    } else if (value->keyframes) {
        double next_weight = 0, next[HW_MAX_VALUE_NUMBERS] = {};
        unsigned index = hw_locate_keyframe(value->keyframes, point.frame, &next_weight);
        hw_sample_value(get_operand(value, index), point, numbers);
        if (next_weight > 0) {
            hw_sample_value(get_operand(value, index + 1), point, next);
            interpolate_numbers(value, numbers, next, next_weight);
        }
    } else if (value->is_millimeters) {
        numbers[0] = g_array_index(value->numbers, double, 0) * point.pixels_per_mm;
    } else if (value->numbers->len > 0) {
        memcpy(numbers, value->numbers->data, value->numbers->len * sizeof(double));
    }
}

bool hw_check_millimeters(const HwValue *value, double pixels_per_mm, GError **error) {
    for (unsigned i = 0; value->operands && i < value->operands->len; i++)
        if (!hw_check_millimeters(get_operand(value, i), pixels_per_mm, error))
            return false;
    if (!value->is_millimeters)
        return true;
    double length = g_array_index(value->numbers, double, 0);
    double min = value->parameter->min / pixels_per_mm, max = value->parameter->max / pixels_per_mm;
    return (length >= min && length <= max) ||
           hw_fail(error, HW_ERROR_USAGE, "%s is outside the range, which on this page is %.3g to %.3g mm", value->text,
                   min, max);
}

double hw_find_value_minimum(const HwValue *value) {
    double minimum = INFINITY;
    for (unsigned i = 0; i < value->numbers->len; i++)
        minimum = fmin(minimum, g_array_index(value->numbers, double, i));
    for (unsigned i = 0; value->operands && i < value->operands->len; i++)
        minimum = fmin(minimum, hw_find_value_minimum(get_operand(value, i)));
    return minimum;
}

void hw_extend_keyframe_range(const HwValue *value, int *first_frame, int *last_frame) {
    if (value->keyframes) {
        const GArray *frames = value->keyframes->frames;
        *first_frame = MIN(*first_frame, g_array_index(frames, int, 0));
        *last_frame = MAX(*last_frame, g_array_index(frames, int, frames->len - 1));
    }
    for (unsigned i = 0; value->is_keyed && i < value->operands->len; i++)
        hw_extend_keyframe_range(get_operand(value, i), first_frame, last_frame);
}

// NOLINTEND(misc-no-recursion)
