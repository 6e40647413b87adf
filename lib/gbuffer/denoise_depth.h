/* A streaming denoiser for the depth. A path tracer averages the normal over a pixel's rays, but takes the depth from
 * one of them. Under motion blur, depth of field or fog, each pixel therefore has the depth of a random nearby surface,
 * or of the background. Where the depth has spikes and the normals do not, this replaces it with the result of an
 * a-trous filter that the normals guide. */
#pragma once

#include "gbuffer/conversion.h"

/* A row's result depends on this many rows above and below it. */
constexpr int HW_DENOISE_RADIUS = 17;

typedef struct HwDepthDenoiser HwDepthDenoiser;

HwDepthDenoiser *hw_create_depth_denoiser(const HwConversion *conversion, int first_y);
void hw_free_depth_denoiser(HwDepthDenoiser *denoiser);

/* Call this for consecutive decoded rows, from `first_y` on. */
void hw_push_denoiser_row(HwDepthDenoiser *denoiser, const HwRow *row);

/* Call this for consecutive `y`, once row y + HW_DENOISE_RADIUS or the last row is pushed. Also rescales the normal,
 * the albedo and a lit color where some rays missed the geometry. */
void hw_denoise_row(HwDepthDenoiser *denoiser, int y, HwRow *row);
