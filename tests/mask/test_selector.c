#include "mask/quoted_list.h"
#include "mask/selector.h"

#include <math.h>

static const char *const SPECIAL_TEXTS[] = {
    "plain",     "a b",    " a ",  "a,b",      "a\"b", "\"a\"", "'a'",  "it's",    "a\\",    "a\\\\",
    "a\\,b",     "a\\\"b", "a;b",  "a #b",     "#a",   "\\*",   "id:3", "id:x",    "sky:",   "sky:dome",
    "pass:Mist", "\\",     "\xff", "m.##.png", ",",    "\"",    "\t\n", "a, id:3", "id:3\\", "\u201ca\u201d"};

static HwSelectorTerm *get_term(const GArray *terms, unsigned index) {
    g_assert_cmpuint(index, <, terms->len);
    return &g_array_index(terms, HwSelectorTerm, index);
}

static GArray *parse_selector(const char *text) {
    g_autoptr(GError) error = nullptr;
    GArray *terms = hw_parse_selector(text, &error);
    g_assert_no_error(error);
    return terms;
}

static void test_single_terms(void) {
    static const struct {
        const char *selector;
        HwSelectorTerm expected;
    } cases[] = {
        {"Cube*", {HW_TERM_NAME, "Cube*"}},
        {"\"Wall, left\"", {HW_TERM_NAME, "Wall, left"}},
        {"'\"Wall, left\"'", {HW_TERM_NAME, "Wall, left"}},
        {"\u201cWall, left\u201d", {HW_TERM_NAME, "Wall, left"}},
        {"Wall\\, left", {HW_TERM_NAME, "Wall, left"}},
        {"12\\\" pipe", {HW_TERM_NAME, "12\" pipe"}},
        {"sky:dome", {HW_TERM_NAME, "sky:dome"}},
        {"\"sky:dome\"", {HW_TERM_NAME, "sky:dome"}},
        {"\"id:card\"", {HW_TERM_NAME, "id:card"}},
        {"\"picture:frame\"", {HW_TERM_NAME, "picture:frame"}},
        {"\"pass:word\",", {HW_TERM_NAME, "pass:word"}},
        {"rig:arm", {HW_TERM_NAME, "rig:arm"}},
        {"Sky :", {HW_TERM_BACKGROUND}},
        {"\"sky:\"", {HW_TERM_BACKGROUND}},
        {"id:3", {HW_TERM_ID, .min = 3, .max = 3}},
        {"ID: 3 .. 7", {HW_TERM_ID, .min = 3, .max = 7}},
        {"\"depth:2..7.5\"", {HW_TERM_DEPTH, .min = 2, .max = 7.5}},
        {"depth:20..", {HW_TERM_DEPTH, .min = 20, .max = INFINITY}},
        {"depth:20..inf", {HW_TERM_DEPTH, .min = 20, .max = INFINITY}},
        {"depth:..4", {HW_TERM_DEPTH, .min = -INFINITY, .max = 4}},
        {"albedo:Alpha", {HW_TERM_ALBEDO_ALPHA}},
        {"pass:Mist", {HW_TERM_PASS, "Mist"}},
        {"picture:\"a, b.png\"", {HW_TERM_IMAGE, "a, b.png"}},
        {"picture:'a b.png'", {HW_TERM_IMAGE, "a b.png"}},
        {"\"picture:a b.png\"", {HW_TERM_IMAGE, "a b.png"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].selector);
        g_autoptr(GArray) terms = parse_selector(cases[i].selector);
        g_assert_cmpuint(terms->len, ==, 1);
        g_assert_cmpint(get_term(terms, 0)->type, ==, cases[i].expected.type);
        g_assert_cmpstr(get_term(terms, 0)->text, ==, cases[i].expected.text);
        g_assert_cmpfloat(get_term(terms, 0)->min, ==, cases[i].expected.min);
        g_assert_cmpfloat(get_term(terms, 0)->max, ==, cases[i].expected.max);
    }
}

