/* keyframes(), mix() and named masks, as the preset parser sees them. */
#include "preset/animation.h"
#include "preset/loader.h"
#include "preset/reference.h"

#include <string.h>

static HwPreset *parse_valid_preset(const char *text) {
    g_autoptr(GError) error = nullptr;
    HwPreset *preset = hw_parse_preset(text, "test.ini", "/", &error);
    g_assert_no_error(error);
    return preset;
}

static void test_samples(void) {
    static const struct {
        const char *key, *text;
        int frame;
        unsigned corner;
        double expected; /* the last number */
    } CASES[] = {
        {"width", "keyframes(10: 1, 20: 3)", -5, 0, 1},
        {"width", "keyframes(10: 1, 20: 3)", 15, 0, 2},
        {"width", "keyframes(10: 1, 20: 3)", 99, 0, 3},
        {"width", "Keyframes (-4:1,0:5, SMOOTH) ; comment", -3, 0, 1.625},
        {"width", "keyframes(1: 1, 5: 2, 9: 4, step)", 8, 0, 2},
        {"width", "keyframes(1: 1, 5: 2, 9: 4, step)", 9, 0, 4},
        {"width", "\"keyframes(1: 1, 5: mix(3, 5, a, b))\"", 3, 0, 2},
        {"width", "keyframes(1: 1, 5: mix(3, 5, a, b))", 3, 1, 3},
        {"width", "mix(1, mix(2, keyframes(1: 3, 3: 5), \"b)\"), a)", 2, 3, 4},
        {"width", "mix(1, mix(2, 3, b), a)", 2, 2, 1},
        {"width", "keyframes(1: 2mm, 3: 4px)", 2, 0, 5},
        {"starts", "keyframes(1: (0.1, 0.2), 3: 0.3 0.6)", 2, 0, 0.4},
        {"color", "keyframes(1: #000, 3: #fff) # comment", 2, 0, 0.388573},
        {"color", "mix(#000, (0, 0, 0.5), color: #2f78b5~0.1)", 1, 1, 0.5},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *text = g_strdup_printf("[hatch]\n%s = %s", CASES[i].key, CASES[i].text);
        g_autoptr(HwPreset) original = parse_valid_preset(text);
        g_autofree char *printed = hw_format_preset(original);
        g_autoptr(HwPreset) preset = parse_valid_preset(printed);
        const HwValue *value = hw_find_value(hw_find_section(preset, "hatch"), CASES[i].key);
        double numbers[HW_MAX_VALUE_NUMBERS];
        hw_sample_value(value, (HwSamplePoint){CASES[i].frame, value->masks, CASES[i].corner, .pixels_per_mm = 3},
                        numbers);
        g_assert_cmpfloat_with_epsilon(numbers[value->numbers->len - 1], CASES[i].expected, 1e-5);
    }
}

static void test_errors_name_the_line_and_cause(void) {
    static const char *const CASES[][2] = {
        {"[hatch]\nwidth = keyframes(5: 1, 5: 2)", "ascending"},
        {"[hatch]\nwidth = keyframes(1: 1, 5: 99)", "at frame 5: 99 is outside the range"},
        {"[hatch]\nwidth = keyframes(1.5: 1)", "not an integer frame"},
        {"[hatch]\nwidth = keyframes(1: 1,5, 9: 2)", "decimal point"},
        {"[hatch]\nwidth = keyframes(1: 1, 9: 2, cubic)", "linear, smooth or step"},
        {"[hatch]\nwidth = keyframes()", "FRAME: VALUE"},
        {"[hatch]\nwidth = keyframes(1: 1", "missing closing parenthesis"},
        {"[hatch]\nwidth = keyframes(1: 1) + 1", "after the closing parenthesis"},
        {"[hatch]\nwidth = keyframes(1: 1, 200000: 2)", "span more than"},
        {"[hatch]\nstarts = keyframes(1: 0.1, 2: 0.1 0.2)", "as many items"},
        {"[hatch]\nnib = keyframes(1: pen, 2: pencil)", "cannot change over time"},
        {"[wobble]\nhold = keyframes(1: 1, 2: 3)", "cannot change over time"},
        {"[paper]\nscale = mix(1, 2, a)", "cannot vary over the image"},
        {"[hatch]\nwidth = mix(1, 2)", "mix(OUTSIDE, INSIDE, SELECTOR)"},
        {"[hatch]\nwidth = mix(1,5, 2, a)", "decimal point"},
        {"[hatch]\nwidth = mix(1, mix(1, mix(1, mix(1, mix(1, 2, a), b), c), d), e)", "at most 4"},
        {"[hatch]\nwidth = mix(1, 2, ((((((((a)))))))))", "nested"},
        {"[hatch]\nwidth = mix(1, 2, mask:hera)\n[mask hero]", "did you mean \"hero\""},
        {"[hatch]\nonly = mask:hatch", "unknown mask"},
        {"[mask b]\nsubtract = mask:b", "cycle: b -> b"},
        {"[mask a]\nselect = hue:400..", "from 0 to 360"},
        {"[mask a]\nselect = luma:128..255", "from 0 to 1"},
        {"[mask a]\nselect = color:blue", "color:#2f78b5"},
        {"[mask a]\nselect = facing:north", "up, down, side or camera"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = nullptr;
        g_assert_null(hw_parse_preset(CASES[i][0], "test.ini", "/", &error));
        g_assert_error(error, HW_ERROR, HW_ERROR_USAGE);
        if (!g_str_has_prefix(error->message, "test.ini:2: ") || !strstr(error->message, CASES[i][1]))
            g_error("%s: expected '%s' in '%s'", CASES[i][0], CASES[i][1], error->message);
    }
}

static void test_set_cannot_close_a_cycle(void) {
    g_autoptr(GPtrArray) presets = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_preset);
    g_ptr_array_add(presets, parse_valid_preset("[mask a]\nselect = mask:b\n[mask b]"));
    g_autoptr(GError) error = nullptr;
    g_assert_false(hw_apply_preset_assignment(presets, "b.select=mask:a", &error));
    g_assert_cmpstr(error->message, ==, "--set b.select=mask:a: b.select: the masks form a cycle: a -> b -> a");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/animation/samples", test_samples);
    g_test_add_func("/animation/errors", test_errors_name_the_line_and_cause);
    g_test_add_func("/animation/set-cycle", test_set_cannot_close_a_cycle);
    return g_test_run();
}
