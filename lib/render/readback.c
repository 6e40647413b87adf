#include "render/readback.h"

#include "core/simd.h"

static void *get_row(const HwImage *image, int plane, size_t y) {
    return image->data[plane] + y * image->stride[plane];
}

/* A quad is four 16-bit pairs: the top luma samples, the bottom ones, Cb and Cr, and padding. */
HW_VECTORIZED static void unpack_yuv420(const uint16_t *restrict quads, size_t quad_count, uint16_t *restrict top,
                                        uint16_t *restrict bottom, uint8_t *restrict cb, uint8_t *restrict cr) {
    for (size_t i = 0; i < quad_count; i++) {
        top[i] = quads[4 * i];
        bottom[i] = quads[4 * i + 1];
        cb[i] = (uint8_t)quads[4 * i + 2];
        cr[i] = (uint8_t)(quads[4 * i + 2] >> 8);
    }
}

/* Each 64-bit word is a row of a quad. */
static void unpack_rgba8(const uint64_t *restrict quads, size_t quad_count, uint64_t *restrict top,
                         uint64_t *restrict bottom) {
    for (size_t i = 0; i < quad_count; i++) {
        top[i] = quads[2 * i];
        bottom[i] = quads[2 * i + 1];
    }
}

/* The sources point at the top or at the bottom row of their first quad. */
static void unpack_rgba16_row(const uint32_t *red_green, const uint32_t *blue_alpha, size_t quad_count,
                              uint32_t *restrict row) {
    for (size_t x = 0; x < 2 * quad_count; x++) {
        row[2 * x] = red_green[x / 2 * 4 + x % 2];
        row[2 * x + 1] = blue_alpha[x / 2 * 4 + x % 2];
    }
}

void hw_unpack_image(HwImage *image, const void *const targets[HW_MAX_READBACK_TARGETS]) {
    size_t column_count = (size_t)(image->width + 1) / 2, row_count = (size_t)(image->height + 1) / 2;
    for (size_t y = 0; y < row_count; y++) {
        void *top = get_row(image, 0, 2 * y), *bottom = get_row(image, 0, 2 * y + 1);
        size_t first_quad = y * column_count;
        if (image->format == HW_IMAGE_YUV420) {
            unpack_yuv420((const uint16_t *)targets[0] + 4 * first_quad, column_count, top, bottom,
                          get_row(image, 1, y), get_row(image, 2, y));
        } else if (image->format == HW_IMAGE_RGBA8) {
            unpack_rgba8((const uint64_t *)targets[0] + 2 * first_quad, column_count, top, bottom);
        } else {
            const uint32_t *red_green = (const uint32_t *)targets[0] + 4 * first_quad;
            const uint32_t *blue_alpha = (const uint32_t *)targets[1] + 4 * first_quad;
            unpack_rgba16_row(red_green, blue_alpha, column_count, top);
            unpack_rgba16_row(red_green + 2, blue_alpha + 2, column_count, bottom);
        }
    }
}
