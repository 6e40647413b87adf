/* The simple API, through hatchwash.h alone. */
#include <hatchwash.h>

#include <epoxy/egl.h>
#include <glib.h>
#include <math.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The layouts of version 0.1.0 on LP64, on which compiled programs depend. */
static_assert(sizeof(HatchwashLook) == 40 && offsetof(HatchwashLook, transparency) == 32);
static_assert(sizeof(HatchwashPass) == 24 && offsetof(HatchwashPass, row_stride) == 16);
static_assert(sizeof(HatchwashCamera) == 128 && offsetof(HatchwashCamera, forward) == 104);
static_assert(sizeof(HatchwashFrame) == 200 && offsetof(HatchwashFrame, camera) == 192);
static_assert(sizeof(HatchwashPicture) == 24 && offsetof(HatchwashPicture, row_stride) == 16);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hatchwash, hatchwash_free)

constexpr int WIDTH = 320;
constexpr int HEIGHT = 180;
constexpr int ROW_BYTES = 4 * WIDTH;
constexpr int IMAGE_BYTES = ROW_BYTES * HEIGHT;
constexpr float WALL_DEPTH = 5;

typedef struct {
    float normal[3], depth, light[3];
} Pixel;

/* A wall that is lit at the top and dark at the bottom. The copy is stored bottom-up, as in OpenGL. */
static Pixel wall[HEIGHT][WIDTH], flipped_wall[HEIGHT][WIDTH];

static const HatchwashCamera wall_camera = {.focal = 1, .right = {1, 0, 0}, .down = {0, 0, -1}, .forward = {0, 1, 0}};

/* `direction` is 1 for top-down rows, and -1 for bottom-up rows. */
static HatchwashFrame create_frame(const Pixel *top_row, int direction) {
    const ptrdiff_t pixel_stride = sizeof(Pixel) / sizeof(float), row_stride = direction * pixel_stride * WIDTH;
    return (HatchwashFrame){.width = WIDTH,
                            .height = HEIGHT,
                            .normal = {top_row->normal, pixel_stride, row_stride},
                            .depth = {&top_row->depth, pixel_stride, row_stride},
                            .light = {top_row->light, pixel_stride, row_stride}};
}

static uint8_t *render_frame(Hatchwash *hatchwash, HatchwashFrame frame) {
    uint8_t *pixels = g_malloc0(IMAGE_BYTES);
    HatchwashStatus status = hatchwash_draw(hatchwash, &frame, &(HatchwashPicture){.pixels = pixels});
    g_assert_cmpstr(hatchwash_error(hatchwash), ==, "");
    g_assert_cmpint(status, ==, HATCHWASH_OK);
    return pixels;
}

static double compute_mean_green(const uint8_t *pixels, int width, int first_row, int row_count) {
    double sum = 0;
    for (int i = first_row * width; i < (first_row + row_count) * width; i++)
        sum += pixels[4 * i + 1];
    return sum / row_count / width;
}

static void test_negative_strides_flip_rows(void) {
    g_autoptr(Hatchwash) hatchwash = hatchwash_new("cpu");
    g_autofree uint8_t *top_down = render_frame(hatchwash, create_frame(wall[0], 1));
    g_assert_cmpfloat(compute_mean_green(top_down, WIDTH, 0, 20), >,
                      compute_mean_green(top_down, WIDTH, HEIGHT - 20, 20) + 80);

    g_autofree uint8_t *bottom_up = g_malloc0(IMAGE_BYTES);
    HatchwashFrame frame = create_frame(flipped_wall[HEIGHT - 1], -1);
    HatchwashPicture output = {.pixels = bottom_up + IMAGE_BYTES - ROW_BYTES, .row_stride = -ROW_BYTES};
    g_assert_cmpint(hatchwash_draw(hatchwash, &frame, &output), ==, HATCHWASH_OK);
    for (int y = 0; y < HEIGHT; y++)
        g_assert_cmpmem(top_down + ROW_BYTES * y, ROW_BYTES, bottom_up + ROW_BYTES * (HEIGHT - 1 - y), ROW_BYTES);
}

static void test_frame_does_not_depend_on_previous_frames(void) {
    g_autoptr(Hatchwash) hatchwash = hatchwash_new("cpu");
    HatchwashFrame frame = create_frame(wall[0], 1), later_frame = frame, brighter_frame = frame;
    later_frame.number = 12;
    brighter_frame.exposure = 2;
    g_autofree uint8_t *first = render_frame(hatchwash, frame), *later = render_frame(hatchwash, later_frame);
    g_autofree uint8_t *brighter = render_frame(hatchwash, brighter_frame), *repeated = render_frame(hatchwash, frame);
    g_assert_cmpint(memcmp(first, later, IMAGE_BYTES), !=, 0);
    g_assert_cmpfloat(compute_mean_green(brighter, WIDTH, 0, HEIGHT), >,
                      compute_mean_green(first, WIDTH, 0, HEIGHT) + 10);
    g_assert_cmpmem(first, IMAGE_BYTES, repeated, IMAGE_BYTES);
}

