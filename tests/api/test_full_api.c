/* The parts of the full API that the program does not use, and so that tests/cli does not cover. */
#include <hatchwash/contact_sheet.h>
#include <hatchwash/job.h>
#include <hatchwash/renderer.h>
#include <hatchwash/tonal_art_map.h>

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HatchwashPreset, hatchwash_free_preset)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HatchwashRenderer, hatchwash_free_renderer)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HatchwashShot, hatchwash_free_shot)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HatchwashJob, hatchwash_free_job)

constexpr int WIDTH = 64;
constexpr int HEIGHT = 32;
constexpr int PIXEL_COUNT = WIDTH * HEIGHT;
/* Indices of pixels in the middle of the left and right halves. */
constexpr int LEFT = HEIGHT / 2 * WIDTH + WIDTH / 4;
constexpr int RIGHT = LEFT + WIDTH / 2;

/* A dark wall. `left_half` is 1 in the left half of the image, and 0 in the right. */
static float normal[PIXEL_COUNT][3], depth[PIXEL_COUNT], beauty[PIXEL_COUNT][3], uv[PIXEL_COUNT][2],
    left_half[PIXEL_COUNT];
static const HatchwashNamedPass passes[] = {{"normal", {normal[0]}}, {"depth", {depth}}, {"beauty", {beauty[0]}},
                                            {"id", {left_half}},     {"uv", {uv[0]}},    {}};
static const HatchwashNamedPass masks[] = {{"hero", {left_half}}, {}};
static const HatchwashPassSet frame = {.width = WIDTH, .height = HEIGHT, .passes = passes, .masks = masks};

typedef struct {
    HatchwashContext *context;
    HatchwashDevice *device;
    char *directory;
    GString *warnings;
    unsigned cancel_at; /* the progress at which to cancel; 0 for never */
} Fixture;

static void record_warning(const char *message, void *data) {
    g_string_append(((Fixture *)data)->warnings, message);
}

static void cancel_at_progress(unsigned done, unsigned, void *data) {
    Fixture *fixture = data;
    if (fixture->cancel_at && done >= fixture->cancel_at)
        hatchwash_cancel(fixture->context);
}

static void assert_status(const Fixture *fixture, HatchwashStatus status, HatchwashStatus expected, const char *text) {
    const char *message = hatchwash_get_error(fixture->context);
    if (status != expected || !strstr(message, text))
        g_error("status %d and '%s'; expected %d and '%s'", status, message, expected, text);
}

static void assert_ok(const Fixture *fixture, HatchwashStatus status) {
    assert_status(fixture, status, HATCHWASH_OK, "");
}

/* Each test runs in an empty directory. */
static void set_up(Fixture *fixture, const void *) {
    fixture->directory = g_dir_make_tmp("hatchwash-test-XXXXXX", nullptr);
    g_assert_no_errno(chdir(fixture->directory));
    fixture->warnings = g_string_new(nullptr);
    fixture->context = hatchwash_create_context(&(HatchwashContextSpec){record_warning, cancel_at_progress, fixture});
    assert_ok(fixture, hatchwash_open_device(fixture->context, "cpu", &fixture->device));
}

