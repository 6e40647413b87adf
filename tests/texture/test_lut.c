#include "texture/lut.h"

#include <glib/gstdio.h>
#include <math.h>

#define SWAP_ROWS "0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n"

static HwTexture *parse_lut(const char *text, size_t length, GError **error) {
    g_autofree char *path = nullptr;
    g_assert_true(g_close(g_file_open_tmp("grade-XXXXXX.cube", &path, nullptr), nullptr));
    g_assert_true(g_file_set_contents_full(path, text, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
    HwTexture *lut = hw_read_lut(path, error);
    g_unlink(path);
    return lut;
}

static HwTexture *parse_valid_lut(const char *text) {
    g_autoptr(GError) error = nullptr;
    HwTexture *lut = parse_lut(text, strlen(text), &error);
    g_assert_no_error(error);
    return lut;
}

static double evaluate_shaper(const HwTexture *lut, int channel, double value) {
    size_t slice_size = (size_t)lut->width * lut->height, sample_count = slice_size * (lut->depth - lut->width);
    if (sample_count == 0)
        return value;
    const float *shaper = (const float *)g_bytes_get_data(lut->levels->pdata[0], nullptr) + 3 * slice_size * lut->width;
    double position = value * (double)(sample_count - 1);
    size_t index = MIN((size_t)position, sample_count - 2);
    const float *sample = shaper + 3 * index + channel;
    return sample[0] + (position - (double)index) * (sample[3] - sample[0]);
}

/* Evaluates the texture as shaders/api/lut.glsl does. */
static void assert_mapping(const HwTexture *lut, const double input[3], const double expected[3]) {
    const float *table = g_bytes_get_data(lut->levels->pdata[0], nullptr);
    double actual[3] = {};
    for (int corner = 0; corner < 8; corner++) {
        size_t row = 0;
        double weight = 1;
        for (int channel = 2; channel >= 0; channel--) {
            double position = evaluate_shaper(lut, channel, input[channel]) * (lut->width - 1);
            int index = MIN((int)position, lut->width - 2) + (corner >> channel & 1);
            weight *= 1 - fabs(position - index);
            row = row * lut->width + index;
        }
        for (int channel = 0; channel < 3; channel++)
            actual[channel] += weight * table[3 * row + channel];
    }
    for (int channel = 0; channel < 3; channel++)
        g_assert_cmpfloat_with_epsilon(actual[channel], expected[channel], 1e-6);
}

static void test_syntax_variants_give_the_same_table(void) {
    g_autoptr(HwTexture) clean = parse_valid_lut("LUT_3D_SIZE 2\n" SWAP_ROWS);
    assert_mapping(clean, (double[]){1, 0, 0}, (double[]){0, 0, 1});
    static const char *const variants[] = {
        "\xEF\xBB\xBFLUT_3D_SIZE 2\n" SWAP_ROWS "\n\n",
        "# Caf\xE9\nTITLE \"No. #1, 2\"\n\n#LUT size\nLUT_3D_SIZE\t2 \nDOMAIN_MIN 0.0 0.0 0.0\nDOMAIN_MAX 1 1 "
        "1\n" SWAP_ROWS,
        "LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0.0 1.0\nLUT_IN_VIDEO_RANGE\n" SWAP_ROWS "# the end",
        "lut_3d_size 2\r\n0 0 0\r\n0\t0\t1e0\r\n  0 1. 0\r0 +1 1 # why\r1 .0 0\n1 0 1\n1 1 0\n1.000000 1 1",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(HwTexture) lut = parse_valid_lut(variants[i]);
        g_assert_true(g_bytes_equal(lut->levels->pdata[0], clean->levels->pdata[0]));
    }
}

static void test_curves_and_domains(void) {
    g_autoptr(HwTexture) curves = parse_valid_lut("LUT_1D_SIZE 3\n0 0 1\n0.1 0.5 0.5\n1 1 0\n");
    assert_mapping(curves, (double[]){0.25, 0.75, 0.25}, (double[]){0.05, 0.75, 0.75});
    g_autoptr(HwTexture) wide = parse_valid_lut("LUT_3D_SIZE 2\nDOMAIN_MIN 0 -1 0\nDOMAIN_MAX 2 1 0.5\n" SWAP_ROWS);
    assert_mapping(wide, (double[]){0.5, 0.5, 0.75}, (double[]){1, 0.75, 0.25});
    g_autoptr(HwTexture) shaped =
        parse_valid_lut("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 4\nLUT_3D_SIZE 2\n0 0 0\n1 1 1\n" SWAP_ROWS);
    assert_mapping(shaped, (double[]){1, 0.5, 0}, (double[]){0, 0.125, 0.25});
}

static void test_errors_name_their_cause(void) {
    static const char *const cases[][2] = {
        {"", "unspecified"},
        {SWAP_ROWS, "unspecified"},
        {"LUT_3D_SIZE 3\n" SWAP_ROWS, "expected 27"},
        {"LUT_3D_SIZE 2\n" SWAP_ROWS "1 1 1", "expected 8"},
        {"LUT_3D_SIZE 100000\n", "from 2 to 129"},
        {"LUT_3D_SIZE 2\r\n0,5 0,5 0,5\r\n", "line 2: found a comma"},
        {"LUT_3D_SIZE 2\n0 0\n", "line (2)"},
        {"LUT_3D_SIZE 2\n0 0 0 1\n", "line (2)"},
        {"LUT_3D_SIZE 2\n0 nan 0\n", "line 2: expected 3 numbers"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = nullptr;
        g_assert_null(parse_lut(cases[i][0], strlen(cases[i][0]), &error));
        g_assert_error(error, HW_ERROR, HW_ERROR_USAGE);
        if (!strstr(error->message, cases[i][1]))
            g_test_fail_printf("\"%s\" lacks \"%s\"", error->message, cases[i][1]);
    }
}

static void mutate_text(GString *text, GRand *random) {
    static const char *const tokens[] = {"\n",
                                         "\r",
                                         " ",
                                         "#",
                                         "-",
                                         "9",
                                         "1e-320",
                                         "1e999",
                                         "nan",
                                         ".",
                                         "\xFF",
                                         "0 0 0\n",
                                         "LUT_1D_SIZE 2\n",
                                         "DOMAIN_MAX 1e-320 1 1\n",
                                         "LUT_3D_INPUT_RANGE -1 1e6\n"};
    int position = g_rand_int_range(random, 0, (int)text->len + 1), mutation = g_rand_int_range(random, 0, 4);
    if (mutation == 0)
        g_string_erase(text, position, g_rand_int_range(random, 0, MIN(8, (int)text->len - position + 1)));
    else if (mutation == 1)
        g_string_insert_c(text, position, (char)g_rand_int(random));
    else
        g_string_insert(text, position, tokens[g_rand_int_range(random, 0, G_N_ELEMENTS(tokens))]);
}

/* `-m thorough` runs more iterations. */
static void test_mutated_file_gives_an_error_or_a_finite_table(void) {
    GRand *random = g_rand_new_with_seed(7);
    int iteration_count = g_test_thorough() ? 100000 : 300, accepted_count = 0;
    for (int iteration = 0; iteration < iteration_count; iteration++) {
        g_autoptr(GString) text = g_string_new("TITLE \"t\"\nLUT_3D_SIZE 2\n" SWAP_ROWS);
        for (int i = 0; i <= iteration % 4; i++)
            mutate_text(text, random);
        g_autofree char *unterminated = g_memdup2(text->str, text->len);
        g_autoptr(GError) error = nullptr;
        g_autoptr(HwTexture) lut = parse_lut(unterminated, text->len, &error);
        g_assert_true(lut ? !error : g_utf8_validate(error->message, -1, nullptr));
        if (!lut)
            continue;
        accepted_count++;
        size_t bytes;
        const float *values = g_bytes_get_data(lut->levels->pdata[0], &bytes);
        g_assert_cmpuint(bytes, ==, 3 * sizeof(float) * lut->width * lut->height * lut->depth);
        for (size_t i = 0; i < bytes / sizeof(float); i++)
            g_assert_true(isfinite(values[i]));
    }
    g_assert_cmpint(accepted_count, >, iteration_count / 50);
    g_rand_free(random);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/lut/syntax-variants", test_syntax_variants_give_the_same_table);
    g_test_add_func("/lut/curves-and-domains", test_curves_and_domains);
    g_test_add_func("/lut/errors", test_errors_name_their_cause);
    g_test_add_func("/lut/mutated", test_mutated_file_gives_an_error_or_a_finite_table);
    return g_test_run();
}
