/* A color transform that OpenColorIO evaluates. */
#pragma once

#include "color/ocio_plugin.h"
#include "core/vector_math.h"

typedef struct {
    const HwOcioAdapter *ocio;
    HwOcioChain *chain;
    /* Set by hw_measure_color_transform. */
    bool is_matrix;
    HwMatrix matrix;
    uint64_t digest;
} HwColorTransform;

/* Returns the identity. */
[[nodiscard]] HwColorTransform *hw_create_color_transform(GError **error);

/* Samples the complete chain. A matrix is much faster to apply than the library's processors. */
void hw_measure_color_transform(HwColorTransform *transform);

/* These two work in place, and are thread-safe. `stride` is the number of floats in a pixel. */
void hw_transform_color_rows(const HwColorTransform *transform, float *const rows[3], int count);
void hw_transform_color_pixels(const HwColorTransform *transform, float *pixels, int count, int stride);

void hw_free_color_transform(HwColorTransform *transform);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwColorTransform, hw_free_color_transform)
