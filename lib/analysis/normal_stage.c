#include "analysis/normal_stage.h"

#include "analysis/axes.h"
#include "analysis/decode_sample.h"
#include "analysis/detect_depth_encoding.h"
#include "analysis/fit_depth_kind.h"
#include "analysis/surface_samples.h"
#include "camera/normal_fit.h"

/* In ray space most normals have a negative Z, and they vary even across a plane. */
static bool normals_are_in_ray_space(const HwDetectionState *state) {
    constexpr double MIN_FACING_FRACTION = 0.6;
    constexpr double MAX_REPEATED_FRACTION = 0.1;
    constexpr double MAX_FRONTAL_Z = -0.7;
    g_autoptr(GArray) samples = hw_select_normal_samples(state->grid, &state->result->parameters);
    unsigned count = 0, facing_count = 0, repeated_count = 0;
    for (unsigned i = 1; i < samples->len; i++) {
        HwVector normal = hw_get_surface_sample(samples, i)->normal;
        HwVector previous = hw_get_surface_sample(samples, i - 1)->normal;
        count += !hw_is_ray_space_background(normal);
        facing_count += normal.z < 0;
        repeated_count += normal.z < MAX_FRONTAL_Z && hw_distance(normal, previous) == 0;
    }
    return facing_count > MIN_FACING_FRACTION * count && repeated_count < MAX_REPEATED_FRACTION * facing_count;
}

static HwNormalSpace get_initial_space(const HwDetectionState *state) {
    if (state->input->overrides->normal_space)
        return state->input->overrides->normal_space;
    bool is_vray = state->input->bindings->renderer == HW_RENDERER_VRAY;
    return is_vray && normals_are_in_ray_space(state) ? HW_SPACE_RAY : HW_SPACE_WORLD;
}

/* Whether the normal space is still the default, which a test may replace. */
static bool is_space_undecided(const HwDetectionState *state) {
    return state->result->conventions.normal_space == HW_SPACE_WORLD && !state->input->overrides->normal_space;
}

/* Returns the current fit, with the axes that convert normals of `space` to view space. */
static HwCameraFit get_fit_for_space(const HwDetectionState *state, HwNormalSpace space) {
    HwCameraFit fit = state->fit;
    if (space != HW_SPACE_WORLD)
        fit.camera.axes = hw_get_view_conversion(space);
    return fit;
}

static void convert_ray_space_samples(GArray *samples, const HwCamera *camera) {
    for (unsigned i = 0; i < samples->len && !camera->orthographic; i++) {
        HwSurfaceSample *sample = &g_array_index(samples, HwSurfaceSample, i);
        sample->normal =
            hw_convert_ray_space_normal(sample->normal, hw_unproject_point(camera, sample->x, sample->y, 1));
    }
}

/* With a known pose, selects the space in which the normals agree with the depth or, without one, face the camera. */
static void select_space_by_pose(HwDetectionState *state, const GArray *samples, bool use_depth) {
    constexpr double SUFFICIENT_COST = 0.05;
    constexpr double MAX_COST_RATIO = 0.6;
    constexpr double MIN_IMPROVEMENT = 0.03;
    double best_cost = INFINITY;
    for (HwNormalSpace space = HW_SPACE_WORLD; space < HW_SPACE_RAY && best_cost > SUFFICIENT_COST; space++) {
        HwCameraFit fit = get_fit_for_space(state, space);
        if (use_depth)
            hw_evaluate_normal_fit(&fit, samples);
        double cost = use_depth ? fit.cost : hw_measure_back_facing_fraction(samples, &fit.camera);
        if (cost < MAX_COST_RATIO * best_cost - MIN_IMPROVEMENT) {
            best_cost = cost;
            state->result->conventions.normal_space = space;
        }
    }
    hw_confirm_convention(state->result, HW_CONVENTION_NORMAL_SPACE, use_depth && best_cost < HW_MAX_CONFIRMING_COST);
}

/* Axes that are fitted to an 8-bit depth are too imprecise to identify a view space. The normals alone propose one;
 * the depth only selects the direction of Y, or rejects it. */
