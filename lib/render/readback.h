/* Converts the 2x2 quads that shaders/output.glsl writes into rows of pixels. */
#pragma once

#include "core/image.h"

constexpr int HW_MAX_READBACK_TARGETS = 2;

/* `targets` holds the texels of the output pass's targets. Only HW_IMAGE_RGBA16 has a second one. */
void hw_unpack_image(HwImage *image, const void *const targets[HW_MAX_READBACK_TARGETS]);
