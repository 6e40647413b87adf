/* Camera validation, and frame rates in headers. */
#include "camera/metadata.h"

#include <string.h>

static void assert_invalid(HwCamera camera, const char *expected) {
    g_autoptr(GError) error = nullptr;
    g_assert_false(hw_validate_camera(&camera, &error));
    g_assert_error(error, HW_ERROR, HW_ERROR_USAGE);
    g_assert_nonnull(strstr(error->message, expected));
}

static void test_invalid_cameras_are_refused(void) {
    const HwCamera valid = HW_DEFAULT_CAMERA;
    g_assert_true(hw_validate_camera(&valid, nullptr));
    assert_invalid((HwCamera){.scale = 1}, "axis is zero");

    const double non_finite[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(non_finite); i++) {
        HwCamera cameras[] = {valid, valid, valid, valid};
        cameras[0].axes.row[2].y = cameras[1].eye.z = cameras[2].scale = cameras[3].center[1] = non_finite[i];
        assert_invalid(cameras[0], "view axis is not finite");
        assert_invalid(cameras[1], "position");
        assert_invalid(cameras[2], "focal length");
        assert_invalid(cameras[3], "principal point");
    }
    HwCamera parallel = valid, sheared = valid;
    parallel.axes.row[1] = parallel.axes.row[0];
    sheared.axes.row[0].y = 0.1;
    assert_invalid(parallel, "not perpendicular");
    assert_invalid(sheared, "not perpendicular");
    assert_invalid((HwCamera){.axes = valid.axes, .scale = -1, .orthographic = true}, "view width");
}

static void test_pose_allows_scale_and_mirroring(void) {
    const double rows[4][4] = {{-2, 0, 0, 1}, {0, 0, -0.5, 2}, {0, 3, 0, 3}, {0, 0, 0, 1}};
    for (int row_count = 3; row_count <= 4; row_count++) {
        HwCamera camera = {};
        g_assert_true(hw_set_camera_pose(&camera, rows, row_count, nullptr));
        g_assert_cmpfloat(hw_distance(camera.eye, (HwVector){1, 2, 3}), ==, 0);
        const HwMatrix expected = {{{-1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};
        for (int i = 0; i < 3; i++)
            g_assert_cmpfloat(hw_distance(camera.axes.row[i], expected.row[i]), <, 1e-12);
    }
}

static void test_transposed_pose_is_refused(void) {
    const double rows[4][4] = {{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}, {1, 2, 3, 1}};
    g_autoptr(GError) error = nullptr;
    HwCamera camera = {};
    g_assert_false(hw_set_camera_pose(&camera, rows, 4, &error));
    g_assert_nonnull(strstr(error->message, "transposed"));
    g_assert_cmpfloat(hw_determinant(camera.axes), ==, 0);
}

static void test_frame_rate_from_timecode(void) {
    static const struct {
        const char *frame, *timecode;
        int expected[2];
    } cases[] = {
        {"0030", "00:00:01:00", {30, 1}},
        {"47", "00:00:01:23", {24, 1}},
        {"250", "00:00:10:00", {25, 1}},
        {"90001", "00:25:00:01", {60, 1}},
        {"100", "00:03:10", {30, 1}},
        {"-50", "-00:00:01:20", {30, 1}},
        {"1001", "00:00:41:18", {24000, 1001}},
        {"1001", "00:00:33:12", {30000, 1001}},
        {"29", "00:00:00:29", {0, 0}},
        {"0", "00:00:00:00", {0, 0}},
        {"3", "00:00:01:20", {0, 0}},
        {"30", "12:30", {0, 0}},
        {"30", "", {0, 0}},
        {"", "00:00:01:00", {0, 0}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(HwImageFile) image = hw_create_image_file("frame.exr");
        json_object_set_new(image->header, "Frame", json_string(cases[i].frame));
        json_object_set_new(image->header, "Time", json_string(cases[i].timecode));
        int fps[2];
        hw_infer_blender_frame_rate(image, fps);
        g_test_message("frame %s at %s", cases[i].frame, cases[i].timecode);
        g_assert_cmpmem(fps, sizeof fps, cases[i].expected, sizeof fps);
    }
}

static void test_frame_rate_from_unreal_string(void) {
    static const struct {
        const char *text;
        int expected[2];
    } cases[] = {{"30.000000", {30, 1}}, {"29.97003", {30000, 1001}}, {"12.5", {25, 2}}, {"0", {0, 0}}, {"", {0, 0}}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(HwImageFile) image = hw_create_image_file("frame.exr");
        json_object_set_new(image->header, "unreal/frameRate", json_string(cases[i].text));
        int fps[2];
        hw_read_header_frame_rate(image, fps);
        g_assert_cmpmem(fps, sizeof fps, cases[i].expected, sizeof fps);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/camera/invalid-cameras-are-refused", test_invalid_cameras_are_refused);
    g_test_add_func("/camera/pose-allows-scale-and-mirroring", test_pose_allows_scale_and_mirroring);
    g_test_add_func("/camera/transposed-pose-is-refused", test_transposed_pose_is_refused);
    g_test_add_func("/camera/frame-rate-from-timecode", test_frame_rate_from_timecode);
    g_test_add_func("/camera/frame-rate-from-unreal-string", test_frame_rate_from_unreal_string);
    return g_test_run();
}
