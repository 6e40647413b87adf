#include "core/limits.h"
#include "embedded/embedded.h"
#include "preset/loader.h"
#include "preset/reference.h"
#include "preset/section_registry.h"

#include <string.h>

static char *write_preset(const char *name, const char *text, ptrdiff_t length) {
    g_assert_cmpint(g_mkdir_with_parents(g_get_user_cache_dir(), 0700), ==, 0);
    char *path = g_build_filename(g_get_user_cache_dir(), name, nullptr);
    g_assert_true(g_file_set_contents_full(path, text, length, G_FILE_SET_CONTENTS_CONSISTENT, 0600, nullptr));
    return path;
}

static HwPreset *load_text(const char *text, GError **error) {
    g_autofree char *path = write_preset("test.ini", text, -1);
    return hw_load_preset(path, error);
}

static char *load_and_format(const char *text) {
    g_autoptr(GError) error = nullptr;
    g_autoptr(HwPreset) preset = load_text(text, &error);
    g_assert_no_error(error);
    return hw_format_preset(preset);
}

static char *join_layer_names(const HwPreset *preset) {
    GString *names = g_string_new(nullptr);
    for (unsigned i = 0; i < preset->sections->len; i++) {
        const HwSection *section = preset->sections->pdata[i];
        if (section->type->stage != HW_STAGE_SETTINGS)
            g_string_append_printf(names, "%s%s", names->len ? " " : "", section->name);
    }
    return g_string_free(names, false);
}

static void test_builtin_presets_print_and_load_again(void) {
    g_auto(GStrv) names = hw_list_builtin_presets();
    g_assert_true(g_strv_contains((const char *const *)names, "ink"));
    for (char **name = names; *name; name++) {
        g_autoptr(GError) error = nullptr;
        g_autoptr(HwPreset) preset = hw_load_preset(*name, &error);
        g_assert_no_error(error);
        g_assert_cmpstr(hw_get_preset_description(preset), !=, "");
        g_autofree char *text = hw_format_preset(preset);
        g_autofree char *reformatted = load_and_format(text);
        g_assert_cmpstr(reformatted, ==, text);
    }
}

static void test_every_section_type_has_defaults_and_a_reference(void) {
    const GPtrArray *types = hw_get_section_types();
    g_autofree char *reference = hw_format_preset_reference();
    for (unsigned i = 0; i < types->len; i++) {
        const HwSectionType *type = types->pdata[i];
        g_autofree char *header = g_strdup_printf("[%s]", type->name);
        g_autofree char *text = load_and_format(header);
        g_autofree char *shader = g_strdup_printf("shaders/layers/%s.glsl", type->name);
        g_assert_nonnull(strstr(text, header));
        g_assert_nonnull(strstr(reference, header));
        g_assert_cmpint(hw_find_embedded_file(shader) != nullptr, ==,
                        type->stage != HW_STAGE_SETTINGS && type->stage != HW_STAGE_MASK);
    }
}

static void test_extends_changes_adds_and_orders_layers(void) {
    g_autofree char *base = write_preset("base.ini", "[hatch]\nspacing = 9\n[outline]\nwidth = 5\n", -1);
    g_autoptr(HwPreset) preset = load_text("[outline]\nwidth = 2.2\n[hatch cart]\nbefore = outline\n[render]\n"
                                           "before = hatch\n[blacks]\n[preset]\nextends = base.ini\n",
                                           nullptr);
    g_autofree char *names = join_layer_names(preset);
    g_assert_cmpstr(names, ==, "render hatch cart outline blacks");
    g_assert_cmpfloat(hw_get_number(hw_find_section(preset, "hatch"), "spacing"), ==, 9);
    g_assert_cmpfloat(hw_get_number(hw_find_section(preset, "cart"), "spacing"), !=, 9);
    g_assert_cmpfloat(hw_get_number(hw_find_section(preset, "outline"), "width"), ==, 2.2);
    g_auto(GStrv) files = hw_list_preset_files(preset);
    g_assert_true(g_strv_contains((const char *const *)files, base));
}

static void test_syntax_variants_load_as_the_same_preset(void) {
    g_autofree char *clean =
        load_and_format("[hatch cart]\ncolor = #b3392f\nnib = pencil\nonly = cart*\nwidth = 1.5\n");
    static const char *const variants[] = {
        "\xEF\xBB\xBF[hatch cart]\r\ncolor = #b3392f\r\nnib = pencil\r\nonly = cart*\r\nwidth = 1.5",
        "[hatch\u00a0cart]\ncolor\u00a0=\u00a0#b3392f\nnib = pencil\nonly = cart*\nwidth = 1.5\u00a0",
        "[hatch cart]\rcolor = #b3392f\rnib = pencil\ronly = cart*\rwidth = 1.5\r",
        "[HATCH Cart]\nColor = #b3392f\nNIB = Pencil\nOnly = cart*\nWIDTH = 1.5\n",
        "# caf\xE9\n[ hatch  cart ] ; red\n\tcolor=#b3392f # red\nnib = pencil;soft\nonly = cart* #all\nwidth = 1.5 ; "
        "px",
        "[hatch \"cart\"]\ncolor = \"#b3392f\"\nnib = 'pencil' ; it's\nonly = \u201ccart*\u201d\nwidth = \"1.5\"\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autofree char *text = load_and_format(variants[i]);
        g_assert_cmpstr(text, ==, clean);
    }
}

