#include "texture/lut.h"

#include "color/lut_file.h"
#include "core/simd.h"

constexpr int MIN_SHAPER_SIZE = 4096;
/* The 3D table of a file that has none. GPUs interpolate with 8-bit weights, so 2 would band. */
constexpr int DEFAULT_GRID_SIZE = 33;
constexpr float MAX_VALUE = 1e6F;

/* Also replaces NaN. */
static void clamp_values(float *values, int count, float min, float max) {
    for (int i = 0; i < count; i++)
        values[i] = hw_clamp(values[i], min, max);
}

static void bake_table(const HwColorTransform *table, int size, float *texels) {
    int texel_count = size * size * size;
    for (int i = 0; i < texel_count; i++)
        for (int channel = 0, index = i; channel < 3; channel++, index /= size)
            texels[3 * i + channel] = (float)(index % size) / (float)(size - 1);
    hw_transform_color_pixels(table, texels, texel_count, 3);
    clamp_values(texels, 3 * texel_count, -MAX_VALUE, MAX_VALUE);
}

static void bake_shaper(const HwColorTransform *curves, int size, float *texels) {
    for (int i = 0; i < size; i++)
        hw_fill_row(texels + (size_t)3 * i, 3, (float)i / (float)(size - 1));
    hw_transform_color_pixels(curves, texels, size, 3);
    clamp_values(texels, 3 * size, 0, 1);
}

HwTexture *hw_read_lut(const char *path, GError **error) {
    g_autoptr(HwColorTransform) curves = hw_create_color_transform(error);
    g_autoptr(HwColorTransform) table = curves ? hw_create_color_transform(error) : nullptr;
    int grid_size;
    if (!table || !hw_read_lut_file(path, curves, table, &grid_size, error))
        return nullptr;
    int size = grid_size > 0 ? grid_size : DEFAULT_GRID_SIZE, slice_size = size * size;
    int shaper_slice_count =
        curves->ocio->is_identity(curves->chain) ? 0 : (MIN_SHAPER_SIZE + slice_size - 1) / slice_size;
    HwTexture *texture = hw_create_texture(size, size, size + shaper_slice_count);
    texture->is_lut = true;
    float *texels = hw_add_texture_level(texture);
    bake_table(table, size, texels);
    bake_shaper(curves, shaper_slice_count * slice_size, texels + (size_t)3 * slice_size * size);
    return texture;
}
