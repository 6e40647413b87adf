#include "texture/texture_loader.h"

#include "input/image_loader.h"
#include "texture/brush_atlas.h"
#include "texture/lut.h"
#include "texture/stipple_pattern.h"
#include "texture/tonal_art_map.h"

#include <libswscale/swscale.h>

/* Larger images are downscaled: the canvas has only 1080 lines. */
constexpr int MAX_TEXTURE_SIDE = 4096;
constexpr int TEXEL_BYTES = 4;
constexpr int ALPHA_OFFSET = 3;

static bool copy_resized(const HwImage *image, uint8_t *texels, int width, int height, GError **error) {
    g_autoptr(HwImage) resized = nullptr;
    if (image->width != width || image->height != height) {
        struct SwsContext *scaler =
            sws_getContext(image->width, image->height, AV_PIX_FMT_RGBA, width, height, AV_PIX_FMT_RGBA,
                           SWS_BICUBIC | SWS_ACCURATE_RND | SWS_BITEXACT | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP,
                           nullptr, nullptr, nullptr);
        if (!scaler)
            return hw_fail(error, HW_ERROR_USAGE, "cannot resize from %dx%d to %dx%d; give the images one size",
                           image->width, image->height, width, height);
        resized = hw_create_image(HW_IMAGE_RGBA8, width, height);
        sws_scale(scaler, (const uint8_t *const[4]){image->data[0]}, (int[4]){image->stride[0]}, 0, image->height,
                  (uint8_t *const[4]){resized->data[0]}, (int[4]){resized->stride[0]});
        sws_freeContext(scaler);
        image = resized;
    }
    size_t row_bytes = TEXEL_BYTES * (size_t)width;
    for (size_t y = 0; y < (size_t)height; y++)
        memcpy(texels + y * row_bytes, image->data[0] + y * image->stride[0], row_bytes);
    return true;
}

static size_t count_layer_bytes(const HwTexture *texture) {
    return TEXEL_BYTES * (size_t)texture->width * texture->height;
}

static bool is_opaque(const uint8_t *texels, size_t byte_count) {
    for (size_t i = ALPHA_OFFSET; i < byte_count; i += TEXEL_BYTES)
        if (texels[i] != UINT8_MAX)
            return false;
    return true;
}

static bool apply_layout(const HwTexture *texture, uint8_t *texels, const HwParameter *parameter, GError **error) {
    size_t layer_bytes = count_layer_bytes(texture);
    if (parameter->layout == HW_LAYOUT_CHANNELS && is_opaque(texels, layer_bytes)) {
        for (size_t i = ALPHA_OFFSET; i < layer_bytes; i += TEXEL_BYTES)
            texels[i] = 0;
    } else if (parameter->layout == HW_LAYOUT_TONES && texture->depth == 2) {
        /* As in hw_create_tonal_art_map, the fourth tone is in both layers. */
        for (size_t i = 0; i < layer_bytes; i += TEXEL_BYTES)
            texels[i + ALPHA_OFFSET] = texels[layer_bytes + i];
    } else if (parameter->layout == HW_LAYOUT_TONES && is_opaque(texels, layer_bytes)) {
        return hw_fail(error, HW_ERROR_USAGE,
                       "%s takes two RGB images or one RGBA image, but this one has no tone in its alpha; name the "
                       "second image too",
                       parameter->name);
    }
    return true;
}

static HwTexture *load_images(const HwValue *value, GError **error) {
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_image);
    int width = 1, height = 1;
    for (char **path = value->files; *path; path++) {
        HwImage *image = hw_read_image(*path, HW_IMAGE_RGBA8, error);
        if (!image)
            return nullptr;
        g_ptr_array_add(images, image);
        width = MAX(width, image->width);
        height = MAX(height, image->height);
    }
    int longest_side = MAX(MAX(width, height), MAX_TEXTURE_SIDE);
    width = MAX(width * MAX_TEXTURE_SIDE / longest_side, 1);
    height = MAX(height * MAX_TEXTURE_SIDE / longest_side, 1);

    g_autoptr(HwTexture) texture = hw_create_texture(width, height, (int)images->len);
    uint8_t *texels = hw_add_texture_level(texture);
    for (unsigned i = 0; i < images->len; i++) {
        if (!copy_resized(images->pdata[i], texels + i * count_layer_bytes(texture), width, height, error)) {
            g_prefix_error(error, "%s: ", value->files[i]);
            return nullptr;
        }
    }
    return apply_layout(texture, texels, value->parameter, error) ? g_steal_pointer(&texture) : nullptr;
}

static HwTexture *create_builtin_texture(const HwValue *value, GError **error) {
    static const struct {
        const char *name;
        HwTexture *(*create)(void);
    } GENERATORS[] = {
        {HW_BUILTIN_PREFIX "hatch", hw_create_hatch_texture},
        {HW_BUILTIN_PREFIX "flicks", hw_create_flicks_texture},
        {HW_BUILTIN_PREFIX "brushes", hw_create_brush_atlas},
        {HW_BUILTIN_PREFIX "dots", hw_create_stipple_pattern},
    };
    char **choices = value->parameter->choices;
    bool is_choice = choices && g_strv_contains((const char *const *)choices, value->text);
    for (size_t i = 0; is_choice && i < G_N_ELEMENTS(GENERATORS); i++)
        if (g_str_equal(value->text, GENERATORS[i].name))
            return GENERATORS[i].create();
    g_autofree char *choice_list = choices ? g_strjoinv(" or ", choices) : g_strdup("none");
    hw_fail(error, HW_ERROR_USAGE, "%s cannot be %s; the built-in choice is %s", value->parameter->name, value->text,
            choice_list);
    return nullptr;
}

HwTexture *hw_load_texture(const HwValue *value, GError **error) {
    if (value->parameter->type == HW_PARAMETER_LUT)
        return hw_read_lut(value->files[0], error);
    if (g_str_has_prefix(value->files[0], HW_BUILTIN_PREFIX) || value->parameter->layout == HW_LAYOUT_BUILTIN_ONLY)
        return create_builtin_texture(value, error);
    return load_images(value, error);
}
