/* Prepares RGBA images with straight alpha for video, which is composited in sRGB space or has no alpha. */
#pragma once

#include "core/image.h"

/* `image` is RGBA16, and its alpha is meant for compositing in linear light, as in an EXR. Returns a copy in `format`
 * (RGBA8 or RGBA16) that gives the same result over white when it is composited in sRGB space. */
HwImage *hw_convert_alpha_to_srgb(const HwImage *image, HwImageFormat format);

/* Composites the color channels over white, in sRGB space. Returns true if any pixel was not opaque. */
bool hw_composite_over_white(HwImage *image);
