/* Traces synthetic segments: one per cell, with noise, and with gaps at the corners as a ridge detector leaves them. */
#include "strokes/outline.h"

#include <string.h>

constexpr int COLUMN_COUNT = 100;
constexpr float IMAGE_SIZE = 2 * COLUMN_COUNT;
constexpr float NOISE = 0.2F;
constexpr float JUNCTION_GAP = 2;

typedef struct {
    uint32_t words[COLUMN_COUNT * COLUMN_COUNT];
    GRand *random;
} Scene;

static void add_point(Scene *scene, HwPoint position, HwPoint tangent) {
    HwPoint normal = hw_rotate2(tangent) * (tangent[0] < 0 ? -1.0F : 1.0F);
    position += normal * (float)g_rand_double_range(scene->random, -NOISE, NOISE) - 0.5F;
    int column = (int)lroundf(position[0] / 2), row = (int)lroundf(position[1] / 2);
    HwPoint offset = position - 2 * (HwPoint){(float)column, (float)row};
    if (fabsf(hw_dot2(offset, tangent)) > 0.7F)
        return;
    float normal_x = normal[0] / (fabsf(normal[0]) + fabsf(normal[1]));
    scene->words[row * COLUMN_COUNT + column] = lroundf(offset[0] * 63.5F + 128) |
                                                lroundf(offset[1] * 63.5F + 128) << 8 |
                                                lroundf(normal_x * 127 + 128) << 16 | 127U << 24;
}

static void add_line(Scene *scene, HwPoint from, HwPoint to) {
    HwPoint direction = hw_normalize2(to - from);
    for (int i = 0; (float)i / 4 < hw_length2(to - from) - 2 * JUNCTION_GAP; i++)
        add_point(scene, from + (JUNCTION_GAP + (float)i / 4) * direction, direction);
}

static HwOutlineStyle create_style(void) {
    return (HwOutlineStyle){
        {IMAGE_SIZE, IMAGE_SIZE}, {IMAGE_SIZE, IMAGE_SIZE}, .width = 2, .canvas_pixel = 1, .closure = 1};
}

static HwStrokeSet trace_scene(Scene *scene) {
    HwOutlineStyle style = create_style();
    g_rand_free(scene->random);
    return hw_trace_outline(&(HwTexelGrid){scene->words, COLUMN_COUNT, COLUMN_COUNT}, &style);
}

static int count_ends_at(const HwStrokeSet *set, HwPoint point) {
    int count = 0;
    for (unsigned end = 0; end < 2 * set->stroke_count; end++)
        count += set->strokes[end / 2].is_attached[end % 2] &&
                 hw_length2(hw_get_end_vertex(set, end, 0)->position - point) < 0.5F;
    return count;
}

static void test_polygon_has_one_line_per_side_and_closed_corners(void) {
    for (int seed = 0; seed < 40; seed++) {
        Scene scene = {.random = g_rand_new_with_seed(seed)};
        int side_count = 3 + seed % 4;
        HwPoint corners[7];
        for (int i = 0; i <= side_count; i++) {
            float angle = 0.37F * (float)seed + 2 * (float)G_PI * (float)i / (float)side_count;
            corners[i] = 100 + 80 * (HwPoint){cosf(angle), sinf(angle)};
            if (i > 0)
                add_line(&scene, corners[i - 1], corners[i]);
        }
        g_auto(HwStrokeSet) set = trace_scene(&scene);
        g_assert_cmpuint(set.stroke_count, ==, side_count);
        for (int i = 0; i < side_count; i++) {
            g_assert_true(set.strokes[i].is_straight);
            g_assert_cmpint(count_ends_at(&set, corners[i]), ==, 2);
        }
    }
}

static void test_hidden_line_ends_on_a_continuous_one(void) {
    Scene scene = {.random = g_rand_new_with_seed(1)};
    HwPoint junction = {100, 90};
    add_line(&scene, junction, (HwPoint){20, 70});
    add_line(&scene, junction, (HwPoint){180, 110});
    add_line(&scene, junction, (HwPoint){110, 180});
    g_auto(HwStrokeSet) set = trace_scene(&scene);
    g_assert_cmpuint(set.stroke_count, ==, 2);
    g_assert_cmpint(count_ends_at(&set, junction), ==, 1);
}

