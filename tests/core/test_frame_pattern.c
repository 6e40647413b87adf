#include "core/frame_pattern.h"

#include "random_text.h"

static void test_placeholders(void) {
    static const struct {
        const char *path, *expected; /* for frame 12 */
        bool ambiguous;
    } cases[] = {
        {"a.####.exr", "a.0012.exr"},
        {"frame####.png", "frame0012.png"},
        {"#%d/@@@.png", "#%d/012.png"},
        {"a.@.png", "a.12.png"},
        {"50%_%03d.png", "50%_012.png"},
        {"#1_$F4.png", "#1_0012.png"},
        {"a.####.take #2.png", "a.0012.take #2.png"},
        {"a.####.C#.png", "a.0012.C#.png"},
        {"a$F.png", "a12.png", true},
        {"C#.png", "C12.png", true},
        {"####left.png", "0012left.png", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(HwFramePattern) pattern = hw_parse_frame_pattern(cases[i].path);
        g_assert_nonnull(pattern);
        g_autofree char *path = hw_format_frame_path(pattern, 12);
        g_assert_cmpstr(path, ==, cases[i].expected);
        g_assert_cmpint(pattern->ambiguous, ==, cases[i].ambiguous);
    }
}

static void test_literal_names(void) {
    static const char *const paths[] = {"####/a.png",  "take #2.png", "take ##2.png", "#tag.png",
                                        "50%dark.png", "me@.png",     "logo@2x.png",  "my%20dog.png",
                                        "%s.png",      "$FOO.png",    "#é.png"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        g_assert_null(hw_parse_frame_pattern(paths[i]));
}

static void test_random_patterns_match_their_paths(void) {
    static const char *const tokens[] = {"#",  "@", "%", "d", "0", "4", "99999999999",
                                         "$F", "$", "/", ".", "-", "é", "%n"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < get_iteration_count(); i++) {
        g_autofree char *text = generate_random_text(random, tokens, G_N_ELEMENTS(tokens));
        int frame = g_rand_int_range(random, -2000, 20000), matched_frame;
        g_autoptr(HwFramePattern) inferred = hw_infer_frame_pattern(text, &matched_frame);
        g_assert_true(!inferred || g_str_has_prefix(text, inferred->prefix));
        g_autoptr(HwFramePattern) pattern = hw_parse_frame_pattern(text);
        if (!pattern)
            continue;
        g_autofree char *path = hw_format_frame_path(pattern, frame), *name = g_path_get_basename(path);
        g_assert_true(hw_match_frame_pattern(pattern, name, &matched_frame));
        g_assert_cmpint(matched_frame, ==, frame);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/frame-pattern/placeholders", test_placeholders);
    g_test_add_func("/frame-pattern/literal-names", test_literal_names);
    g_test_add_func("/frame-pattern/round-trip", test_random_patterns_match_their_paths);
    return g_test_run();
}
