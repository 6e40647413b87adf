#include "analysis/position_stage.h"

#include "analysis/axes.h"
#include "analysis/surface_samples.h"
#include "camera/position_fit.h"

/* Median reprojection errors, in image widths. */
constexpr double EXACT_RESIDUAL = 2e-5;
constexpr double MATCHING_RESIDUAL = 0.003;
constexpr double UNRELATED_RESIDUAL = 0.05;

typedef struct {
    HwCameraFit fit;
    bool is_fitted; /* else it is the specified camera */
} Match;

static bool is_nearly_orthographic(const HwCameraFit *fit) {
    constexpr double MAX_FOCAL_LENGTH = 50;
    return !fit->camera.orthographic && fit->camera.scale > MAX_FOCAL_LENGTH;
}

/* Fits with the projection of `initial` and, if that is inexact and `try_both_projections`, with the other. */
static HwCameraFit fit_camera(const HwCameraFit *initial, const GArray *samples, bool use_depth,
                              bool try_both_projections) {
    HwCameraFit best = *initial;
    best.median_residual = INFINITY;
    for (int i = 0; i < (try_both_projections ? 2 : 1); i++) {
        if (best.median_residual <= EXACT_RESIDUAL && !is_nearly_orthographic(&best))
            break;
        HwCameraFit candidate = *initial;
        candidate.camera.orthographic ^= i;
        hw_fit_camera_to_positions(&candidate, samples, use_depth);
        if (candidate.median_residual < (is_nearly_orthographic(&best) ? 2 : 0.5) * best.median_residual)
            best = candidate;
    }
    if (hw_is_position_fit_degenerate(&best, samples))
        best.median_residual = INFINITY;
    return best;
}

static bool has_planar_depth(const HwDetectionResult *detection) {
    const HwConventions *conventions = &detection->conventions;
    return hw_uses_pass(&detection->parameters, HW_PASS_DEPTH) &&
           (conventions->depth_kind == HW_DEPTH_PLANAR ||
            (conventions->depth_kind == HW_DEPTH_RADIAL && conventions->projection == HW_PROJECTION_EQUIRECTANGULAR));
}

bool hw_track_camera_by_positions(const HwDetectionResult *detection, const HwSampleGrid *grid, HwCameraFit *fit) {
    bool use_depth = has_planar_depth(detection);
    g_autoptr(GArray) samples = hw_select_position_samples(grid, &detection->parameters, use_depth);
    if (samples->len < HW_MIN_SURFACE_SAMPLES)
        return false;
    HwCameraFit best = fit_camera(fit, samples, use_depth, false);
    /* A cut to a camera with the other projection is accepted only on exact evidence. */
    if (!(best.median_residual < MATCHING_RESIDUAL) && !fit->fixed_lens) {
        HwCameraFit other = fit_camera(fit, samples, use_depth, true);
        best = other.median_residual < EXACT_RESIDUAL ? other : best;
    }
    if (!(best.median_residual < UNRELATED_RESIDUAL))
        return false;
    *fit = best;
    return true;
}

/* Returns the specified camera, unless the user has not fixed it and a fitted one is clearly better. */
static Match match_camera(const HwDetectionState *state, bool use_depth) {
    constexpr double MAX_RESIDUAL_RATIO = 0.7;
    const HwCameraMetadata *user = &state->input->user_camera;
    g_autoptr(GArray) samples = hw_select_position_samples(state->grid, &state->result->parameters, use_depth);
    Match specified = {state->fit};
    specified.fit.median_residual = INFINITY;
    if (samples->len < HW_MIN_SURFACE_SAMPLES)
        return specified;
    if (state->has_pose && state->fit.fixed_lens)
        hw_evaluate_position_fit(&specified.fit, samples, use_depth);
    if (specified.fit.median_residual < MATCHING_RESIDUAL || (user->has_pose && state->fit.fixed_lens))
        return specified;

    HwCameraFit initial = state->fit;
    initial.fixed_lens = user->has_lens || initial.camera.equirectangular;
    bool is_projection_free = !state->input->overrides->projection && !user->has_lens;
    HwCameraFit fit = fit_camera(&initial, samples, use_depth, is_projection_free);
    if (is_projection_free && !(fit.median_residual < MATCHING_RESIDUAL)) {
        hw_set_panorama_lens(&initial, state->input);
        HwCameraFit panorama = fit_camera(&initial, samples, use_depth, false);
        fit = panorama.median_residual < MATCHING_RESIDUAL ? panorama : fit;
    }
    return fit.median_residual < MAX_RESIDUAL_RATIO * specified.fit.median_residual ? (Match){fit, true} : specified;
}