static double sum_shifted_differences(const uint8_t *a, const uint8_t *b, int shift) {
    constexpr int MARGIN = 40;
    double sum = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = MARGIN; x < WIDTH - MARGIN; x++)
            sum += ABS(a[4 * (y * WIDTH + x + shift)] - b[4 * (y * WIDTH + x)]);
    return sum;
}

static void test_camera_anchors_strokes_to_surfaces(void) {
    constexpr int SHIFT_PIXELS = 16;
    g_autoptr(Hatchwash) hatchwash = hatchwash_new("cpu");
    HatchwashLook look = {.settings = (const char *const[]){"wobble.amount=0", "paper.grain=0", nullptr}};
    g_assert_cmpint(hatchwash_set_look(hatchwash, &look), ==, HATCHWASH_OK);
    HatchwashCamera camera = wall_camera;
    HatchwashFrame frame = create_frame(wall[0], 1);
    frame.camera = &camera;
    g_autofree uint8_t *before = render_frame(hatchwash, frame);
    camera.eye[0] = SHIFT_PIXELS * WALL_DEPTH / WIDTH;
    g_autofree uint8_t *after = render_frame(hatchwash, frame);
    g_assert_cmpfloat(sum_shifted_differences(before, after, SHIFT_PIXELS), <,
                      0.5 * sum_shifted_differences(before, after, 0));
}

static void test_look_and_size_can_change(void) {
    constexpr int ODD_WIDTH = 161;
    constexpr int ODD_HEIGHT = 91;
    constexpr int ODD_BYTES = 4 * ODD_WIDTH * ODD_HEIGHT;
    g_autoptr(Hatchwash) hatchwash = hatchwash_new("cpu");
    HatchwashFrame frame = create_frame(wall[0], 1);
    g_free(render_frame(hatchwash, frame));
    const char *const settings[] = {"paper.color=#ff0000", nullptr};
    g_assert_cmpint(hatchwash_set_look(hatchwash, &(HatchwashLook){.settings = settings}), ==, HATCHWASH_OK);
    g_autofree uint8_t *pixels = g_malloc0(ODD_BYTES);
    g_assert_cmpint(hatchwash_draw(hatchwash, &frame, &(HatchwashPicture){pixels, ODD_WIDTH, ODD_HEIGHT}), ==,
                    HATCHWASH_OK);
    g_assert_cmpfloat(compute_mean_green(pixels, ODD_WIDTH, 0, 10), <, 40);
    g_assert_cmpint(pixels[ODD_BYTES - 1], ==, 255);
}

static void assert_error(Hatchwash *hatchwash, HatchwashStatus status, HatchwashStatus expected, const char *text) {
    g_assert_cmpint(status, ==, expected);
    if (!strstr(hatchwash_error(hatchwash), text))
        g_test_fail_printf("'%s' is not in '%s'", text, hatchwash_error(hatchwash));
}

static void test_invalid_arguments_fail_and_change_nothing(void) {
    g_autoptr(Hatchwash) valid = hatchwash_new("cpu"), no_device = hatchwash_new("99");
    HatchwashFrame frame = create_frame(wall[0], 1), no_depth = frame, too_wide = frame;
    no_depth.depth.data = nullptr;
    too_wide.width = 20000;
    g_autofree uint8_t *before = render_frame(valid, frame), *pixels = g_malloc(IMAGE_BYTES);
    HatchwashPicture output = {.pixels = pixels}, negative_width = {pixels, -1, 1};
    HatchwashPicture short_rows = {.pixels = pixels, .row_stride = WIDTH};
    HatchwashLook misspelled = {.settings = (const char *const[]){"wobble.amuont=1", nullptr}};

    assert_error(valid, hatchwash_set_look(valid, &misspelled), HATCHWASH_ERROR_USAGE, "amuont");
    assert_error(valid, hatchwash_set_look(valid, &(HatchwashLook){.fps = -1}), HATCHWASH_ERROR_USAGE, "fps");
    assert_error(valid, hatchwash_draw(valid, &no_depth, &output), HATCHWASH_ERROR_INPUT, "depth");
    assert_error(valid, hatchwash_draw(valid, &too_wide, &output), HATCHWASH_ERROR_INPUT, "20000");
    assert_error(valid, hatchwash_draw(valid, &frame, &negative_width), HATCHWASH_ERROR_USAGE, "-1");
    assert_error(valid, hatchwash_draw(valid, &frame, &short_rows), HATCHWASH_ERROR_USAGE, "row_stride");
    assert_error(valid, hatchwash_draw(valid, &frame, nullptr), HATCHWASH_ERROR_USAGE, "picture");
    assert_error(no_device, hatchwash_draw(no_device, &frame, &output), HATCHWASH_ERROR_DEVICE, "99");
    assert_error(nullptr, hatchwash_draw(nullptr, &frame, &output), HATCHWASH_ERROR_USAGE, "NULL");
    assert_error(nullptr, hatchwash_set_look(nullptr, nullptr), HATCHWASH_ERROR_USAGE, "NULL");
    g_autofree uint8_t *after = render_frame(valid, frame);
    g_assert_cmpmem(before, IMAGE_BYTES, after, IMAGE_BYTES);
}

