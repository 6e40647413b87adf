/* The input and the result of convention detection for one frame. */
#pragma once

#include "analysis/decode_parameters.h"
#include "camera/camera_fit.h"
#include "passes/pass_bindings.h"

/* Everything that is known before any pixel is read. */
typedef struct {
    const HwPassBindings *bindings;
    const HwConventions *overrides; /* the user's */
    HwChannelBinding passes[HW_PASS_COUNT];
    HwCameraMetadata user_camera, header_camera;
} HwDetectionInput;

/* From HW_CAMERA_FROM_POSITION on, the eye is known, so strokes stay anchored in the world. */
typedef enum : int {
    HW_CAMERA_ASSUMED,
    HW_CAMERA_FROM_NORMALS,
    HW_CAMERA_FROM_POSITION,
    HW_CAMERA_FROM_HEADER,
    HW_CAMERA_FROM_USER,
} HwCameraSource;

typedef struct {
    HwConventions conventions;
    unsigned confirmed;       /* the conventions that are measured or overridden, as bits: 1 << HwConventionKey */
    bool up_axis_is_inferred; /* from the camera */
    double mist_exponent;     /* see hw_create_depth_mapping */
    /* Only the members that detection decides. hw_complete_decode_parameters derives the others. */
    HwDecodeParameters parameters;

    HwCamera camera; /* in the world space of the passes */
    HwCameraSource camera_source;
    bool lens_is_specified; /* by the user or the header */
    bool has_user_lens;
    bool lens_known;                  /* specified or measured */
    bool is_well_conditioned;         /* the camera matches the positions, or the normals determine its rotation */
    bool header_is_mirrored;          /* the header's horizontal axis is reversed */
    bool position_contradicts_camera; /* another camera fits the position pass far better than the user's */
} HwDetectionResult;

static inline void hw_confirm_convention(HwDetectionResult *result, HwConventionKey key, bool is_confirmed) {
    result->confirmed |= (unsigned)is_confirmed << key;
}

static inline bool hw_is_convention_confirmed(const HwDetectionResult *result, HwConventionKey key) {
    return (result->confirmed & 1U << key) != 0;
}

/* Whether `pass` is known to follow Blender's conventions. */
static inline bool hw_is_native_blender_pass(const HwDetectionInput *input, HwPass pass) {
    return input->bindings->passes[pass].is_native;
}

static inline bool hw_is_mist_depth(const HwDetectionInput *input) {
    return input->bindings->passes[HW_PASS_DEPTH].is_mist;
}

/* Whether the depth has only 8 bits, so that its gradients are unreliable. */
static inline bool hw_has_8_bit_depth(const HwDetectionInput *input) {
    return input->passes[HW_PASS_DEPTH].image->bits == 8;
}

/* Sets the lens of a panorama that fills the passes. */
static inline void hw_set_panorama_lens(HwCameraFit *fit, const HwDetectionInput *input) {
    const HwPassBindings *bindings = input->bindings;
    hw_set_equirectangular_lens(&fit->camera, bindings->height / (bindings->width * bindings->pixel_aspect_ratio));
    fit->fixed_lens = true;
}

static inline HwProjection hw_get_projection(const HwCamera *camera) {
    return camera->equirectangular ? HW_PROJECTION_EQUIRECTANGULAR
           : camera->orthographic  ? HW_PROJECTION_ORTHOGRAPHIC
                                   : HW_PROJECTION_PERSPECTIVE;
}
