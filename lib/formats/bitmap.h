/* An image of one bit per pixel. */
#pragma once

#include <stdint.h>

typedef struct {
    int width, height;
    int stride;    /* (width + 7) / 8 */
    uint8_t *bits; /* 1 is black; the most significant bit is the leftmost pixel */
} HwBitmap;
