/* Color quantization for GIF. A palette is reused while it fits the frames, so that static regions do not flicker. */
#pragma once

#include "formats/libav.h"

typedef struct HwPalette HwPalette;

/* The encoder uses the 256th entry as the transparent index for unchanged pixels. */
constexpr int HW_MAX_PALETTE_COLORS = 255;

/* `max_color_count` is from 1 to HW_MAX_PALETTE_COLORS. */
HwPalette *hw_create_palette(int max_color_count);

/* Fills the indices and the palette of a PAL8 frame from an RGBA8 image. */
void hw_map_to_palette(HwPalette *palette, const HwImage *image, AVFrame *frame);

void hw_free_palette(HwPalette *palette);
