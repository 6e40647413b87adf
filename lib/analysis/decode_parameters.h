/* The interface between detection and pixel conversion: everything that decoding a row depends on. */
#pragma once

#include "analysis/conventions.h"
#include "camera/camera.h"
#include "camera/depth_mapping.h"
#include "passes/pass_names.h"

/* Stored depths from HW_MAX_STORED_DEPTH on, and the largest half float, are background in every file. */
constexpr float HW_MAX_STORED_DEPTH = 1e9F;
constexpr float HW_MAX_HALF = 65504;

/* The smallest relative depth discontinuity that is drawn as an edge. */
constexpr float HW_MIN_DEPTH_EDGE = 1e-3F;

/* A decoded normal is background if its squared length is below the minimum, or is above the maximum and was packed:
 * the background of a packed pass is mid-gray, black or white. */
constexpr double HW_MIN_NORMAL_LENGTH_SQUARED = 0.002;
constexpr double HW_MAX_NORMAL_LENGTH_SQUARED = 2.2;

typedef struct {
    unsigned passes; /* the passes to use, as bits: 1 << HwPass */
    HwNormalEncoding normal_encoding;
    bool normals_are_srgb;
    bool normals_are_clipped; /* signed normals in an integer format, whose negative components became 0 */
    bool normals_are_in_ray_space;
    bool flip_back_faces;
    bool background_has_normals; /* then the length of a normal does not indicate coverage */
    bool use_alpha;
    bool light_includes_albedo;
    bool geometry_is_premultiplied;          /* depth or position is multiplied by alpha */
    bool zero_depth_is_near;                 /* else a stored depth of 0 is background */
    bool infinite_depth_is_invalid;          /* else it is background */
    bool depth_is_noisy;                     /* see gbuffer/denoise_depth.h */
    bool depth_is_soft;                      /* see gbuffer/sharpen_depth.h */
    int clipped_normal_axis;                 /* the component of clipped normals that is most often negative */
    double background, background_tolerance; /* of the stored depth */
    double depth_step, relative_depth_step;  /* quantization of the stored depth; zeros if it needs no smoothing */
    double depth_origin;                     /* how far an orthographic eye was moved along its view axis */
    HwDepthMapping depth_mapping;
    HwMatrix normal_to_world, position_to_world; /* into the canonical world: right-handed, Z up */
    HwCamera camera;                             /* in the canonical world, with the moved eye */
} HwDecodeParameters;

static inline bool hw_uses_pass(const HwDecodeParameters *parameters, HwPass pass) {
    return (parameters->passes & 1U << pass) != 0;
}

static inline void hw_disable_pass(HwDecodeParameters *parameters, HwPass pass) {
    parameters->passes &= ~(1U << pass);
}

static inline bool hw_uses_depth_or_position(const HwDecodeParameters *parameters) {
    return hw_uses_pass(parameters, HW_PASS_DEPTH) || hw_uses_pass(parameters, HW_PASS_POSITION);
}
