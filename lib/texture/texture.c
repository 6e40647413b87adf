#include "texture/texture.h"

HwTexture *hw_create_texture(int width, int height, int depth) {
    HwTexture *texture = g_new(HwTexture, 1);
    *texture = (HwTexture){false, width, height, depth, g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    return texture;
}

void *hw_add_texture_level(HwTexture *texture) {
    unsigned level = texture->levels->len;
    size_t texel_count = (size_t)MAX(texture->width >> level, 1) * MAX(texture->height >> level, 1) * texture->depth;
    size_t byte_count = texel_count * (texture->is_lut ? 3 * sizeof(float) : 4);
    void *texels = g_malloc0(byte_count);
    g_ptr_array_add(texture->levels, g_bytes_new_take(texels, byte_count));
    return texels;
}

void hw_free_texture(HwTexture *texture) {
    g_ptr_array_unref(texture->levels);
    g_free(texture);
}
