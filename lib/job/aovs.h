/* Separates a preset's image into its paper, its layers and its named masks, for --aovs.
 *
 * A layer is the difference between two images: one of all layers up to it, and one of those below it. It is stored
 * as the premultiplied RGBA that gives the first when it is composited over the second, in the file's color space. */
#pragma once

#include "output/format.h"
#include "preset/preset.h"

typedef struct HwAovSet HwAovSet;

[[nodiscard]] HwAovSet *hw_create_aov_set(const HwPreset *preset, GError **error);

/* Returns the variants of the preset that have to be rendered besides it. */
const GPtrArray *hw_get_aov_presets(const HwAovSet *set);

/* Chains the names of the channels to `digest`. */
uint64_t hw_digest_aov_names(const HwAovSet *set, uint64_t digest);

/* Returns an EXR file. `aov_images` has an HwImage per item of hw_get_aov_presets. All images are opaque RGBA16. */
[[nodiscard]] GBytes *hw_encode_aovs(const HwAovSet *set, const HwImage *image, const GPtrArray *aov_images,
                                     const HwFormat *format, const char *comment, GError **error);

void hw_free_aov_set(HwAovSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwAovSet, hw_free_aov_set)
