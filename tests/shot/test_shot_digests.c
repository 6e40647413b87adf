#include "formats/png_writer.h"
#include "shot/digest.h"

#include <glib/gstdio.h>
#include <string.h>

static constexpr int SIZE = 8;

/* The passes, and two masks. */
typedef struct {
    uint64_t settings, frame[3];
} Digests;

static const HwShotOptionValue DEFAULT_OPTIONS[] = {
    {"depth", "depth.#.png"}, {"albedo", "a.png"}, {"light", "b.png"}, {"shot", "shot.json"}, {}};

static void write_file(const char *path, const char *data, ptrdiff_t size) {
    g_assert_true(g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
}

static void write_gray_image(const char *path, int level) {
    g_autoptr(HwImage) image = hw_create_image(HW_IMAGE_RGBA8, SIZE, SIZE);
    memset(image->data[0], level, (size_t)SIZE * image->stride[0]);
    g_autoptr(GBytes) file = hw_encode_png(image, &(HwPngSpec){}, nullptr);
    write_file(path, g_bytes_get_data(file, nullptr), (ptrdiff_t)g_bytes_get_size(file));
}

static void remove_directory(void *path) {
    g_autoptr(GDir) entries = g_dir_open(path, 0, nullptr);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *file = g_build_filename(path, name, nullptr);
        g_assert_cmpint(g_remove(file), ==, 0);
    }
    g_assert_cmpint(g_rmdir(path), ==, 0);
    g_free(path);
}

/* Creates the files in a new working directory, which is removed after the test. */
static void write_shot(void) {
    char *directory = g_dir_make_tmp("hatchwash-test-XXXXXX", nullptr);
    g_assert_cmpint(g_chdir(directory), ==, 0);
    g_test_queue_destroy(remove_directory, directory);
    const char *const images[] = {"depth.1.png", "depth.2.png", "a.png", "b.png", "m.png", "n.1.png", "n.2.png"};
    for (int i = 0; i < (int)G_N_ELEMENTS(images); i++)
        write_gray_image(images[i], 100 + i);
    write_file("shot.json", "{\"horizontal_fov\": {\"1\": 40, \"2\": 41}}", -1);
}

static HwShot *open_shot(const HwShotOptionValue *options, const GArray *frames) {
    g_autoptr(GError) error = nullptr;
    HwShot *shot = hw_open_shot(&(HwShotSpec){.option_list = options, .frames = frames}, &error);
    g_assert_no_error(error);
    return shot;
}

/* Also checks that reading the frame gives the same digests. */
static Digests compute_digests(const HwShotOptionValue *options, int frame) {
    g_autoptr(HwShot) shot = open_shot(options, nullptr);
    g_autofree char *directory = g_get_current_dir();
    g_autofree char *first_mask = g_strdup_printf("picture:\"%s/m.png\"", directory);
    HwRequiredInputs inputs = {1U << HW_PLANE_INVERSE_DEPTH, (char *[]){first_mask, "picture:n.#.png", nullptr}};
    g_assert_true(hw_select_shot_inputs(shot, &inputs, nullptr));
    g_assert_true(hw_get_shot_info(shot)->has_animated_masks);

    Digests digests = {.settings = hw_digest_shot_settings(shot)}, read = {};
    g_autoptr(HwGBuffer) gbuffer = hw_create_gbuffer(SIZE, SIZE, &inputs);
    g_assert_true(hw_digest_shot_frame(shot, frame, digests.frame, nullptr));
    g_assert_true(hw_read_and_digest_shot_frame(shot, frame, 1, gbuffer, read.frame, nullptr));
    g_assert_cmpmem(digests.frame, sizeof digests.frame, read.frame, sizeof read.frame);
    return digests;
}

/* `expected` has a letter for each digest that differs: Settings, Passes, mask M, mask N. */
static void assert_changes(Digests before, Digests after, const char *expected) {
    g_autofree char *changes = g_strconcat(
        before.settings != after.settings ? "S" : "", before.frame[0] != after.frame[0] ? "P" : "",
        before.frame[1] != after.frame[1] ? "M" : "", before.frame[2] != after.frame[2] ? "N" : "", nullptr);
    g_assert_cmpstr(changes, ==, expected);
}

static void test_copy_has_equal_digests(void) {
    write_shot();
    Digests original = compute_digests(DEFAULT_OPTIONS, 1);
    write_shot();
    assert_changes(original, compute_digests(DEFAULT_OPTIONS, 1), "");
}

static void test_change_affects_only_its_digests(void) {
    static const struct {
        const char *path, *first_frame_changes, *second_frame_changes;
    } cases[] = {{"depth.2.png", "", "P"},
                 {"a.png", "P", "P"},
                 {"m.png", "M", "M"},
                 {"n.1.png", "N", ""},
                 {"shot.json", "", "P"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_shot();
        Digests first = compute_digests(DEFAULT_OPTIONS, 1), second = compute_digests(DEFAULT_OPTIONS, 2);
        if (g_str_has_suffix(cases[i].path, ".png"))
            write_gray_image(cases[i].path, 200);
        else
            write_file(cases[i].path, "{\"horizontal_fov\": {\"1\": 40, \"2\": 50}}", -1);
        assert_changes(first, compute_digests(DEFAULT_OPTIONS, 1), cases[i].first_frame_changes);
        assert_changes(second, compute_digests(DEFAULT_OPTIONS, 2), cases[i].second_frame_changes);
    }
}

static void test_options_change_the_digests(void) {
    static const struct {
        HwShotOptionValue first, second;
        const char *changes;
    } cases[] = {{{"albedo", "b.png"}, {"light", "a.png"}, "SP"},
                 {{"exposure", "1"}, {}, "S"},
                 {{"depth-range", "1..9"}, {}, "S"},
                 {{"background", "0"}, {}, "S"},
                 {{"light-kind", "lit"}, {}, "S"},
                 {{"exposure", "-0"}, {}, ""}};
    write_shot();
    Digests before = compute_digests(DEFAULT_OPTIONS, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const HwShotOptionValue *defaults = DEFAULT_OPTIONS;
        const HwShotOptionValue options[] = {defaults[0],    defaults[1],     defaults[2], defaults[3],
                                             cases[i].first, cases[i].second, {}};
        assert_changes(before, compute_digests(options, 1), cases[i].changes);
    }
}

static void test_frames_outside_the_request_have_digests(void) {
    write_shot();
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(int));
    g_array_append_vals(frames, &(int){1}, 1);
    g_autoptr(HwShot) shot = open_shot(DEFAULT_OPTIONS, frames);
    g_assert_cmpint(hw_get_shot_info(shot)->last_frame, ==, 2);
    uint64_t digest;
    g_assert_true(hw_digest_shot_passes(shot, 2, &digest, nullptr));
    g_assert_cmpuint(digest, ==, compute_digests(DEFAULT_OPTIONS, 2).frame[0]);
    g_assert_false(hw_digest_shot_passes(shot, 3, &digest, nullptr));
}

static void test_still_uses_the_frames_of_its_masks(void) {
    const HwShotOptionValue options[] = {{"depth", "depth.2.png"}, {}};
    write_shot();
    assert_changes(compute_digests(options, 1), compute_digests(options, 2), "N");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/digests/copy", test_copy_has_equal_digests);
    g_test_add_func("/digests/changed-file", test_change_affects_only_its_digests);
    g_test_add_func("/digests/options", test_options_change_the_digests);
    g_test_add_func("/digests/unrequested-frames", test_frames_outside_the_request_have_digests);
    g_test_add_func("/digests/still", test_still_uses_the_frames_of_its_masks);
    return g_test_run();
}