static void test_invalid_camera_or_exposure_fails(void) {
    g_autoptr(Hatchwash) hatchwash = hatchwash_new("cpu");
    g_autofree uint8_t *pixels = g_malloc(IMAGE_BYTES);
    HatchwashCamera cameras[] = {{.focal = 1}, wall_camera, wall_camera, wall_camera, wall_camera};
    memcpy(cameras[1].down, wall_camera.right, sizeof wall_camera.right);
    cameras[2].eye[1] = NAN;
    cameras[3].focal = INFINITY;
    cameras[4].view_width = 2;
    HatchwashFrame frame = create_frame(wall[0], 1);
    for (size_t i = 0; i < G_N_ELEMENTS(cameras); i++) {
        frame.camera = &cameras[i];
        g_assert_cmpint(hatchwash_draw(hatchwash, &frame, &(HatchwashPicture){pixels}), !=, HATCHWASH_OK);
        g_assert_nonnull(strstr(hatchwash_error(hatchwash), "camera"));
    }
    frame.camera = nullptr;
    frame.exposure = NAN;
    assert_error(hatchwash, hatchwash_draw(hatchwash, &frame, &(HatchwashPicture){pixels}), HATCHWASH_ERROR_USAGE,
                 "exposure");
}

static void test_forked_child_gets_an_error(void) {
    g_autoptr(Hatchwash) hatchwash = hatchwash_new("cpu");
    HatchwashFrame frame = create_frame(wall[0], 1);
    g_autofree uint8_t *before = render_frame(hatchwash, frame);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        Hatchwash *handles[] = {hatchwash, hatchwash_new("cpu")};
        for (size_t i = 0; i < G_N_ELEMENTS(handles); i++) {
            assert_error(handles[i], hatchwash_draw(handles[i], &frame, &(HatchwashPicture){before}),
                         HATCHWASH_ERROR_USAGE, "fork");
            hatchwash_free(handles[i]);
        }
        _exit(g_test_failed());
    }
    int wait_status;
    g_assert_cmpint(waitpid(child, &wait_status, 0), ==, child);
    g_assert_cmpint(wait_status, ==, 0);
    g_autofree uint8_t *after = render_frame(hatchwash, frame);
    g_assert_cmpmem(before, IMAGE_BYTES, after, IMAGE_BYTES);
}

static void test_host_context_stays_current(void) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    g_assert_true(eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API));
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
    g_assert_true(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));

    Hatchwash *hatchwash = hatchwash_new("cpu");
    g_free(render_frame(hatchwash, create_frame(wall[0], 1)));
    hatchwash_free(hatchwash);
    g_assert_true(eglGetCurrentContext() == context);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
}

int main(int argc, char **argv) {
    for (int y = 0; y < HEIGHT; y++) {
        float light = powf(1 - (float)y / HEIGHT, 2);
        for (int x = 0; x < WIDTH; x++)
            wall[y][x] = flipped_wall[HEIGHT - 1 - y][x] = (Pixel){{0, -1, 0}, WALL_DEPTH, {light, light, light}};
    }
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/simple-api/negative-strides", test_negative_strides_flip_rows);
    g_test_add_func("/simple-api/independent-frames", test_frame_does_not_depend_on_previous_frames);
    g_test_add_func("/simple-api/camera", test_camera_anchors_strokes_to_surfaces);
    g_test_add_func("/simple-api/change-look-and-size", test_look_and_size_can_change);
    g_test_add_func("/simple-api/invalid-arguments", test_invalid_arguments_fail_and_change_nothing);
    g_test_add_func("/simple-api/invalid-camera", test_invalid_camera_or_exposure_fails);
    g_test_add_func("/simple-api/fork", test_forked_child_gets_an_error);
    g_test_add_func("/simple-api/host-context", test_host_context_stays_current);
    return g_test_run();
}
