#include "input/image_loader.h"

#include "core/simd.h"
#include "formats/color.h"
#include "input/channel_groups.h"
#include "input/image_reader.h"
#include "input/row_decoder.h"

static void store_sample(HwImage *image, int y, size_t index, float value, bool encode_srgb) {
    value = hw_clamp(value, 0, 1);
    if (encode_srgb)
        value = (float)hw_encode_srgb(value);
    uint8_t *row = image->data[0] + (size_t)y * image->stride[0];
    if (image->format == HW_IMAGE_RGBA16)
        ((uint16_t *)row)[index] = (uint16_t)(G_MAXUINT16 * value + 0.5F);
    else
        row[index] = (uint8_t)(G_MAXUINT8 * value + 0.5F);
}

/* A missing color component is 0, and a missing alpha is 1. */
static bool read_rgba_rows(HwRowDecoder *decoder, const HwChannelGroup *group, int y, int width, bool linearize,
                           float *const rows[4], GError **error) {
    for (int i = 0; i < 4; i++) {
        if (group->channels[i] < 0)
            for (int x = 0; x < width; x++)
                rows[i][x] = i == HW_ALPHA;
        else if (!hw_decode_row(decoder, group->channels[i], y, linearize && i != HW_ALPHA, rows[i], error))
            return false;
    }
    return true;
}

static bool convert_channel_group(const HwImageFile *file, const HwChannelGroup *group, HwImage *image,
                                  GError **error) {
    int channels[4], channel_count = 0;
    for (int i = 0; i < 4; i++)
        if (group->channels[i] >= 0)
            channels[channel_count++] = group->channels[i];
    g_autoptr(HwRowDecoder) decoder = hw_create_row_decoder(file, channels, channel_count);
    size_t width = file->width;
    g_autofree float *values = g_try_new(float, 4 * width);
    if (!values)
        return hw_fail_out_of_memory(error, "decoding an image");
    float *const rows[4] = {values, values + width, values + 2 * width, values + 3 * width};

    const HwPart *part = hw_get_part(file, hw_get_channel(file, channels[0])->part);
    HwMatrix to_rec709;
    bool needs_matrix = hw_get_color_matrix(part, &to_rec709), is_float = file->bits == 0;
    bool linearize =
        is_float || needs_matrix || part->is_premultiplied || part->color_space.transfer != HW_TRANSFER_SRGB;
    for (int y = 0; y < file->height; y++) {
        if (!read_rgba_rows(decoder, group, y, file->width, linearize, rows, error))
            return false;
        if (needs_matrix)
            hw_transform_rows(&to_rec709, rows, file->width);
        for (size_t x = 0; x < width; x++) {
            float premultiplier = is_float && rows[HW_ALPHA][x] > 0 ? rows[HW_ALPHA][x] : 1;
            for (int i = 0; i < 3; i++)
                store_sample(image, y, 4 * x + i, rows[i][x] / premultiplier, linearize);
            store_sample(image, y, 4 * x + HW_ALPHA, rows[HW_ALPHA][x], false);
        }
    }
    return true;
}

HwImage *hw_read_image(const char *path, HwImageFormat format, GError **error) {
    g_autoptr(HwImageFile) file = hw_open_image_file(path, error);
    if (!file || !hw_load_image_file(file, error))
        return nullptr;
    g_autoptr(GPtrArray) groups = hw_group_channels(file);
    const HwChannelGroup *main_group = hw_find_main_channel_group(groups);
    g_autoptr(HwImage) image = hw_create_image(format, file->width, file->height);
    if (!convert_channel_group(file, main_group ? main_group : groups->pdata[0], image, error))
        return nullptr;
    return g_steal_pointer(&image);
}
