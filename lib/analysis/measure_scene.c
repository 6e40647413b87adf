#include "analysis/measure_scene.h"

#include "analysis/decode_sample.h"
#include "analysis/rounding.h"
#include "camera/quantile.h"

/* Returns a stencil pixel's offset from the eye, in the canonical world. */
static HwVector unproject_pixel(const HwSampleGrid *grid, const HwDecodeParameters *parameters,
                                const HwGridSample *sample, HwStencilPixel pixel) {
    const HwCamera *camera = &parameters->camera;
    if (!hw_uses_pass(parameters, HW_PASS_DEPTH))
        return hw_subtract(hw_transform(&parameters->position_to_world, hw_get_sample_position(sample, pixel)),
                           camera->eye);
    double x = sample->x + ((pixel == HW_RIGHT) - (pixel == HW_LEFT)) * grid->stencil_radius / grid->pixels_per_unit[0];
    double y =
        sample->y + ((pixel == HW_BELOW) - (pixel == HW_ABOVE)) * grid->stencil_radius / grid->pixels_per_unit[1];
    HwMatrix to_world = hw_transpose(camera->axes);
    return hw_transform(&to_world, hw_unproject_stored_depth(camera, &parameters->depth_mapping, x, y,
                                                             hw_get_sample_depth(sample, pixel)));
}

static HwVector compute_world_normal(const HwSampleGrid *grid, const HwDecodeParameters *parameters,
                                     const HwGridSample *sample) {
    if (!hw_uses_pass(parameters, HW_PASS_NORMAL)) {
        HwVector points[HW_STENCIL_SIZE];
        for (int pixel = 0; pixel < HW_STENCIL_SIZE; pixel++)
            points[pixel] = unproject_pixel(grid, parameters, sample, pixel);
        return hw_normalize(
            hw_cross(hw_subtract(points[HW_BELOW], points[HW_ABOVE]), hw_subtract(points[HW_RIGHT], points[HW_LEFT])));
    }
    HwVector normal = hw_decode_sample_normal(parameters, sample, HW_CENTER);
    if (parameters->normals_are_in_ray_space)
        normal = hw_convert_ray_space_normal(normal, hw_unproject_point(&parameters->camera, sample->x, sample->y, 1));
    return hw_transform(&parameters->normal_to_world, normal);
}

/* Returns the camera's median height above the horizontal surfaces, or 0. */
static double measure_scale(const HwSampleGrid *grid, const HwDecodeParameters *parameters) {
    constexpr double MIN_NORMAL_Z = 0.94;
    constexpr double MIN_GROUND_FRACTION = 0.005;
    /* Steps that divide a decade give the same image in any metric unit. */
    constexpr double STEPS_PER_DECADE = 4;
    if (parameters->camera.orthographic || !hw_uses_depth_or_position(parameters))
        return 0;
    g_autofree double *heights = g_new(double, hw_count_samples(grid));
    int count = 0;
    HW_FOR_EACH_SAMPLE (sample, grid) {
        if (!hw_sample_has_geometry(parameters, sample) ||
            !(compute_world_normal(grid, parameters, sample).z > MIN_NORMAL_Z))
            continue;
        heights[count] = -unproject_pixel(grid, parameters, sample, HW_CENTER).z;
        count += hw_is_valid_scale(heights[count]);
    }
    return count > MIN_GROUND_FRACTION * hw_count_samples(grid)
               ? hw_round_to_power(hw_compute_median(heights, count), pow(10, 1 / STEPS_PER_DECADE))
               : 0;
}

static double compute_luma(HwVector color) {
    return hw_dot(color, (HwVector){0.2126, 0.7152, 0.0722});
}

static double get_max_component(HwVector color) {
    return MAX(color.x, MAX(color.y, color.z));
}

static void measure_light(const HwSampleGrid *grid, const HwDecodeParameters *parameters, HwSceneMeasurement *result) {
    /* The values of a well-exposed frame at KEY_QUANTILE. */
    constexpr double TARGET_LIGHT = 0.9;
    constexpr double TARGET_BEAUTY = 0.55;
    constexpr double KEY_QUANTILE = 0.85;
    constexpr double SHADOW_QUANTILE = 0.15;
    constexpr double MAX_STOPS = 30;
    constexpr double MIN_HIGH_KEY_SHADOW = 0.35;
    constexpr double STEPS_PER_STOP = 4;
    bool use_light = hw_uses_pass(parameters, HW_PASS_LIGHT) && !parameters->light_includes_albedo;
    g_autofree double *values = g_new(double, hw_count_samples(grid));
    int count = 0;
    HW_FOR_EACH_SAMPLE (sample, grid) {
        values[count] = use_light ? compute_luma(hw_get_sample_light(sample))
                                  : get_max_component(hw_get_sample_color(sample, HW_SAMPLED_BEAUTY)) *
                                        (TARGET_LIGHT / TARGET_BEAUTY);
        count += values[count] > 0 && hw_sample_has_geometry(parameters, sample);
    }
    result->has_light = count > 0;
    if (!result->has_light)
        return;
    double key = hw_compute_quantile(values, count, KEY_QUANTILE);
    double shadow = hw_compute_quantile(values, count, SHADOW_QUANTILE);
    double stops = CLAMP(log2(key / TARGET_LIGHT), -MAX_STOPS, MAX_STOPS);
    result->suggested_exposure = 0.0 - trunc(2 * stops) / 2; /* never -0 */
    result->statistics.light_level = fabs(stops) < 1 ? 0 : round(stops);
    if (shadow >= MIN_HIGH_KEY_SHADOW) {
        result->statistics.shadow_light = hw_round_to_power(shadow, exp2(1 / STEPS_PER_STOP));
        result->statistics.key_light = hw_round_to_power(key, exp2(1 / STEPS_PER_STOP));
    }
}

