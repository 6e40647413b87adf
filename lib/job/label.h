/* Text for contact sheets, in a built-in stroke font that needs no font file and scales to any size. */
#pragma once

#include "core/image.h"

/* Draws one line of dark text into an RGBA8 image, centered in a box that must lie inside the image. The text is scaled
 * down to fit, and transliterated to ASCII. */
void hw_draw_label(HwImage *image, const char *text, int left, int top, int width, int height);
