/* Decodes single stored values. gbuffer/decode_geometry.c does the same for whole rows. */
#pragma once

#include "analysis/decode_parameters.h"
#include "analysis/sample_grid.h"
#include "passes/frame.h"

/* The relative spacing of half floats. */
constexpr double HW_HALF_EPSILON = 0x1p-10;

/* Returns the three stored values from `channel` on, or zero if they are not finite. */
HwVector hw_get_sample_vector(const HwGridSample *sample, HwStencilPixel pixel, HwSampledChannel channel);

/* Returns zero for the background. */
static inline HwVector hw_get_sample_position(const HwGridSample *sample, HwStencilPixel pixel) {
    return hw_get_sample_vector(sample, pixel, HW_SAMPLED_POSITION);
}

/* Returns a color at the sample's center, or zero if it is not finite. */
HwVector hw_get_sample_color(const HwGridSample *sample, HwSampledChannel channel);

/* Returns the sum of the light pass and the indirect pass. */
static inline HwVector hw_get_sample_light(const HwGridSample *sample) {
    return hw_add(hw_get_sample_color(sample, HW_SAMPLED_LIGHT), hw_get_sample_color(sample, HW_SAMPLED_INDIRECT));
}

/* Undoes the transfer function and the packing of a normal. */
HwVector hw_unpack_normal(HwVector stored, bool is_srgb, bool is_packed);

/* Returns a unit normal for one whose negative components were clipped to 0. Which of them were negative is unknown;
 * assigning all the lost length to one `axis` keeps smooth surfaces smooth. */
HwVector hw_restore_clipped_normal(HwVector clipped, int axis);

/* Returns the normal in the space of its pass, or zero for the background. */
HwVector hw_decode_sample_normal(const HwDecodeParameters *parameters, const HwGridSample *sample,
                                 HwStencilPixel pixel);

/* Whether the normal pass is used, and has a normal at the sample's center. */
bool hw_sample_has_normal(const HwDecodeParameters *parameters, const HwGridSample *sample);

/* Whether `depth` is none of the values that mean background in every file. */
static inline bool hw_is_valid_depth(double depth) {
    return depth > 0 && depth < HW_MAX_STORED_DEPTH && depth != HW_MAX_HALF;
}

bool hw_sample_has_depth(const HwDecodeParameters *parameters, const HwGridSample *sample, HwStencilPixel pixel);

/* Whether the sample's center is on a surface, and not in the background. */
bool hw_sample_has_geometry(const HwDecodeParameters *parameters, const HwGridSample *sample);

/* Returns the quantization step of the depth pass near the stored value `depth`. */
double hw_get_depth_step(const HwChannelBinding *binding, double depth);

/* The background normal of HW_SPACE_RAY is exactly (0, 0, 1). */
static inline bool hw_is_ray_space_background(HwVector normal) {
    return normal.x == 0 && normal.y == 0 && normal.z > 0;
}

/* Rotates `normal` from HW_SPACE_RAY to view space, and flips a back face. `ray` may have any length. */
HwVector hw_convert_ray_space_normal(HwVector normal, HwVector ray);