static void test_errors_name_their_cause(void) {
    static const char *const cases[][2] = {
        {"[outline]\n\nwidht = 2", "test.ini:3: [outline] has no key \"widht\"; did you mean \"width\"?"},
        {"[outlin]", "test.ini:1: unknown section type \"outlin\"; did you mean \"outline\"?"},
        {"[outline]\nwidth = 2,5", ":2: outline.width: \"2,5\" has a decimal comma"},
        {"[hatch]\nstarts = 0,1, 0,5", "decimal comma"},
        {"[wobble]\ndrift = 0,6 0,4", "decimal comma"},
        {"[outline]\nwidth = 99", "outside the range 0 to 24"},
        {"[outline]\nwidth = nan", "not a number"},
        {"[wobble]\nhold = 1.5", "not an integer"},
        {"[outline]\ncolor = red", "not a color"},
        {"[outline]\nnib = quill", "not one of: pen, pencil, burin"},
        {"[outline]\n[outline]", ":2: duplicate section \"outline\""},
        {"[outline]\nwidth = 1\nwidth = 2", ":3: duplicate key \"width\""},
        {"[outline a]\n[hatch a]", "belongs to a [outline]"},
        {"[outline]\nbefore = nothing", "no other layer"},
        {"width = 2", "before the first [section]"},
        {"[hatch]\nstarts =", "must have at least 1"},
        {"; nothing yet", "is empty"},
        {"[outline", "must be [TYPE] or [TYPE NAME]"},
        {"[ruling a=b]", "cannot contain \"=\""},
        {"[preset]\nnovelty = 1\nformat = 2", ":3: format 2 needs a newer hatchwash"},
        {"[preset]\nextends = test.ini", "in a cycle"},
        {"[preset]\nextends = inc", "did you mean \"ink\"?"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = nullptr;
        g_assert_null(load_text(cases[i][0], &error));
        g_assert_error(error, HW_ERROR, HW_ERROR_USAGE);
        if (!strstr(error->message, cases[i][1]))
            g_error("\"%s\" lacks \"%s\"", error->message, cases[i][1]);
    }
}

static bool is_valid_preset(const char *text) {
    g_autoptr(HwPreset) preset = load_text(text, nullptr);
    return preset != nullptr;
}

static void assert_files(const char *assignment, const char *const *expected_names) {
    g_autofree char *text = g_strconcat("[texture]\ntextures = ", assignment, nullptr);
    g_autoptr(GError) error = nullptr;
    g_autoptr(HwPreset) preset = load_text(text, &error);
    g_assert_no_error(error);
    char **files = hw_find_value(hw_find_section(preset, "texture"), "textures")->files;
    g_assert_cmpuint(g_strv_length(files), ==, g_strv_length((char **)expected_names));
    for (int i = 0; files[i]; i++) {
        g_autofree char *expected = g_build_filename(g_get_user_cache_dir(), expected_names[i], nullptr);
        g_assert_cmpstr(files[i], ==, expected);
    }
    g_autofree char *formatted = hw_format_preset(preset), *reformatted = load_and_format(formatted);
    g_assert_cmpstr(reformatted, ==, formatted);
}

static void test_file_lists_are_split_at_commas_or_spaces(void) {
    static const char *const names[] = {"a.png", "b.png", "my map.png", "c, d.png", "5\" wide.png"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_free(write_preset(names[i], "", 0));
    static const char *const pairs[] = {"a.png b.png", "a.png,b.png", "\"a.png, b.png\"", "\"a.png\"\t\"b.png\""};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        assert_files(pairs[i], (const char *[]){"a.png", "b.png", nullptr});
    assert_files("my map.png, a.png", (const char *[]){"my map.png", "a.png", nullptr});
    assert_files("\"my map.png\" a.png", (const char *[]){"my map.png", "a.png", nullptr});
    assert_files("a.png missing.png", (const char *[]){"a.png", "missing.png", nullptr});
    assert_files("missing map.png", (const char *[]){"missing map.png", nullptr});
    assert_files("\"c, d.png\"", (const char *[]){"c, d.png", nullptr});
    assert_files("'\"c, d.png\"'", (const char *[]){"c, d.png", nullptr});
    assert_files("\"5\\\" wide.png\" ; a comment", (const char *[]){"5\" wide.png", nullptr});
}

static void test_limits(void) {
    g_autoptr(GString) text = g_string_new(nullptr);
    for (int i = 0; i < HW_MAX_LAYERS; i++)
        g_string_append_printf(text, "[outline n%d]\n", i);
    g_assert_true(is_valid_preset(text->str));
    g_assert_false(is_valid_preset(g_string_append(text, "[hatch]")->str));

    g_autofree char *largest = g_strnfill(HW_MAX_PRESET_BYTES + 1, ';');
    memcpy(largest, "\n[hatch]", sizeof "\n[hatch]" - 1); // NOLINT(bugprone-not-null-terminated-result)
    g_assert_true(is_valid_preset(largest + 1));
    g_assert_false(is_valid_preset(largest));

    for (int level = 0; level <= HW_MAX_EXTENDS; level++) {
        g_autofree char *name = g_strdup_printf("%d.ini", level);
        g_string_printf(text, "[preset]\nextends = %d.ini\n", level - 1);
        g_free(write_preset(name, level ? text->str : "[hatch]", -1));
    }
    g_assert_true(is_valid_preset("[preset]\nextends = 15.ini"));
    g_assert_false(is_valid_preset("[preset]\nextends = 16.ini"));
}

static void test_set_applies_to_each_preset_that_has_the_name(void) {
    g_autoptr(GPtrArray) presets = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_preset);
    g_ptr_array_add(presets, hw_load_preset("blueprint", nullptr));
    g_ptr_array_add(presets, hw_load_preset("INK", nullptr));
    g_assert_true(hw_apply_preset_assignment(presets, "Outline.Width=7", nullptr));
    g_assert_true(hw_apply_preset_assignment(presets, "wobble.amount=0", nullptr));
    g_assert_cmpfloat(hw_get_number(hw_find_section(presets->pdata[1], "outline"), "width"), ==, 7);
    g_assert_cmpfloat(hw_get_number(hw_find_section(presets->pdata[0], "wobble"), "amount"), ==, 0);
    g_assert_false(hw_apply_preset_assignment(presets, "cart.color=#fff", nullptr));
    g_assert_false(hw_apply_preset_assignment(presets, "outline.width", nullptr));
}

/* Any text either fails with a usage error, or prints as a file that prints the same. `-m thorough` runs more
 * iterations. */
static void test_mutated_presets(void) {
    static const char *const tokens[] = {"[",  "]", "=", ";", "#", "\"",   "'",  ",",        " ",      "\n",
                                         "\r", "-", ".", "1", "e", "\xFF", "\t", "picture:", "\u201c", "[hatch b]"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int loaded_count = 0, iteration_count = g_test_thorough() ? 20000 : 400;
    for (int iteration = 0; iteration < iteration_count; iteration++) {
        g_autoptr(GString) text = g_string_new("[preset]\ndescription = a preset\n[hatch a]\nonly = cart*, id:3\n"
                                               "starts = 0.1, 0.5\ncolor = #123\n[paper]\nscan = a.png\n");
        for (int edits = g_rand_int_range(random, 1, 4); edits > 0; edits--) {
            ptrdiff_t position = g_rand_int_range(random, 0, (int32_t)text->len);
            g_string_erase(text, position, g_rand_boolean(random));
            g_string_insert(text, position, tokens[g_rand_int_range(random, 0, G_N_ELEMENTS(tokens))]);
        }
        g_autoptr(GError) error = nullptr;
        g_autoptr(HwPreset) preset = load_text(text->str, &error);
        if (!preset) {
            g_assert_error(error, HW_ERROR, HW_ERROR_USAGE);
            continue;
        }
        g_autofree char *first = hw_format_preset(preset);
        g_autofree char *second = load_and_format(first);
        g_assert_cmpstr(second, ==, first);
        loaded_count++;
    }
    g_assert_cmpint(loaded_count, >, iteration_count / 20);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, nullptr);
    g_test_add_func("/preset/builtin", test_builtin_presets_print_and_load_again);
    g_test_add_func("/preset/types", test_every_section_type_has_defaults_and_a_reference);
    g_test_add_func("/preset/extends", test_extends_changes_adds_and_orders_layers);
    g_test_add_func("/preset/syntax-variants", test_syntax_variants_load_as_the_same_preset);
    g_test_add_func("/preset/errors", test_errors_name_their_cause);
    g_test_add_func("/preset/file-lists", test_file_lists_are_split_at_commas_or_spaces);
    g_test_add_func("/preset/limits", test_limits);
    g_test_add_func("/preset/set", test_set_applies_to_each_preset_that_has_the_name);
    g_test_add_func("/preset/mutated", test_mutated_presets);
    return g_test_run();
}