/* Matches the camera to positions and depth. If they disagree, disables the depth pass and uses the positions alone. */
static Match match_camera_and_verify_depth(HwDetectionState *state) {
    HwDetectionResult *result = state->result;
    bool use_depth = has_planar_depth(result);
    Match with_depth = use_depth ? match_camera(state, true) : (Match){.fit.median_residual = INFINITY};
    /* Blender's own depth is right; a small residual there comes from lossy compression of the positions. */
    double tolerance =
        hw_is_native_blender_pass(state->input, HW_PASS_DEPTH) ? 4 * MATCHING_RESIDUAL : MATCHING_RESIDUAL / 3;
    if (!(with_depth.fit.median_residual > tolerance) || (use_depth && state->input->overrides->depth_kind))
        return with_depth;

    /* Motion blur raises the residual with or without the depth. */
    Match without_depth = match_camera(state, false);
    if (!(without_depth.fit.median_residual < UNRELATED_RESIDUAL) ||
        with_depth.fit.median_residual < 2 * without_depth.fit.median_residual)
        return with_depth;
    hw_disable_pass(&result->parameters, HW_PASS_DEPTH);
    return without_depth;
}

/* Positions in view space determine the lens, but not the pose. */
static bool positions_are_in_view_space(const HwDetectionState *state, const HwCamera *fitted) {
    constexpr double MAX_EYE_DISTANCE = 1e-3;
    return !hw_is_native_blender_pass(state->input, HW_PASS_POSITION) && hw_length(fitted->eye) < MAX_EYE_DISTANCE &&
           hw_match_view_space(&fitted->axes) != HW_SPACE_WORLD;
}

/* Compares the user's camera, completed by the matched one, with an unconstrained fit. */
static void verify_user_camera(const HwDetectionState *state, Match match) {
    constexpr double MIN_RESIDUAL_RATIO = 3;
    const HwCameraMetadata *user = &state->input->user_camera;
    g_autoptr(GArray) samples = hw_select_position_samples(state->grid, &state->result->parameters, false);
    if (samples->len < HW_MIN_SURFACE_SAMPLES)
        return;
    if (user->has_pose) {
        match.fit.camera.axes = user->camera.axes;
        match.fit.camera.eye = user->camera.eye;
    }
    hw_evaluate_position_fit(&match.fit, samples, false);
    if (match.fit.median_residual < MATCHING_RESIDUAL)
        return;
    HwCameraFit initial = {.camera = HW_DEFAULT_CAMERA, .upright_axes = state->fit.upright_axes};
    HwCameraFit unconstrained = fit_camera(&initial, samples, false, true);
    state->result->position_contradicts_camera =
        unconstrained.median_residual < MIN(match.fit.median_residual / MIN_RESIDUAL_RATIO, UNRELATED_RESIDUAL) &&
        !positions_are_in_view_space(state, &unconstrained.camera);
}

void hw_analyze_positions(HwDetectionState *state) {
    HwDetectionResult *result = state->result;
    HwDecodeParameters *parameters = &result->parameters;
    Match match = match_camera_and_verify_depth(state);
    if ((state->input->user_camera.has_pose || state->input->user_camera.has_lens) && !match.fit.camera.equirectangular)
        verify_user_camera(state, match);
    if (match.fit.median_residual < UNRELATED_RESIDUAL) {
        HwCamera camera = match.fit.camera;
        if (match.is_fitted && hw_uses_pass(parameters, HW_PASS_DEPTH) && positions_are_in_view_space(state, &camera)) {
            camera.axes = state->fit.camera.axes;
            camera.eye = state->fit.camera.eye;
        } else {
            state->has_pose = true;
            result->camera_source = match.is_fitted ? HW_CAMERA_FROM_POSITION : result->camera_source;
            result->is_well_conditioned = true;
            hw_confirm_convention(result, HW_CONVENTION_DEPTH_KIND, true);
        }
        state->fit.camera = camera;
        state->fit.fixed_lens = state->fixed_projection = true;
    }
    /* Conversion reads the positions only to compute the depth. */
    if (hw_uses_pass(parameters, HW_PASS_DEPTH) || (!state->has_pose && hw_uses_pass(parameters, HW_PASS_NORMAL)))
        hw_disable_pass(parameters, HW_PASS_POSITION);
}
