#include "output/alpha.h"

#include "formats/color.h"

#include <math.h>

static uint32_t get_max_sample(const HwImage *image) {
    return image->format == HW_IMAGE_RGBA16 ? UINT16_MAX : UINT8_MAX;
}

static uint32_t load_sample(const HwImage *image, int x, int y, int channel) {
    const uint8_t *row = image->data[0] + (size_t)y * image->stride[0];
    int index = 4 * x + channel;
    return image->format == HW_IMAGE_RGBA16 ? ((const uint16_t *)row)[index] : row[index];
}

static void store_sample(HwImage *image, int x, int y, int channel, uint32_t value) {
    uint8_t *row = image->data[0] + (size_t)y * image->stride[0];
    int index = 4 * x + channel;
    if (image->format == HW_IMAGE_RGBA16)
        ((uint16_t *)row)[index] = (uint16_t)value;
    else
        row[index] = (uint8_t)value;
}

/* The new alpha is that for which black gives the same result over white, so every other color stays in gamut. */
static void convert_pixel(double rgba[4]) {
    double linear_alpha = rgba[3];
    if (linear_alpha <= 0 || linear_alpha >= 1)
        return;
    double srgb_alpha = 1 - hw_encode_srgb(1 - linear_alpha);
    for (int channel = 0; channel < 3; channel++) {
        double over_white = hw_encode_srgb(1 - (1 - hw_decode_srgb(rgba[channel])) * linear_alpha);
        rgba[channel] = CLAMP(1 - (1 - over_white) / srgb_alpha, 0, 1);
    }
    rgba[3] = srgb_alpha;
}

HwImage *hw_convert_alpha_to_srgb(const HwImage *image, HwImageFormat format) {
    HwImage *result = hw_create_image(format, image->width, image->height);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            double rgba[4];
            for (int channel = 0; channel < 4; channel++)
                rgba[channel] = (double)load_sample(image, x, y, channel) / UINT16_MAX;
            convert_pixel(rgba);
            for (int channel = 0; channel < 4; channel++)
                store_sample(result, x, y, channel, (uint32_t)lrint(rgba[channel] * get_max_sample(result)));
        }
    }
    return result;
}

bool hw_composite_over_white(HwImage *image) {
    uint32_t max = get_max_sample(image);
    bool has_transparency = false;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            uint32_t alpha = load_sample(image, x, y, 3);
            if (alpha == max)
                continue;
            has_transparency = true;
            for (int channel = 0; channel < 3; channel++)
                store_sample(image, x, y, channel,
                             max - ((max - load_sample(image, x, y, channel)) * alpha + max / 2) / max);
        }
    }
    return has_transparency;
}