/* Whether no pixel of the sample's stencil shows geometry, so that its color is not mixed with a surface's. */
static bool is_pure_background(const HwDecodeParameters *parameters, const HwGridSample *sample) {
    for (int pixel = 0; pixel < HW_STENCIL_SIZE && hw_uses_pass(parameters, HW_PASS_DEPTH); pixel++)
        if (hw_sample_has_depth(parameters, sample, pixel) && !hw_uses_pass(parameters, HW_PASS_NORMAL))
            return false;
    for (int pixel = 0; pixel < HW_STENCIL_SIZE && hw_uses_pass(parameters, HW_PASS_NORMAL); pixel++)
        if (!parameters->background_has_normals && hw_length(hw_decode_sample_normal(parameters, sample, pixel)) > 0)
            return false;
    return !hw_sample_has_geometry(parameters, sample);
}

static void measure_background(const HwSampleGrid *grid, const HwDecodeParameters *parameters,
                               HwSceneMeasurement *result) {
    constexpr double MIN_FRACTION = 0.005;
    constexpr double MIN_OPAQUE_ALPHA = 0.5;
    constexpr double VARIATION_STEP = 0.005;
    constexpr double ROOT_STEP = 1.0 / 32;
    constexpr double MIN_ROOT_LUMA = 1e-6;
    g_autofree HwVector *roots = g_new(HwVector, hw_count_samples(grid));
    int count = 0;
    HwVector sum = {}, deviation_sum = {};
    HW_FOR_EACH_SAMPLE (sample, grid) {
        if (!is_pure_background(parameters, sample) ||
            (parameters->use_alpha && hw_get_center_value(sample, HW_SAMPLED_ALPHA) < MIN_OPAQUE_ALPHA))
            continue;
        HwVector color = hw_get_sample_color(sample, HW_SAMPLED_BEAUTY);
        roots[count] = (HwVector){sqrt(color.x), sqrt(color.y), sqrt(color.z)};
        sum = hw_add(sum, roots[count++]);
    }
    result->has_background = hw_uses_pass(parameters, HW_PASS_BEAUTY) && count > MIN_FRACTION * hw_count_samples(grid);
    if (!result->has_background)
        return;
    HwVector mean = hw_scale(sum, 1.0 / count);
    for (int i = 0; i < count; i++) {
        HwVector deviation = hw_subtract(roots[i], mean);
        deviation_sum = hw_add(deviation_sum, (HwVector){fabs(deviation.x), fabs(deviation.y), fabs(deviation.z)});
    }
    double variation = get_max_component(deviation_sum) / count / fmax(compute_luma(mean), MIN_ROOT_LUMA);
    HwSceneStatistics *statistics = &result->statistics;
    statistics->background_variation = fmin(hw_round_to_step(variation, VARIATION_STEP), HW_MAX_BACKGROUND_VARIATION);
    statistics->has_background_color = statistics->background_variation < HW_MAX_BACKGROUND_VARIATION;
    double color[3] = {};
    for (int i = 0; i < 3 && statistics->has_background_color; i++)
        color[i] =
            hw_round_to_digits(pow(hw_round_to_step(hw_get_component(mean, i), ROOT_STEP), 2), HW_PROFILE_DIGITS);
    statistics->background_color = (HwVector){color[0], color[1], color[2]};
}

HwSceneMeasurement hw_measure_scene(const HwSampleGrid *grid, const HwDecodeParameters *parameters) {
    HwSceneMeasurement result = {.statistics.scale = measure_scale(grid, parameters)};
    int geometry_count = 0;
    HW_FOR_EACH_SAMPLE (sample, grid)
        geometry_count += hw_sample_has_geometry(parameters, sample);
    result.geometry_fraction = (double)geometry_count / MAX(hw_count_samples(grid), 1);
    measure_light(grid, parameters, &result);
    measure_background(grid, parameters, &result);
    return result;
}
