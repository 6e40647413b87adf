#include "analysis/complete_parameters.h"

#include "analysis/axes.h"
#include "analysis/decode_sample.h"
#include "analysis/depth_kind.h"
#include "analysis/detect_depth_encoding.h"

static void set_depth_parameters(HwDecodeParameters *parameters, const HwDetectionResult *detection,
                                 const HwDetectionInput *input) {
    const HwConventions *conventions = &detection->conventions;
    const HwChannelBinding *binding = &input->passes[HW_PASS_DEPTH];
    HwDepthKind kind = conventions->depth_kind;
    hw_set_background_depth(parameters, binding, conventions->background);
    parameters->depth_mapping = hw_create_depth_mapping(kind, conventions->depth_range, detection->mist_exponent);
    parameters->zero_depth_is_near = (binding->image->bits || hw_is_mist_depth(input)) &&
                                     (kind == HW_DEPTH_NORMALIZED || kind == HW_DEPTH_Z_BUFFER) &&
                                     conventions->background != 0;

    /* Quantization shows as false edges at 8 bits, and at 16 bits in normals that are derived from the depth. */
    bool shows_quantization = hw_has_8_bit_depth(input) || (!hw_uses_pass(parameters, HW_PASS_NORMAL) &&
                                                            hw_get_sample_type(binding) != HW_SAMPLE_FLOAT);
    if (shows_quantization && !parameters->geometry_is_premultiplied) {
        parameters->depth_step = hw_get_depth_step(binding, 0);
        parameters->relative_depth_step = hw_get_depth_step(binding, 1) - parameters->depth_step;
    }
}

/* Returns the rotation about Z that turns `right` toward +X. */
static HwMatrix create_heading_rotation(HwVector right) {
    double angle = atan2(right.y, right.x);
    return (HwMatrix){{{cos(angle), sin(angle), 0}, {-sin(angle), cos(angle), 0}, {0, 0, 1}}};
}

static void set_camera(HwDecodeParameters *parameters, HwConventions conventions, HwCamera camera, bool fixed_heading) {
    conventions.handedness = hw_determinant(camera.axes) < 0 ? HW_HANDEDNESS_LEFT : HW_HANDEDNESS_RIGHT;
    HwMatrix to_world = hw_get_world_conversion(&conventions);
    if (fixed_heading)
        to_world = hw_multiply(create_heading_rotation(hw_transform(&to_world, camera.axes.row[0])), to_world);
    parameters->depth_origin = camera.orthographic ? parameters->depth_origin : 0;
    camera.axes = hw_multiply(camera.axes, hw_transpose(to_world));
    camera.eye = hw_add(hw_transform(&to_world, camera.eye), hw_scale(camera.axes.row[2], parameters->depth_origin));
    HwNormalSpace space = conventions.normal_space;
    parameters->camera = camera;
    parameters->position_to_world = to_world;
    parameters->normal_to_world =
        space > HW_SPACE_WORLD ? hw_multiply(hw_transpose(camera.axes), hw_get_view_conversion(space)) : to_world;
    parameters->normals_are_in_ray_space = space == HW_SPACE_RAY;
}

HwDecodeParameters hw_complete_decode_parameters(const HwDetectionResult *detection, const HwDetectionInput *input,
                                                 const HwCamera *camera, bool fixed_heading) {
    const HwConventions *conventions = &detection->conventions;
    HwDecodeParameters parameters = detection->parameters;
    parameters.normal_encoding = conventions->normal_encoding;
    parameters.normals_are_clipped = conventions->normal_encoding == HW_NORMAL_SIGNED &&
                                     input->passes[HW_PASS_NORMAL].image && input->passes[HW_PASS_NORMAL].image->bits;
    parameters.normals_are_srgb = conventions->normal_encoding == HW_NORMAL_PACKED_SRGB ||
                                  (parameters.normals_are_clipped && parameters.normals_are_srgb);
    parameters.light_includes_albedo = conventions->light_kind == HW_LIGHT_LIT;
    /* A shot file may claim what these passes lack. */
    parameters.use_alpha &= input->passes[HW_PASS_BEAUTY].channels[HW_ALPHA] >= 0;
    parameters.depth_is_noisy &= hw_uses_pass(&parameters, HW_PASS_DEPTH) && hw_uses_pass(&parameters, HW_PASS_NORMAL);
    parameters.depth_is_soft &= hw_uses_pass(&parameters, HW_PASS_DEPTH);
    parameters.background = NAN;
    if (hw_uses_pass(&parameters, HW_PASS_DEPTH))
        set_depth_parameters(&parameters, detection, input);
    parameters.depth_mapping.radial &= !camera->equirectangular; /* the G-buffer holds that distance */
    set_camera(&parameters, *conventions, *camera, fixed_heading);
    return parameters;
}

bool hw_conversion_needs_camera(const HwDecodeParameters *parameters, HwNormalSpace normal_space) {
    bool needs_key_light = !hw_uses_pass(parameters, HW_PASS_LIGHT) && !hw_uses_pass(parameters, HW_PASS_BEAUTY);
    return needs_key_light || !hw_uses_pass(parameters, HW_PASS_NORMAL) || hw_uses_pass(parameters, HW_PASS_POSITION) ||
           normal_space != HW_SPACE_WORLD || parameters->flip_back_faces || parameters->depth_mapping.radial ||
           parameters->camera.orthographic;
}
