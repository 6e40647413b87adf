#include "core/frame_range.h"

#include "random_text.h"

#include <string.h>

static void test_valid_ranges(void) {
    static const struct {
        const char *text, *expected;
    } cases[] = {{"7", "7"},           {"1-100", "1-100"},
                 {"1..4", "1-4"},      {"1:4", "1-4"},
                 {"1-10x3", "1-10x3"}, {"1-9step2", "1-9x2"},
                 {"1-9BY4", "1-9x4"},  {"1-9every4", "1-9x4"},
                 {"-10--1", "-10--1"}, {"5-1", "5-1"},
                 {"9-1x-4", "9-1x4"},  {"1-7y3", "2-3, 5-6"},
                 {"0001-0003", "1-3"}, {" 1,5 10-12,", "1, 5, 10-12"},
                 {"1-3,2-5", "1-5"},   {"1-1000000", "1-1000000"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) frames = hw_parse_frames(cases[i].text, nullptr);
        g_assert_nonnull(frames);
        g_autofree char *formatted = hw_format_frames(frames);
        g_assert_cmpstr(formatted, ==, cases[i].expected);
    }
    g_assert_cmpint(hw_parse_frame_step("9-10x2"), ==, 2);
    g_assert_cmpint(hw_parse_frame_step("1-9x2,20"), ==, 1);
}

static void test_invalid_ranges(void) {
    static const struct {
        const char *text, *expected_message;
    } cases[] = {{"1-100:2", "1-100x2"},   {"", "no frame"},
                 {"1-", "'1-'"},           {"1.5", "'1.5'"},
                 {"1-9x0", "'1-9x0'"},     {"1-9y1", "no frame"},
                 {"0-1000000", "million"}, {"99999999999999999999", "nine digits"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = nullptr;
        g_assert_null(hw_parse_frames(cases[i].text, &error));
        g_assert_error(error, HW_ERROR, HW_ERROR_USAGE);
        g_assert_nonnull(strstr(error->message, cases[i].expected_message));
    }
}

static void test_random_ranges_round_trip(void) {
    static const char *const tokens[] = {"1", "7", "0", "-", "-",  "..",         ":",
                                         ",", " ", "x", "y", "by", "2147483648", "\xff"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < get_iteration_count(); i++) {
        g_autofree char *text = generate_random_text(random, tokens, G_N_ELEMENTS(tokens));
        g_autoptr(GError) error = nullptr;
        g_autoptr(GArray) frames = hw_parse_frames(text, &error);
        g_assert_true(!frames != !error);
        g_autofree char *formatted = frames ? hw_format_frames(frames) : nullptr;
        if (!frames || strstr(formatted, "more"))
            continue;
        g_autoptr(GArray) reparsed = hw_parse_frames(formatted, nullptr);
        g_assert_cmpmem(frames->data, frames->len * sizeof(int), reparsed->data, reparsed->len * sizeof(int));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/frame-range/valid", test_valid_ranges);
    g_test_add_func("/frame-range/invalid", test_invalid_ranges);
    g_test_add_func("/frame-range/round-trip", test_random_ranges_round_trip);
    return g_test_run();
}