static void test_lists_are_formatted_canonically(void) {
    static const char *const cases[][2] = {
        {"", ""},
        {"\"\"", ""},
        {" a ,, b, ", "a, b"},
        {"'a, b'", "a, b"},
        {"\"a, b\", \"c\"", "\"a, b\", c"},
        {"\"Cube, id:3\"", "Cube, id:3"},
        {"Depth: 0.1.., ID:2..4,SKY:,albedo:ALPHA", "depth:0.1.., id:2..4, sky:, albedo:alpha"},
        {"picture:\"a;b.png\"", "picture: \"a;b.png\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) terms = parse_selector(cases[i][0]);
        g_autofree char *text = hw_format_selector(terms);
        g_assert_cmpstr(text, ==, cases[i][1]);
    }
}

static void test_invalid_selectors_fail(void) {
    static const char *const selectors[] = {"\"a",      "id:",        "id:x",  "id:7..3",  "depth:3",
                                            "id:nan..", "albedo:red", "pass:", "picture:", "depth:1,5..2"};
    for (size_t i = 0; i < G_N_ELEMENTS(selectors); i++) {
        g_autoptr(GError) error = nullptr;
        g_assert_null(hw_parse_selector(selectors[i], &error));
        g_assert_error(error, HW_ERROR, HW_ERROR_USAGE);
    }
}

static void check_round_trip(const char *selector, const char *text) {
    g_autoptr(GArray) terms = parse_selector(selector);
    for (unsigned i = 0; i < terms->len; i++) {
        g_free(get_term(terms, i)->text);
        get_term(terms, i)->text = g_strdup(text);
    }
    g_autofree char *formatted = hw_format_selector(terms);
    g_autoptr(GArray) parsed = parse_selector(formatted);
    g_assert_cmpuint(parsed->len, ==, terms->len);
    for (unsigned i = 0; i < terms->len; i++) {
        g_assert_cmpstr(get_term(parsed, i)->text, ==, text);
        g_assert_cmpint(get_term(parsed, i)->type, ==, get_term(terms, i)->type);
    }
}

static void test_any_text_round_trips(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(SPECIAL_TEXTS); i++) {
        check_round_trip("name", SPECIAL_TEXTS[i]);
        check_round_trip("picture:path", SPECIAL_TEXTS[i]);
        check_round_trip("name, picture:path, pass:layer", SPECIAL_TEXTS[i]);

        const char *const items[] = {SPECIAL_TEXTS[i], "b", SPECIAL_TEXTS[i], nullptr};
        g_autofree char *list = hw_join_quoted_list(items);
        g_auto(GStrv) comma_separated = hw_split_quoted_list(list, ",", nullptr);
        g_auto(GStrv) space_separated = hw_split_quoted_list(list, ", \t", nullptr);
        g_assert_cmpstrv(comma_separated, items);
        g_assert_cmpstrv(space_separated, items);
    }
}

static void test_paths_are_resolved_but_not_digested(void) {
    g_autoptr(GArray) terms = parse_selector("a.png, picture:../m.png, picture:/b.png");
    uint64_t digest = hw_digest_selector(0, terms);
    hw_resolve_selector_paths(terms, "/job/6\" nails/presets");
    g_assert_cmpstr(get_term(terms, 0)->text, ==, "a.png");
    g_assert_cmpstr(get_term(terms, 1)->text, ==, "/job/6\" nails/m.png");
    g_assert_cmpstr(get_term(terms, 2)->text, ==, "/b.png");
    g_assert_cmpuint(hw_digest_selector(0, terms), ==, digest);

    g_autoptr(GArray) renamed = parse_selector("b.png, picture:../m.png, picture:/b.png");
    g_assert_cmpuint(hw_digest_selector(0, renamed), !=, digest);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/selector/single-terms", test_single_terms);
    g_test_add_func("/selector/canonical-format", test_lists_are_formatted_canonically);
    g_test_add_func("/selector/invalid", test_invalid_selectors_fail);
    g_test_add_func("/selector/round-trip", test_any_text_round_trips);
    g_test_add_func("/selector/paths", test_paths_are_resolved_but_not_digested);
    return g_test_run();
}
