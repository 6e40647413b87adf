#include "input/row_decoder.h"

#include "core/simd.h"
#include "formats/color.h"
#include "input/exr_row_decoder.h"
#include "input/half_float.h"

#include <string.h>

typedef uint16_t UnalignedUint16 __attribute__((aligned(1), may_alias));

struct HwRowDecoder {
    const HwImageFile *image;
    HwExrRowDecoder *exr_decoder; /* null for other formats */
    int *alpha_channels;          /* by selected channel: the alpha that its color conversion needs, or -1 */
    float *alpha_row;
    float *transfer_table; /* for integer samples that are not sRGB */
};

/* Returns the alpha channel of the same layer, such as "diffuse.A" for "diffuse.R", or -1. */
static int find_alpha_channel(const HwImageFile *image, const HwChannel *channel) {
    const char *dot = strrchr(channel->name, '.');
    size_t prefix_length = dot ? dot + 1 - channel->name : 0;
    for (int i = 0; i < (int)image->channels->len; i++) {
        const HwChannel *other = hw_get_channel(image, i);
        if (other != channel && other->part == channel->part &&
            strncmp(other->name, channel->name, prefix_length) == 0 &&
            g_ascii_strcasecmp(other->name + prefix_length, "A") == 0)
            return i;
    }
    return -1;
}

/* Alpha is needed if the stored alpha mode is not the one that hw_decode_row promises, and to apply a transfer function
 * to premultiplied values. */
static bool needs_alpha_for_color(const HwImageFile *image, const HwPart *part) {
    bool returns_premultiplied = image->bits == 0;
    return part->is_premultiplied != returns_premultiplied ||
           (part->is_premultiplied && part->color_space.transfer != HW_TRANSFER_LINEAR);
}

HwRowDecoder *hw_create_row_decoder(const HwImageFile *image, const int *channels, int channel_count) {
    HwRowDecoder *decoder = g_new0(HwRowDecoder, 1);
    decoder->image = image;
    decoder->exr_decoder = image->is_exr ? hw_create_exr_row_decoder(image) : nullptr;
    decoder->alpha_channels = g_new0(int, image->channels->len);
    for (int i = 0; i < channel_count; i++) {
        const HwChannel *channel = hw_get_channel(image, channels[i]);
        bool needs_alpha = needs_alpha_for_color(image, hw_get_part(image, channel->part));
        int alpha_channel = needs_alpha ? find_alpha_channel(image, channel) : -1;
        decoder->alpha_channels[channels[i]] = alpha_channel;
        if (decoder->exr_decoder)
            hw_select_exr_channel(decoder->exr_decoder, channels[i]);
        if (decoder->exr_decoder && alpha_channel >= 0)
            hw_select_exr_channel(decoder->exr_decoder, alpha_channel);
    }
    return decoder;
}

/* Integer samples are mapped through `table`, or normalized if it is null. */
HW_VECTORIZED static void read_loaded_row(const HwChannel *channel, int y, int width, const float *table,
                                          float *restrict values) {
    const uint8_t *row = channel->data + y * channel->stride;
    ptrdiff_t step = channel->step;
    if (channel->type == HW_SAMPLE_FLOAT) {
        for (int x = 0; x < width; x++)
            values[x] = *(const float *)(row + x * step);
    } else if (channel->type == HW_SAMPLE_HALF) {
        hw_convert_halves(row, step, width, values);
    } else if (channel->type == HW_SAMPLE_UINT8) {
        table = table ? table : hw_get_decoding_table(8, false);
        for (int x = 0; x < width; x++)
            values[x] = table[row[x * step]];
    } else if (table) {
        for (int x = 0; x < width; x++)
            values[x] = table[*(const UnalignedUint16 *)(row + x * step)];
    } else {
        for (int x = 0; x < width; x++)
            values[x] = (float)*(const UnalignedUint16 *)(row + x * step) / G_MAXUINT16;
    }
}

