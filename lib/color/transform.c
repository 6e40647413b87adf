#include "color/transform.h"

#include "core/digest.h"
#include "formats/color.h"

HwColorTransform *hw_create_color_transform(GError **error) {
    const HwOcioAdapter *ocio = hw_load_ocio(error);
    return ocio ? g_memdup2(&(HwColorTransform){ocio, ocio->create_chain()}, sizeof(HwColorTransform)) : nullptr;
}

void hw_measure_color_transform(HwColorTransform *transform) {
    constexpr double TOLERANCE = 1e-4;
    /* The three primaries come first. */
    static const float INPUTS[][3] = {
        {1, 0, 0},          {0, 1, 0},  {0, 0, 1}, {0.01F, 0.02F, 0.005F}, {0.18F, 0.18F, 0.18F},
        {0.7F, 0.4F, 0.1F}, {8, 20, 50}};
    float outputs[G_N_ELEMENTS(INPUTS)][3];
    memcpy(outputs, INPUTS, sizeof outputs);
    hw_transform_color_pixels(transform, (float *)outputs, G_N_ELEMENTS(INPUTS), 3);
    transform->digest = hw_digest_bytes(0, outputs, sizeof outputs);
    for (int i = 0; i < 3; i++)
        transform->matrix.row[i] = (HwVector){outputs[0][i], outputs[1][i], outputs[2][i]};
    transform->is_matrix = true;
    for (size_t i = 0; i < G_N_ELEMENTS(INPUTS); i++) {
        HwVector expected = hw_transform(&transform->matrix, (HwVector){INPUTS[i][0], INPUTS[i][1], INPUTS[i][2]});
        HwVector actual = {outputs[i][0], outputs[i][1], outputs[i][2]};
        transform->is_matrix &= hw_distance(actual, expected) <= TOLERANCE * hw_length(expected);
    }
}

void hw_transform_color_rows(const HwColorTransform *transform, float *const rows[3], int count) {
    if (transform->is_matrix)
        hw_transform_rows(&transform->matrix, rows, count);
    else
        transform->ocio->apply_chain(transform->chain, rows, count, 1);
}

void hw_transform_color_pixels(const HwColorTransform *transform, float *pixels, int count, int stride) {
    /* The library allocates a buffer for all pixels of a call. */
    constexpr int BATCH_SIZE = 4096;
    for (; count > 0; count -= BATCH_SIZE) {
        transform->ocio->apply_chain(transform->chain, (float *[]){pixels, pixels + 1, pixels + 2},
                                     MIN(count, BATCH_SIZE), stride);
        pixels += (size_t)MIN(count, BATCH_SIZE) * stride;
    }
}

void hw_free_color_transform(HwColorTransform *transform) {
    if (!transform)
        return;
    transform->ocio->free_chain(transform->chain);
    g_free(transform);
}
