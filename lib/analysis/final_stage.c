#include "analysis/final_stage.h"

#include "analysis/axes.h"
#include "analysis/decode_sample.h"
#include "analysis/depth_kind.h"
#include "camera/quantile.h"

static void resolve_world_conventions(HwDetectionState *state) {
    const HwDetectionInput *input = state->input;
    HwDetectionResult *result = state->result;
    HwConventions *conventions = &result->conventions;
    const HwCamera *camera = &state->fit.camera;
    bool is_native =
        hw_is_native_blender_pass(input, HW_PASS_NORMAL) || hw_is_native_blender_pass(input, HW_PASS_POSITION);
    bool has_axes = state->has_pose ||
                    (result->camera_source == HW_CAMERA_FROM_NORMALS && conventions->normal_space == HW_SPACE_WORLD);
    result->up_axis_is_inferred = has_axes && !is_native && !input->overrides->up_axis;
    if (result->up_axis_is_inferred)
        conventions->up_axis = hw_infer_up_axis_from_cameras(&camera->axes, 1, conventions->up_axis,
                                                             input->bindings->renderer == HW_RENDERER_BLENDER);
    conventions->handedness = hw_determinant(camera->axes) < 0 ? HW_HANDEDNESS_LEFT : HW_HANDEDNESS_RIGHT;
    conventions->projection = hw_get_projection(camera);

    bool is_world_confirmed = is_native || state->has_pose || (has_axes && state->fit.well_conditioned);
    hw_confirm_convention(result, HW_CONVENTION_UP_AXIS, is_world_confirmed);
    hw_confirm_convention(result, HW_CONVENTION_HANDEDNESS, is_world_confirmed);
    hw_confirm_convention(result, HW_CONVENTION_PROJECTION, state->fixed_projection);
    hw_confirm_convention(result, HW_CONVENTION_NORMAL_SPACE,
                          is_native && hw_uses_pass(&result->parameters, HW_PASS_NORMAL));
}

static void set_default_depth_range(HwDetectionResult *result) {
    /* Without normals the near distance is unknown. Overestimating it distorts less than underestimating it. */
    constexpr double NEAR_WITHOUT_NORMALS = 0.0625;
    double *range = result->conventions.depth_range;
    if (result->mist_exponent > 0) {
        range[0] = HW_DEFAULT_MIST_NEAR;
        range[1] = HW_DEFAULT_MIST_FAR;
    } else if (hw_is_reciprocal_depth_kind(result->conventions.depth_kind)) {
        range[0] = 1;
        range[1] = INFINITY;
    } else {
        range[0] = hw_uses_pass(&result->parameters, HW_PASS_NORMAL) ? 0 : NEAR_WITHOUT_NORMALS;
        range[1] = range[0] + 1;
    }
}

static void resolve_depth_conventions(const HwDetectionInput *input, HwDetectionResult *result) {
    HwConventions *conventions = &result->conventions;
    if (result->camera.equirectangular && conventions->depth_kind == HW_DEPTH_PLANAR)
        conventions->depth_kind = HW_DEPTH_RADIAL;
    HwDepthKind kind = conventions->depth_kind;
    if (hw_depth_kind_has_range(kind) && !hw_has_depth_range(conventions))
        set_default_depth_range(result);
    bool one_is_near = kind == HW_DEPTH_REVERSED || kind == HW_DEPTH_INVERSE;
    if (one_is_near && conventions->background == 1 && isnan(input->overrides->background))
        conventions->background = result->parameters.background = NAN;
}

static void resolve_parameters_without_depth(const HwDetectionInput *input, HwDetectionResult *result) {
    HwDecodeParameters *parameters = &result->parameters;
    HwSourceRenderer renderer = input->bindings->renderer;
    result->conventions.depth_kind = HW_DEPTH_UNSPECIFIED;
    result->conventions.background = parameters->background = NAN;
    parameters->geometry_is_premultiplied = hw_uses_pass(parameters, HW_PASS_POSITION) && parameters->use_alpha &&
                                            renderer != HW_RENDERER_UNKNOWN && renderer != HW_RENDERER_BLENDER;
}

/* Returns how far a distant orthographic eye must move forward for the scene to lie within
 * HW_ORTHOGRAPHIC_DEPTH_RANGE. The distance is quantized, so that the chunks of a shot agree on it. */
static double compute_depth_origin(const HwDetectionState *state) {
    const HwDetectionResult *result = state->result;
    const HwDecodeParameters *parameters = &result->parameters;
    HwDepthMapping mapping =
        hw_create_depth_mapping(result->conventions.depth_kind, result->conventions.depth_range, result->mist_exponent);
    g_autofree double *depths = g_new(double, hw_count_samples(state->grid));
    int count = 0;
    HW_FOR_EACH_SAMPLE (sample, state->grid) {
        HwVector position = hw_get_sample_position(sample, HW_CENTER);
        if (hw_uses_pass(parameters, HW_PASS_DEPTH) && hw_sample_has_depth(parameters, sample, HW_CENTER))
            depths[count++] = hw_map_stored_depth(&mapping, hw_get_sample_depth(sample, HW_CENTER));
        else if (hw_uses_pass(parameters, HW_PASS_POSITION) && hw_length(position) > 0)
            depths[count++] = hw_compute_planar_depth(&result->camera, position);
    }
    double step = exp2(round(log2(result->camera.scale * HW_ORTHOGRAPHIC_DEPTH_RANGE / 8)));
    return fmax(floor(hw_compute_median(depths, count) / step) - 1, 0) * step;
}

void hw_finish_detection(HwDetectionState *state) {
    HwDetectionResult *result = state->result;
    result->camera = state->fit.camera;
    result->lens_known = state->fit.fixed_lens || state->fit.well_conditioned;
    resolve_world_conventions(state);
    if (hw_uses_pass(&result->parameters, HW_PASS_DEPTH))
        resolve_depth_conventions(state->input, result);
    else
        resolve_parameters_without_depth(state->input, result);
    if (result->camera.orthographic)
        result->parameters.depth_origin = compute_depth_origin(state);
    for (int key = 0; key < HW_CONVENTION_COUNT; key++)
        hw_confirm_convention(result, key, state->input->overrides->values[key] != 0);
}