static HwNormalSpace select_space_for_8_bit_depth(const HwDetectionState *state, HwCameraFit fit,
                                                  const GArray *samples) {
    g_autoptr(GArray) normals = hw_select_normal_samples(state->grid, &state->result->parameters);
    HwNormalSpace best_space = hw_infer_space_from_normals(normals);
    if (best_space == HW_SPACE_WORLD)
        return best_space;
    const struct {
        HwNormalSpace space;
        double cost_factor;
    } candidates[] = {{HW_SPACE_WORLD, 2},
                      {best_space, 1},
                      {best_space == HW_SPACE_VIEW ? HW_SPACE_VIEW_Y_DOWN : HW_SPACE_VIEW_Y_DOWN_Z_AWAY, 1.3}};
    double best_cost = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        if (candidates[i].space != HW_SPACE_WORLD)
            fit.camera.axes = hw_get_view_conversion(candidates[i].space);
        hw_evaluate_normal_fit(&fit, samples);
        if (candidates[i].cost_factor * fit.cost < best_cost) {
            best_cost = candidates[i].cost_factor * fit.cost;
            best_space = candidates[i].space;
        }
    }
    return best_space;
}

/* Redshift's header determines the view and up directions, but its handedness depends on the host application. */
static bool is_header_mirrored(const HwMatrix *header_axes, const HwCameraFit *fit) {
    constexpr double MIN_COSINE = 0.9;
    const HwVector *fitted = fit->camera.axes.row;
    return fit->well_conditioned && fit->cost < HW_MAX_CONFIRMING_COST &&
           hw_dot(fitted[0], header_axes->row[0]) < -MIN_COSINE &&
           hw_dot(fitted[1], header_axes->row[1]) > MIN_COSINE && hw_dot(fitted[2], header_axes->row[2]) > MIN_COSINE;
}

/* Replaces the header's estimate of the principal point if, with the header's axes, a fitted one is clearly better. */
static void verify_center_estimate(HwDetectionState *state, const GArray *samples) {
    constexpr double MAX_COST_RATIO = 0.5;
    constexpr double MIN_IMPROVEMENT = 0.01;
    g_autoptr(GArray) balanced = hw_balance_samples_by_normal(samples);
    HwCameraFit estimate = get_fit_for_space(state, state->result->conventions.normal_space), fit = estimate;
    fit.fixed_axes = fit.free_center = true;
    hw_fit_camera_to_normals(&fit, balanced);
    hw_refine_normal_fit(&fit, balanced);
    hw_evaluate_normal_fit(&fit, balanced);
    hw_evaluate_normal_fit(&estimate, balanced);
    if (fit.well_conditioned &&
        fit.cost < MIN(MAX_COST_RATIO * estimate.cost - MIN_IMPROVEMENT, HW_MAX_CONFIRMING_COST)) {
        fit.camera.axes = state->fit.camera.axes;
        state->fit.camera = fit.camera;
        state->fit.well_conditioned = true;
    }
}

static void fit_normals_to_depth(HwDetectionState *state, const GArray *samples) {
    const HwDetectionInput *input = state->input;
    HwDetectionResult *result = state->result;
    HwNormalSpace *space = &result->conventions.normal_space;
    HwCameraFit fit = get_fit_for_space(state, *space);
    fit.fixed_axes = *space != HW_SPACE_WORLD;
    bool is_unit_range = input->passes[HW_PASS_DEPTH].image->bits || hw_is_depth_in_unit_range(state->grid);
    hw_fit_depth_kind(&(HwDepthKindSearch){input, samples, is_unit_range, state->fixed_projection}, &fit, result);

    HwMatrix specified_axes = state->fit.camera.axes;
    result->header_is_mirrored =
        result->camera_source == HW_CAMERA_FROM_HEADER && is_header_mirrored(&specified_axes, &fit);
    if (result->header_is_mirrored)
        specified_axes.row[0] = hw_negate(specified_axes.row[0]);
    state->fit = fit;
    state->fit.camera.axes = specified_axes;
    if (state->has_pose) {
        if (input->header_camera.has_center_estimate && !input->user_camera.has_lens)
            verify_center_estimate(state, samples);
        return;
    }
    result->camera_source = HW_CAMERA_FROM_NORMALS;
    /* Blender's normals are in world space, also if its camera looks down and so has the axes of a view space. */
    if (is_space_undecided(state) && input->bindings->renderer != HW_RENDERER_BLENDER)
        *space = hw_has_8_bit_depth(input) ? select_space_for_8_bit_depth(state, fit, samples)
                                           : hw_match_view_space(&fit.camera.axes);
    if (*space == HW_SPACE_WORLD)
        state->fit.camera.axes = fit.camera.axes;
    hw_confirm_convention(result, HW_CONVENTION_NORMAL_SPACE,
                          fit.well_conditioned && fit.cost < HW_MAX_CONFIRMING_COST);
}

