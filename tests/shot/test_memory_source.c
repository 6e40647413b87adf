#include "shot/memory_source.h"

/* The frame is one 2x2 quad, so the G-buffer's pixels are in the order of the passes'. */
static const float NORMAL[] = {0, -1, 0}, DEPTH[] = {2, 2, 4, 4}, ID[] = {1, 2, 1, 2};
static const float SHADOW[] = {1, 0, 0, 1}, UV[] = {0, 1, 0.25F, 1, 0.5F, 1, 0.75F, 1};
static const float LEFT[] = {1, 0, 0, 0}, RIGHT[] = {0, 1, 0, 0};
static const HwMemoryMask MASKS[] = {{"Arm.L", {LEFT, 1, 2}}, {"Arm.R", {RIGHT, 1, 2}}, {"shadow", {RIGHT, 1, 2}}};

static HwMemoryFrame create_frame(void) {
    return (HwMemoryFrame){.width = 2,
                           .height = 2,
                           .normal = {NORMAL, 0, 0},
                           .depth = {DEPTH, 1, 2},
                           .id = {ID, 1, 2},
                           .shadow = {SHADOW, 1, 2},
                           .uv = {UV, 2, 4},
                           .masks = MASKS,
                           .mask_count = G_N_ELEMENTS(MASKS)};
}

static HwGBuffer *read_gbuffer(const HwMemoryFrame *frame, char **selectors, GError **error) {
    g_autoptr(HwShot) shot = hw_open_memory_shot(frame, nullptr, error);
    if (!shot)
        return nullptr;
    HwRequiredInputs inputs = {hw_get_shot_info(shot)->planes, selectors};
    g_autoptr(HwGBuffer) gbuffer = hw_create_gbuffer(2, 2, &inputs);
    if (!hw_select_shot_inputs(shot, &inputs, error) || !hw_read_shot_frame(shot, 1, 1, gbuffer, error))
        return nullptr;
    return g_steal_pointer(&gbuffer);
}

static void test_passes_and_camera_reach_the_gbuffer(void) {
    HwMemoryFrame frame = create_frame();
    frame.camera = &(HwCamera){.axes = HW_UPRIGHT_AXES, .eye = {1, 2, 3}, .scale = 2};
    g_autoptr(HwGBuffer) gbuffer = read_gbuffer(&frame, nullptr, nullptr);
    const float *inverse_depth = gbuffer->planes[HW_PLANE_INVERSE_DEPTH], *u = gbuffer->planes[HW_PLANE_U];
    const uint8_t *shadow = gbuffer->planes[HW_PLANE_SHADOW];
    for (size_t i = 0; i < 4; i++) {
        g_assert_cmpfloat(inverse_depth[i], ==, 1 / DEPTH[i]);
        g_assert_cmpfloat(u[i], ==, UV[2 * i]);
        g_assert_cmpfloat(shadow[i], ==, 255 * SHADOW[i]);
    }
    g_assert_cmpfloat(gbuffer->camera.scale, ==, 2);
    g_assert_cmpfloat(gbuffer->camera.eye.z, ==, 3);
}

static void test_masks_are_selected(void) {
    char *selectors[] = {"Arm.L", "Arm*", "pass:Arm.R", "pass:shadow", "id:2", nullptr};
    const uint8_t expected[][4] = {{255, 0, 0, 0}, {255, 255, 0, 0}, {0, 255, 0, 0}, {0, 255, 0, 0}, {0, 255, 0, 255}};
    HwMemoryFrame frame = create_frame();
    g_autoptr(HwGBuffer) gbuffer = read_gbuffer(&frame, selectors, nullptr);
    for (size_t i = 0; selectors[i]; i++)
        g_assert_cmpmem(gbuffer->mattes->pdata[i], 4, expected[i], 4);
}

static void test_profile_overrides_the_frame(void) {
    HwMemoryFrame frame = create_frame();
    frame.profile = "{\"scene_scale\": 1.7}";
    g_autoptr(HwGBuffer) gbuffer = read_gbuffer(&frame, nullptr, nullptr);
    g_assert_cmpfloat(gbuffer->scene.scale, ==, 1.7);
}

static void assert_fails(const HwMemoryFrame *frame, char *selector, const char *expected_text) {
    g_autoptr(GError) error = nullptr;
    g_assert_null(read_gbuffer(frame, (char *[]){selector, nullptr}, &error));
    g_assert_nonnull(strstr(error->message, expected_text));
}

static void test_invalid_frames_fail(void) {
    HwMemoryFrame frame = create_frame();
    assert_fails(&frame, "Arm.LL", "did you mean \"Arm.L\"");
    frame.profile = "{\"scale\": 1}";
    assert_fails(&frame, nullptr, "profile: \"scale\": unknown key");
    frame.masks = (HwMemoryMask[]){MASKS[0], MASKS[1], MASKS[0]};
    assert_fails(&frame, nullptr, "two masks");
    frame.camera = &(HwCamera){.scale = 1};
    assert_fails(&frame, nullptr, "axis");
    frame.exposure = NAN;
    assert_fails(&frame, nullptr, "exposure");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/memory-source/passes", test_passes_and_camera_reach_the_gbuffer);
    g_test_add_func("/memory-source/masks", test_masks_are_selected);
    g_test_add_func("/memory-source/profile", test_profile_overrides_the_frame);
    g_test_add_func("/memory-source/invalid", test_invalid_frames_fail);
    return g_test_run();
}
