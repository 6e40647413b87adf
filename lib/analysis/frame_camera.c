#include "analysis/frame_camera.h"

#include "analysis/axes.h"
#include "analysis/complete_parameters.h"
#include "analysis/normal_stage.h"
#include "analysis/position_stage.h"
#include "camera/procrustes.h"

#include <string.h>

typedef enum : int { FIT_NOTHING, FIT_TO_POSITIONS, FIT_TO_NORMALS } FitMethod;

/* These two return null if the profile takes no metadata, or if the frame has none. */
static const HwCamera *find_specified_lens(const HwShotProfile *profile, const HwDetectionInput *input) {
    if (input->user_camera.has_lens)
        return &input->user_camera.camera;
    return profile->lens_source == HW_LENS_FROM_HEADER && input->header_camera.has_lens ? &input->header_camera.camera
                                                                                        : nullptr;
}

static const HwCamera *find_specified_pose(const HwShotProfile *profile, const HwDetectionInput *input) {
    HwCameraSource source = profile->detection.camera_source;
    const HwCameraMetadata *metadata = source == HW_CAMERA_FROM_USER ? &input->user_camera : &input->header_camera;
    return source >= HW_CAMERA_FROM_HEADER && metadata->has_pose ? &metadata->camera : nullptr;
}

/* Returns the camera as far as it is known without the frame's pixels. */
static HwCameraFit create_initial_fit(const HwShotProfile *profile, const HwDetectionInput *input) {
    const HwDetectionResult *detection = &profile->detection;
    const HwCamera *lens = find_specified_lens(profile, input), *pose = find_specified_pose(profile, input);
    HwCameraFit fit = {.camera = {.scale = HW_DEFAULT_FOCAL_LENGTH},
                       .fixed_lens = lens || profile->lens_source == HW_LENS_CONSTANT,
                       .fixed_axes = pose || detection->conventions.normal_space > HW_SPACE_WORLD,
                       .handedness = detection->conventions.handedness == HW_HANDEDNESS_LEFT ? -1 : 1,
                       .upright_axes = hw_get_upright_axes(&detection->conventions)};
    if (lens || profile->has_lens)
        fit.camera = lens ? *lens : detection->camera;
    else if (input->header_camera.has_center_estimate)
        memcpy(fit.camera.center, input->header_camera.camera.center, sizeof fit.camera.center);
    fit.camera.equirectangular = false;
    if (!lens)
        fit.camera.orthographic = detection->conventions.projection == HW_PROJECTION_ORTHOGRAPHIC;
    if (detection->conventions.projection == HW_PROJECTION_EQUIRECTANGULAR)
        hw_set_panorama_lens(&fit, input);
    fit.camera.axes = fit.upright_axes;
    fit.camera.eye = (HwVector){};
    if (pose) {
        fit.camera.axes = pose->axes;
        fit.camera.axes.row[0] = hw_scale(pose->axes.row[0], detection->header_is_mirrored ? -1 : 1);
        fit.camera.eye = pose->eye;
    } else if (profile->has_pose && hw_solve_procrustes(detection->camera.axes, fit.handedness, &fit.camera.axes)) {
        fit.camera.eye = detection->camera.eye; /* the rounded axes had to be made orthonormal again */
    }
    return fit;
}

static FitMethod select_fit_method(const HwShotProfile *profile, const HwDetectionInput *input) {
    const HwDetectionResult *detection = &profile->detection;
    if (detection->camera_source == HW_CAMERA_ASSUMED)
        return FIT_NOTHING;
    if (detection->camera_source >= HW_CAMERA_FROM_POSITION && !find_specified_pose(profile, input) &&
        input->passes[HW_PASS_POSITION].image)
        return FIT_TO_POSITIONS;
    HwCameraFit fit = create_initial_fit(profile, input);
    return !(fit.fixed_axes && fit.fixed_lens) && hw_uses_pass(&detection->parameters, HW_PASS_NORMAL) &&
                   hw_uses_pass(&detection->parameters, HW_PASS_DEPTH)
               ? FIT_TO_NORMALS
               : FIT_NOTHING;
}

unsigned hw_get_camera_fit_passes(const HwShotProfile *profile, const HwDetectionInput *input) {
    FitMethod method = select_fit_method(profile, input);
    unsigned depth = profile->detection.parameters.passes & 1U << HW_PASS_DEPTH;
    return method == FIT_NOTHING ? 0 : depth | 1U << (method == FIT_TO_POSITIONS ? HW_PASS_POSITION : HW_PASS_NORMAL);
}

HwFrameCamera hw_solve_frame_camera(const HwShotProfile *profile, const HwDetectionInput *input,
                                    const HwSampleGrid *grid) {
    HwCameraFit fit = create_initial_fit(profile, input);
    HwDetectionResult completed = profile->detection;
    completed.parameters = hw_complete_decode_parameters(&profile->detection, input, &fit.camera, false);
    FitMethod method = select_fit_method(profile, input);
    bool is_pose_missing = false;
    if (method == FIT_TO_POSITIONS) {
        is_pose_missing = !hw_track_camera_by_positions(&completed, grid, &fit);
    } else if (method == FIT_TO_NORMALS) {
        fit.depth_mapping = completed.parameters.depth_mapping;
        is_pose_missing = !hw_track_camera_by_normals(&completed, input, grid, &fit) && !fit.fixed_axes;
    }
    return (HwFrameCamera){
        hw_complete_decode_parameters(&profile->detection, input, &fit.camera, profile->fixed_heading),
        is_pose_missing};
}
