/* Encodes OpenEXR files in memory. */
#pragma once

#include "core/error.h"

G_BEGIN_DECLS

/* Returns a ZIP-compressed file of half RGB, or RGBA if `alpha`. `rgba` has four floats per pixel and no row padding.
 * `comment` may be null. `attributes` has alternating names and texts, and ends with null. */
[[nodiscard]] GBytes *hw_encode_exr(const float *rgba, int width, int height, bool alpha, const char *comment,
                                    const char *const *attributes, GError **error);

typedef struct {
    int width, height;
    const char *const *channel_names; /* null-terminated: the RGBA layers, then single channels */
    int rgba_layer_count;
    /* Writes row `y` of each RGBA layer, interleaved, and then that of each single channel. */
    void (*fill_row)(int y, float *samples, const void *data);
    const void *data;
    const char *comment;
    const char *const *attributes; /* alternating names and texts, null-terminated */
} HwMultilayerExrSpec;

/* Returns a ZIP-compressed file of half channels. */
[[nodiscard]] GBytes *hw_encode_multilayer_exr(const HwMultilayerExrSpec *spec, GError **error);

G_END_DECLS