static int remove_path(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static void tear_down(Fixture *fixture, const void *) {
    hatchwash_free_device(fixture->device);
    hatchwash_free_context(fixture->context);
    g_string_free(fixture->warnings, true);
    g_assert_no_errno(chdir("/"));
    g_assert_no_errno(nftw(fixture->directory, remove_path, 4, FTW_DEPTH | FTW_PHYS));
    g_free(fixture->directory);
}

static HatchwashPreset *parse_preset(const Fixture *fixture, const char *text) {
    HatchwashPreset *preset;
    assert_ok(fixture, hatchwash_parse_preset(fixture->context, text, "test", nullptr, &preset));
    return preset;
}

static HatchwashRenderer *create_renderer(const Fixture *fixture, const char *text, HatchwashTransparency alpha) {
    g_autoptr(HatchwashPreset) preset = parse_preset(fixture, text);
    HatchwashRenderer *renderer;
    assert_ok(fixture, hatchwash_create_renderer(fixture->context, fixture->device,
                                                 &(HatchwashRendererSpec){preset, .transparency = alpha}, &renderer));
    return renderer;
}

static void render_frame(const Fixture *fixture, HatchwashRenderer *renderer, void *pixels,
                         HatchwashPixelFormat format) {
    assert_ok(fixture, hatchwash_render_frame(fixture->context, renderer, &frame, &(HatchwashImage){pixels, format}));
}

static void test_masks_and_ids_select_regions(Fixture *fixture, const void *) {
    const char *const texts[] = {"[render]\nonly = hero\n", "[render]\nonly = id:1\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(HatchwashRenderer) renderer = create_renderer(fixture, texts[i], HATCHWASH_OPAQUE);
        uint8_t pixels[PIXEL_COUNT][4];
        render_frame(fixture, renderer, pixels, HATCHWASH_RGBA8);
        g_assert_cmpint(pixels[LEFT][1], <, 130);
        g_assert_cmpint(pixels[RIGHT][1], >, 220);
    }
}

static void test_derived_passes_warn(Fixture *fixture, const void *) {
    g_autoptr(HatchwashRenderer) renderer = create_renderer(fixture, "[render]\n", HATCHWASH_OPAQUE);
    uint8_t pixels[PIXEL_COUNT][4];
    render_frame(fixture, renderer, pixels, HATCHWASH_RGBA8);
    g_assert_nonnull(strstr(fixture->warnings->str, "albedo"));
}

static double decode_srgb(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static void test_pixel_formats_agree(Fixture *fixture, const void *) {
    g_autoptr(HatchwashRenderer) renderer = create_renderer(fixture, "[render]\nonly = hero\n", HATCHWASH_OPAQUE);
    uint8_t bytes[PIXEL_COUNT * 4];
    uint16_t words[PIXEL_COUNT * 4];
    float floats[PIXEL_COUNT * 4];
    render_frame(fixture, renderer, bytes, HATCHWASH_RGBA8);
    render_frame(fixture, renderer, words, HATCHWASH_RGBA16);
    render_frame(fixture, renderer, floats, HATCHWASH_RGBA_FLOAT);
    int extra_precision_count = 0;
    for (int i = 0; i < PIXEL_COUNT * 4; i++) {
        g_assert_cmpfloat_with_epsilon(words[i] / 257.0, bytes[i], 1.01);
        g_assert_cmpfloat_with_epsilon(floats[i], decode_srgb(words[i] / 65535.0), 1e-4);
        extra_precision_count += words[i] % 257 != 0;
    }
    g_assert_cmpint(extra_precision_count, >, PIXEL_COUNT);
}

static void test_float_output_is_premultiplied(Fixture *fixture, const void *) {
    g_autoptr(HatchwashRenderer) renderer =
        create_renderer(fixture, "[render]\nonly = hero\n", HATCHWASH_TRANSPARENT_PAPER);
    float pixels[PIXEL_COUNT][4];
    render_frame(fixture, renderer, pixels, HATCHWASH_RGBA_FLOAT);
    g_assert_cmpfloat(pixels[LEFT][3], >, 0.5);
    for (int c = 0; c < 4; c++)
        g_assert_cmpfloat(pixels[RIGHT][c], ==, 0);
}

static void record_parameter(const HatchwashParameter *parameter, void *lines) {
    g_autofree char *choices = parameter->choices ? g_strjoinv("|", (char **)parameter->choices) : nullptr;
    g_string_append_printf(lines, "%s:%s.%s %s %s %s %g..%g %s\n", parameter->section_type, parameter->section,
                           parameter->key, parameter->type, parameter->value, parameter->default_value, parameter->min,
                           parameter->max, choices ? choices : "-");
}

static void test_parameters_are_listed_and_set(Fixture *fixture, const void *) {
    g_autoptr(HatchwashPreset) preset = parse_preset(fixture, "[render base]\n[wobble]\nmotion = drift\n");
    HatchwashPreset *presets[] = {preset, nullptr};
    assert_ok(fixture, hatchwash_set_parameter(fixture->context, presets, "paper.scale=2"));
    g_autoptr(GString) lines = g_string_new(nullptr);
    hatchwash_list_parameters(preset, record_parameter, lines);
    g_assert_nonnull(strstr(lines->str, "paper:paper.scale number 2 1 0.25..8 -\n"));
    g_assert_nonnull(strstr(lines->str, "wobble:wobble.motion enum drift redraw 0..0 redraw|drift\n"));
    g_assert_nonnull(strstr(lines->str, "render:base.lut lut "));

    g_autoptr(HatchwashRenderer) renderer = nullptr;
    assert_ok(fixture, hatchwash_create_renderer(fixture->context, fixture->device, &(HatchwashRendererSpec){preset},
                                                 &renderer));
    assert_status(fixture, hatchwash_set_parameter(fixture->context, presets, "paper.scale=3"), HATCHWASH_ERROR_USAGE,
                  "while a renderer");
}

static void test_invalid_arguments_fail(Fixture *fixture, const void *) {
    HatchwashContext *context = fixture->context;
    g_autoptr(HatchwashRenderer) renderer = create_renderer(fixture, "[render]\n", HATCHWASH_OPAQUE);
    uint8_t pixels[PIXEL_COUNT][4];
    HatchwashPassSet misspelled = frame;
    misspelled.passes = (HatchwashNamedPass[]){{"normals", {normal[0]}}, {}};
    HatchwashPreset *preset;
    HatchwashShot *shot;
    HatchwashShotSpec shot_spec = {"a.exr", (HatchwashShotOption[]){{"exposur", "1"}, {}}};
    const HatchwashStatus usage = HATCHWASH_ERROR_USAGE;

    assert_status(fixture, hatchwash_render_frame(context, renderer, &misspelled, &(HatchwashImage){pixels}), usage,
                  "\"normal\"");
    assert_status(fixture, hatchwash_render_frame(context, renderer, &frame, &(HatchwashImage){pixels, 3}), usage,
                  "format 3");
    assert_status(fixture, hatchwash_render_frame(context, nullptr, &frame, &(HatchwashImage){pixels}), usage, "NULL");
    assert_status(fixture, hatchwash_parse_preset(context, "[paper]\nx = 1", "text", nullptr, &preset), usage,
                  "text:2");
    assert_status(fixture, hatchwash_open_shot(context, &shot_spec, &shot), usage, "exposur");
    assert_status(fixture, hatchwash_run_job(context, nullptr, fixture->device), usage, "NULL");
    assert_status(fixture, hatchwash_join_video(context, &(HatchwashJoinSpec){}, nullptr), usage, "NULL");
    g_assert_cmpint(hatchwash_load_preset(nullptr, "ink", &preset), ==, usage);
    g_assert_null(preset);
}

/* Any image serves as a beauty pass. */
static HatchwashShotSpec create_input(const Fixture *fixture, const char *frames) {
    HatchwashTonalArtMapSpec spec = hatchwash_get_default_tonal_art_map_spec();
    spec.size = 32;
    spec.level_count = 1;
    assert_ok(fixture, hatchwash_write_tonal_art_map(fixture->context, &spec, "input"));
    static const HatchwashShotOption options[] = {{"beauty", "input/packed-1.png"}, {}};
    return (HatchwashShotSpec){.options = options, .frames = frames};
}

static HatchwashStatus run_job(const Fixture *fixture, const char *frames, const char *path) {
    HatchwashShotSpec shot_spec = create_input(fixture, frames);
    g_autoptr(HatchwashPreset) preset = parse_preset(fixture, "[render]\n");
    g_autoptr(HatchwashShot) shot = nullptr;
    assert_ok(fixture, hatchwash_open_shot(fixture->context, &shot_spec, &shot));
    HatchwashJobSpec spec = {.shot = shot, .presets = (HatchwashPreset *[]){preset, nullptr}, .output.path = path};
    g_autoptr(HatchwashJob) job = nullptr;
    assert_ok(fixture, hatchwash_create_job(fixture->context, &spec, &job));
    return hatchwash_run_job(fixture->context, job, fixture->device);
}

static unsigned count_files(void) {
    g_autoptr(GDir) directory = g_dir_open(".", 0, nullptr);
    unsigned count = 0;
    for (const char *name; (name = g_dir_read_name(directory));)
        count += !g_str_equal(name, "input");
    return count;
}

static void test_cancellation_leaves_no_output(Fixture *fixture, const void *) {
    fixture->cancel_at = 2;
    g_assert_cmpint(run_job(fixture, "1-100000", "a.mp4"), ==, HATCHWASH_ERROR_CANCELED);

    hatchwash_reset_cancellation(fixture->context);
    g_autoptr(HatchwashPreset) preset = parse_preset(fixture, "[render]\n");
    HatchwashContactSheetSpec sheet = {.shot = create_input(fixture, nullptr),
                                       .tiles = (HatchwashTile[]){{preset}, {preset}, {preset}, {}},
                                       .tile_size = "16x16",
                                       .output_path = "sheet.png"};
    g_assert_cmpint(hatchwash_write_contact_sheet(fixture->context, fixture->device, &sheet), ==,
                    HATCHWASH_ERROR_CANCELED);
    g_assert_cmpuint(count_files(), ==, 0);

    fixture->cancel_at = 0;
    hatchwash_reset_cancellation(fixture->context);
    g_assert_cmpint(run_job(fixture, "1-3", "a.mp4"), ==, HATCHWASH_OK);
    g_assert_cmpuint(count_files(), ==, 1);
}

static void *cancel_after_first_image(void *context) {
    while (!g_file_test("000001.png", G_FILE_TEST_EXISTS))
        g_usleep(G_TIME_SPAN_MILLISECOND);
    hatchwash_cancel(context);
    return nullptr;
}

static void test_cancellation_from_another_thread_keeps_finished_images(Fixture *fixture, const void *) {
    constexpr unsigned FRAME_COUNT = 20'000;
    g_autofree char *frames = g_strdup_printf("1-%u", FRAME_COUNT);
    GThread *thread = g_thread_new("cancel", cancel_after_first_image, fixture->context);
    assert_status(fixture, run_job(fixture, frames, "######.png"), HATCHWASH_ERROR_CANCELED, "canceled");
    g_thread_join(thread);

    /* The files are the first frames, so none is a temporary file. */
    unsigned file_count = count_files();
    g_assert_cmpuint(file_count, <, FRAME_COUNT);
    for (unsigned number = 1; number <= file_count; number++) {
        g_autofree char *path = g_strdup_printf("%06u.png", number);
        g_assert_true(g_file_test(path, G_FILE_TEST_IS_REGULAR));
    }

    HatchwashShot *shot;
    HatchwashShotSpec missing = {.input = "missing.####.exr", .frames = "1"};
    assert_status(fixture, hatchwash_wait_for_shot(fixture->context, &missing, 0, &shot), HATCHWASH_ERROR_CANCELED,
                  "canceled");
}

static void test_closed_standard_descriptor_is_reserved(Fixture *fixture, const void *) {
    assert_ok(fixture, hatchwash_wait_for_device(fixture->context, fixture->device, nullptr));
    int saved_fd = dup(STDIN_FILENO);
    close(STDIN_FILENO);
    g_assert_cmpint(run_job(fixture, "1", "a.png"), ==, HATCHWASH_OK);
    g_assert_cmpint(fcntl(STDIN_FILENO, F_GETFD), >=, 0);
    g_assert_true(write(STDIN_FILENO, "x", 1) < 0 && errno == EBADF);
    dup2(saved_fd, STDIN_FILENO);
    close(saved_fd);
}

int main(int argc, char **argv) {
    for (int i = 0; i < PIXEL_COUNT; i++) {
        normal[i][1] = -1;
        depth[i] = 5;
        beauty[i][0] = beauty[i][1] = beauty[i][2] = 0.1F;
        left_half[i] = i % WIDTH < WIDTH / 2;
    }
    g_test_init(&argc, &argv, nullptr);
    const struct {
        const char *path;
        void (*run)(Fixture *, const void *);
    } tests[] = {
        {"/full-api/masks-and-ids", test_masks_and_ids_select_regions},
        {"/full-api/warnings", test_derived_passes_warn},
        {"/full-api/pixel-formats", test_pixel_formats_agree},
        {"/full-api/premultiplied-float", test_float_output_is_premultiplied},
        {"/full-api/parameters", test_parameters_are_listed_and_set},
        {"/full-api/invalid-arguments", test_invalid_arguments_fail},
        {"/full-api/cancellation", test_cancellation_leaves_no_output},
        {"/full-api/cancellation-from-thread", test_cancellation_from_another_thread_keeps_finished_images},
        {"/full-api/standard-descriptors", test_closed_standard_descriptor_is_reserved},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        g_test_add(tests[i].path, Fixture, nullptr, set_up, tests[i].run, tear_down);
    return g_test_run();
}