static void test_circle_is_round_at_8_times_its_size(void) {
    constexpr float RADIUS = 20;
    constexpr float SCALE = 8;
    Scene scene = {.random = g_rand_new_with_seed(2)};
    for (int i = 0; i < 630; i++) {
        HwPoint direction = {cosf(0.01F * (float)i), sinf(0.01F * (float)i)};
        add_point(&scene, 100 + RADIUS * direction, hw_rotate2(direction));
    }
    g_auto(HwStrokeSet) traced = trace_scene(&scene);
    HwOutlineStyle style = create_style();
    style.output_size *= SCALE;
    g_auto(HwStrokeSet) set = hw_style_outline(&traced, &style, &(HwTexelGrid){}, &(HwTexelGrid){});
    g_assert_cmpuint(set.stroke_count, ==, 1);
    g_assert_true(set.strokes[0].is_closed);
    for (unsigned i = 0; i < set.vertex_count; i++)
        g_assert_cmpfloat_with_epsilon(hw_length2(set.vertices[i].position - 100 * SCALE), RADIUS * SCALE, 0.8);
}

static void test_taper_and_reveal_follow_the_stroke(void) {
    Scene scene = {.random = g_rand_new_with_seed(3)};
    add_line(&scene, (HwPoint){20, 50}, (HwPoint){180, 50});
    g_auto(HwStrokeSet) traced = trace_scene(&scene);
    HwOutlineStyle style = create_style();
    style.taper = 20;
    g_auto(HwStrokeSet) whole = hw_style_outline(&traced, &style, &(HwTexelGrid){}, &(HwTexelGrid){});
    g_assert_cmpfloat(hw_get_end_vertex(&whole, 0, 0)->width, <, 0.3);
    g_assert_cmpfloat_with_epsilon(whole.vertices[whole.vertex_count / 2].width, style.width, 0.05);

    for (int i = 0; i < COLUMN_COUNT * COLUMN_COUNT; i++)
        memcpy(&scene.words[i], (uint8_t[]){0, 0, 64, 255}, sizeof(uint32_t));
    g_auto(HwStrokeSet) part = hw_style_outline(&traced, &style, &(HwTexelGrid){scene.words}, &(HwTexelGrid){});
    g_assert_cmpfloat_with_epsilon(hw_measure_stroke(&part, part.strokes), hw_measure_stroke(&whole, whole.strokes) / 4,
                                   1);
}

static void test_random_segments_give_finite_strokes(void) {
    for (int seed = 0; seed < 6; seed++) {
        Scene scene = {.random = g_rand_new_with_seed(seed)};
        for (int i = 0; i < COLUMN_COUNT * COLUMN_COUNT; i++)
            scene.words[i] = seed > 0 && i % seed == 0 ? g_rand_int(scene.random) | 1U << 24 : 0;
        HwOutlineStyle style = create_style();
        style.straightness = style.uniformity = style.overshoot = 1;
        g_rand_free(scene.random);
        g_auto(HwStrokeSet) traced = hw_trace_outline(&(HwTexelGrid){scene.words, COLUMN_COUNT, COLUMN_COUNT}, &style);
        g_auto(HwStrokeSet) set = hw_style_outline(&traced, &style, &(HwTexelGrid){}, &(HwTexelGrid){});
        for (unsigned i = 0; i < set.vertex_count; i++)
            g_assert_cmpfloat(hw_length2(set.vertices[i].position - IMAGE_SIZE / 2), <, IMAGE_SIZE);
        g_autofree uint8_t *quads = g_malloc0(sizeof scene.words + HW_QUAD_PADDING);
        hw_rasterize_strokes(&set, (HwInkLevel){1}, &(HwQuadImage){quads, COLUMN_COUNT, COLUMN_COUNT});
        g_assert_true((memchr(quads, 255, sizeof scene.words) != nullptr) == (seed > 0));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/outline/polygon", test_polygon_has_one_line_per_side_and_closed_corners);
    g_test_add_func("/outline/t-junction", test_hidden_line_ends_on_a_continuous_one);
    g_test_add_func("/outline/circle", test_circle_is_round_at_8_times_its_size);
    g_test_add_func("/outline/taper-and-reveal", test_taper_and_reveal_follow_the_stroke);
    g_test_add_func("/outline/random", test_random_segments_give_finite_strokes);
    return g_test_run();
}
