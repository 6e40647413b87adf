/* An image in memory: a rendered frame, or a user's texture. */
#pragma once

#include "core/error.h"

typedef enum : int {
    HW_IMAGE_RGBA8,  /* sRGB, with straight alpha */
    HW_IMAGE_RGBA16, /* the same, in native byte order */
    HW_IMAGE_YUV420, /* three 8-bit planes: BT.709 matrix, limited range, center-sited chroma */
} HwImageFormat;

/* The allocation is padded to an even width and height, and the renderer also fills the padding. */
typedef struct {
    HwImageFormat format;
    int width, height;
    uint8_t *data[3]; /* one allocation, which starts at data[0] */
    int stride[3];    /* in bytes */
} HwImage;

/* The pixels are uninitialized. */
HwImage *hw_create_image(HwImageFormat format, int width, int height);
void hw_free_image(HwImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwImage, hw_free_image)
