/* The texels behind a preset's images and LUTs, ready to upload. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    bool is_lut; /* a 3D texture of RGB floats (see lut.h); otherwise an array of RGBA8 images, top row first */
    int width, height, depth;
    GPtrArray *levels; /* GBytes, from the largest mip level; the device generates those that are missing */
} HwTexture;

/* Returns a texture without levels. */
HwTexture *hw_create_texture(int width, int height, int depth);
/* Adds the next smaller mip level, filled with zeros, and returns its texels. */
void *hw_add_texture_level(HwTexture *texture);
void hw_free_texture(HwTexture *texture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwTexture, hw_free_texture)
