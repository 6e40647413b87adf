#include "analysis/detect.h"

#include "analysis/axes.h"
#include "analysis/depth_kind.h"
#include "analysis/detect_encoding.h"
#include "analysis/final_stage.h"
#include "analysis/normal_stage.h"
#include "analysis/position_stage.h"

HwUpAxis hw_get_default_up_axis(const HwDetectionInput *input) {
    HwSourceRenderer renderer = input->bindings->renderer;
    bool has_y_up_host =
        renderer == HW_RENDERER_ARNOLD || renderer == HW_RENDERER_KARMA || renderer == HW_RENDERER_RENDERMAN;
    /* Other programs imitate these renderers' pass names, so the header must identify them too. */
    const json_t *header = hw_get_frame_image(input->bindings->reference_frame, 0)->header;
    bool has_renderer_header = json_object_get(header, "arnold/version") || json_object_get(header, "Software") ||
                               input->header_camera.has_pose;
    return has_y_up_host && has_renderer_header ? HW_UP_Y : HW_UP_Z;
}

static void initialize_conventions(HwDetectionState *state) {
    const HwDetectionInput *input = state->input;
    const HwConventions *overrides = input->overrides;
    HwConventions *conventions = &state->result->conventions;
    conventions->up_axis = overrides->up_axis ? overrides->up_axis : hw_get_default_up_axis(input);
    conventions->handedness = overrides->handedness                             ? overrides->handedness
                              : input->bindings->renderer == HW_RENDERER_UNREAL ? HW_HANDEDNESS_LEFT
                                                                                : HW_HANDEDNESS_RIGHT;
    for (int i = 0; i < 2; i++)
        conventions->depth_range[i] = overrides->depth_range[i];
    state->fit.depth_mapping = hw_create_depth_mapping(HW_DEPTH_PLANAR, conventions->depth_range, 0);
    state->fit.upright_axes = hw_get_upright_axes(conventions);
    if (overrides->handedness || hw_is_native_blender_pass(input, HW_PASS_NORMAL))
        state->fit.handedness = conventions->handedness == HW_HANDEDNESS_LEFT ? -1 : 1;
}

/* The lens and the pose each come from the user, else from the header, else from the defaults. */
static void initialize_camera(HwDetectionState *state) {
    const HwCameraMetadata *user = &state->input->user_camera, *header = &state->input->header_camera;
    HwProjection projection = state->input->overrides->projection;
    bool orthographic = projection == HW_PROJECTION_ORTHOGRAPHIC;
    bool header_lens_applies = header->has_lens && (!projection || header->camera.orthographic == orthographic);
    const HwCameraMetadata *lens = user->has_lens ? user : header_lens_applies ? header : nullptr;
    const HwCameraMetadata *pose = user->has_pose ? user : header->has_pose ? header : nullptr;

    HwCamera *camera = &state->fit.camera;
    *camera = lens ? lens->camera : (HwCamera){.scale = HW_DEFAULT_FOCAL_LENGTH, .orthographic = orthographic};
    for (int i = 0; i < 2 && !lens && header->has_center_estimate; i++)
        camera->center[i] = header->camera.center[i];
    camera->axes = pose ? pose->camera.axes : state->fit.upright_axes;
    camera->eye = pose ? pose->camera.eye : (HwVector){};
    state->fit.fixed_lens = lens != nullptr;
    if (projection == HW_PROJECTION_EQUIRECTANGULAR)
        hw_set_panorama_lens(&state->fit, state->input);
    state->fixed_projection = lens || projection;
    state->has_pose = pose != nullptr;
    state->result->camera_source = !pose          ? HW_CAMERA_ASSUMED
                                   : pose == user ? HW_CAMERA_FROM_USER
                                                  : HW_CAMERA_FROM_HEADER;
}

void hw_detect_conventions(const HwDetectionInput *input, const HwSampleGrid *grid, HwDetectionResult *result) {
    hw_detect_encodings(input, grid, result);
    HwDetectionState state = {input, grid, result};
    initialize_conventions(&state);
    initialize_camera(&state);
    const HwCameraFit specified = state.fit;
    if (hw_uses_pass(&result->parameters, HW_PASS_POSITION))
        hw_analyze_positions(&state);
    if (hw_uses_pass(&result->parameters, HW_PASS_NORMAL))
        hw_analyze_normals(&state);
    const HwCamera *camera = &state.fit.camera;
    result->lens_is_specified = specified.fixed_lens && camera->scale == specified.camera.scale &&
                                camera->center[0] == specified.camera.center[0] &&
                                camera->center[1] == specified.camera.center[1];
    result->has_user_lens = input->user_camera.has_lens;
    hw_finish_detection(&state);
}