static bool read_stored_row(HwRowDecoder *decoder, int channel_index, int y, float *values, GError **error) {
    if (decoder->exr_decoder)
        return hw_decode_exr_row(decoder->exr_decoder, channel_index, y, values, error);
    read_loaded_row(hw_get_channel(decoder->image, channel_index), y, decoder->image->width, nullptr, values);
    return true;
}

/* Returns null if memory runs out. An image with integer samples has one part and one sample type. */
static const float *get_transfer_table(HwRowDecoder *decoder, const HwColorSpace *space, HwSampleType type) {
    int bits = type == HW_SAMPLE_UINT8 ? 8 : 16, max_value = (1 << bits) - 1;
    if (space->transfer == HW_TRANSFER_SRGB || space->transfer == HW_TRANSFER_LINEAR)
        return hw_get_decoding_table(bits, space->transfer == HW_TRANSFER_SRGB);
    if (!decoder->transfer_table) {
        decoder->transfer_table = g_try_new(float, max_value + 1);
        for (int i = 0; decoder->transfer_table && i <= max_value; i++)
            decoder->transfer_table[i] = (float)hw_linearize_value(space, (double)i / max_value);
    }
    return decoder->transfer_table;
}

static bool read_color_row_with_alpha(HwRowDecoder *decoder, int channel_index, int y, float *values, GError **error) {
    const HwImageFile *image = decoder->image;
    const HwPart *part = hw_get_part(image, hw_get_channel(image, channel_index)->part);
    if (!decoder->alpha_row && !(decoder->alpha_row = g_try_new(float, image->width)))
        return hw_fail_out_of_memory(error, "decoding the image");
    if (!read_stored_row(decoder, channel_index, y, values, error) ||
        !read_stored_row(decoder, decoder->alpha_channels[channel_index], y, decoder->alpha_row, error))
        return false;
    for (int x = 0; x < image->width; x++) {
        /* A premultiplied pixel without coverage can still emit light, so it is not scaled. */
        float alpha = part->is_premultiplied && decoder->alpha_row[x] <= 0 ? 1 : decoder->alpha_row[x];
        float straight = part->is_premultiplied ? values[x] / alpha : values[x];
        values[x] = image->bits > 0 ? (float)hw_linearize_value(&part->color_space, MIN(straight, 1))
                                    : (float)hw_linearize_value(&part->color_space, straight) * alpha;
    }
    return true;
}

static bool read_color_row(HwRowDecoder *decoder, int channel_index, int y, float *values, GError **error) {
    const HwImageFile *image = decoder->image;
    const HwChannel *channel = hw_get_channel(image, channel_index);
    const HwColorSpace *space = &hw_get_part(image, channel->part)->color_space;
    if (space->transfer == HW_TRANSFER_UNSUPPORTED)
        return hw_fail(error, HW_ERROR_INPUT,
                       "the transfer function of '%s' is not supported; pass --color-space, or convert the colors to "
                       "linear or sRGB",
                       space->unsupported_name);
    if (decoder->alpha_channels[channel_index] >= 0)
        return read_color_row_with_alpha(decoder, channel_index, y, values, error);
    if (image->bits > 0) {
        const float *table = get_transfer_table(decoder, space, channel->type);
        if (!table)
            return hw_fail_out_of_memory(error, "decoding the image");
        read_loaded_row(channel, y, image->width, table, values);
        return true;
    }
    if (!read_stored_row(decoder, channel_index, y, values, error))
        return false;
    for (int x = 0; space->transfer != HW_TRANSFER_LINEAR && x < image->width; x++)
        values[x] = (float)hw_linearize_value(space, values[x]);
    return true;
}

bool hw_decode_row(HwRowDecoder *decoder, int channel_index, int y, bool color, float *values, GError **error) {
    if ((color ? read_color_row : read_stored_row)(decoder, channel_index, y, values, error))
        return true;
    g_prefix_error(error, "%s: ", decoder->image->path);
    return false;
}

void hw_free_row_decoder(HwRowDecoder *decoder) {
    if (!decoder)
        return;
    hw_free_exr_row_decoder(decoder->exr_decoder);
    g_free(decoder->alpha_channels);
    g_free(decoder->alpha_row);
    g_free(decoder->transfer_table);
    g_free(decoder);
}