static void analyze_normals_without_depth(HwDetectionState *state) {
    HwConventions *conventions = &state->result->conventions;
    g_autoptr(GArray) samples = hw_select_normal_samples(state->grid, &state->result->parameters);
    bool is_native = hw_is_native_blender_pass(state->input, HW_PASS_NORMAL);
    if (is_space_undecided(state) && !is_native && samples->len >= HW_MIN_SURFACE_SAMPLES) {
        if (state->has_pose)
            select_space_by_pose(state, samples, false);
        else
            conventions->normal_space = hw_infer_space_from_normals(samples);
    }
    if (state->has_pose || conventions->normal_space != HW_SPACE_WORLD)
        return;
    if (!state->input->overrides->up_axis && !is_native)
        conventions->up_axis = hw_infer_up_axis_from_normals(samples, conventions->up_axis);
    HwMatrix to_canonical_world = hw_get_world_conversion(conventions);
    state->fit.camera.axes = state->fit.camera.equirectangular
                                 ? hw_get_upright_axes(conventions)
                                 : hw_infer_camera_axes_from_normals(samples, &to_canonical_world);
}

/* Some renderers give a back face the normal of its front. Blender flips it itself. */
static bool has_back_faces(const HwDetectionState *state, const GArray *samples) {
    constexpr double MIN_FRACTION = 0.002;
    HwCamera camera = get_fit_for_space(state, state->result->conventions.normal_space).camera;
    return !hw_is_native_blender_pass(state->input, HW_PASS_NORMAL) &&
           hw_is_convention_confirmed(state->result, HW_CONVENTION_NORMAL_SPACE) &&
           hw_measure_back_facing_fraction(samples, &camera) > MIN_FRACTION;
}

void hw_analyze_normals(HwDetectionState *state) {
    const HwDetectionInput *input = state->input;
    HwDetectionResult *result = state->result;
    HwDecodeParameters *parameters = &result->parameters;
    result->conventions.normal_space = get_initial_space(state);
    bool has_depth = hw_uses_pass(parameters, HW_PASS_DEPTH);
    g_autoptr(GArray) samples = has_depth
                                    ? hw_select_depth_normal_samples(input, state->grid, parameters)
                                    : hw_select_position_normal_samples(state->grid, parameters, &state->fit.camera);
    /* Lossy compression destroys the gradients of an 8-bit depth. */
    bool is_lossy_8_bit = has_depth && hw_has_8_bit_depth(input) && input->passes[HW_PASS_DEPTH].image->is_lossy;
    if (samples->len < HW_MIN_SURFACE_SAMPLES || is_lossy_8_bit || !hw_uses_depth_or_position(parameters)) {
        analyze_normals_without_depth(state);
        return;
    }
    if (result->conventions.normal_space == HW_SPACE_RAY)
        convert_ray_space_samples(samples, &state->fit.camera);
    if (has_depth && !hw_is_convention_confirmed(result, HW_CONVENTION_DEPTH_KIND))
        fit_normals_to_depth(state, samples);
    if (state->has_pose && is_space_undecided(state))
        select_space_by_pose(state, samples, true);
    parameters->flip_back_faces = has_back_faces(state, samples);
}

bool hw_track_camera_by_normals(const HwDetectionResult *detection, const HwDetectionInput *input,
                                const HwSampleGrid *grid, HwCameraFit *fit) {
    g_autoptr(GArray) all_samples = hw_select_depth_normal_samples(input, grid, &detection->parameters);
    if (all_samples->len < HW_MIN_SURFACE_SAMPLES)
        return false;
    HwNormalSpace space = detection->conventions.normal_space;
    if (space == HW_SPACE_RAY)
        convert_ray_space_samples(all_samples, &fit->camera);
    g_autoptr(GArray) samples = hw_balance_samples_by_normal(all_samples);
    HwMatrix specified_axes = fit->camera.axes;
    if (space != HW_SPACE_WORLD)
        fit->camera.axes = hw_get_view_conversion(space);
    hw_fit_camera_to_normals(fit, samples);
    hw_refine_normal_fit(fit, samples);
    if (!fit->fixed_lens && fit->well_conditioned && !fit->camera.orthographic)
        hw_stabilize_focal_length(fit, samples, detection->parameters.depth_is_noisy);
    if (fit->fixed_axes)
        fit->camera.axes = specified_axes;
    return true;
}
