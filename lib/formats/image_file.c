#include "formats/image_file.h"

#include "core/digest.h"
#include "core/limits.h"
#include "formats/file_comment.h"

#include <math.h>

/* Rounded resolutions and rescaled videos give ratios such as 1280:1281 for pixels that are meant to be square. */
constexpr double SQUARE_PIXEL_TOLERANCE = 0.01;
constexpr double MAX_PIXEL_ASPECT_RATIO = 16;

static void clear_part(void *data) {
    HwPart *part = data;
    g_free(part->name);
}

static void clear_channel(void *data) {
    HwChannel *channel = data;
    g_free(channel->name);
    g_free(channel->stored_name);
}

HwImageFile *hw_create_image_file(const char *path) {
    HwImageFile *image = g_atomic_rc_box_new(HwImageFile);
    *image = (HwImageFile){.path = g_strdup(path),
                           .pixel_aspect_ratio = 1,
                           .parts = g_array_new(false, true, sizeof(HwPart)),
                           .channels = g_array_new(false, true, sizeof(HwChannel)),
                           .views = g_ptr_array_new_with_free_func(g_free),
                           .header = json_object(),
                           .video_frame_index = -1};
    g_mutex_init(&image->load_mutex);
    g_array_set_clear_func(image->parts, clear_part);
    g_array_set_clear_func(image->channels, clear_channel);
    return image;
}

HwImageFile *hw_create_image_for_file(HwInputFile *file) {
    HwImageFile *image = hw_create_image_file(hw_get_input_file_path(file));
    image->file = hw_ref_input_file(file);
    return image;
}

bool hw_set_image_file_layout(HwImageFile *image, int64_t width, int64_t height, int channel_count, HwSampleType type,
                              GError **error) {
    if (!hw_check_size(width, height, HW_ERROR_INPUT, error))
        return false;
    image->width = (int)(image->orientation.transpose ? height : width);
    image->height = (int)(image->orientation.transpose ? width : height);
    bool is_float = type == HW_SAMPLE_HALF || type == HW_SAMPLE_FLOAT;
    HwPart part = {.width = image->width,
                   .height = image->height,
                   .color_space.transfer = is_float ? HW_TRANSFER_LINEAR : HW_TRANSFER_SRGB,
                   .is_premultiplied = is_float};
    g_array_append_val(image->parts, part);
    const char *names = channel_count < 3 ? "YA" : "RGBA";
    for (int i = 0; i < channel_count; i++) {
        HwChannel channel = {.name = g_strndup(names + i, 1), .type = type};
        g_array_append_val(image->channels, channel);
    }
    return true;
}

void hw_set_channel_data(HwImageFile *image, int index, const uint8_t *data, ptrdiff_t step, ptrdiff_t stride) {
    HwChannel *channel = hw_get_channel(image, index);
    channel->data = data;
    channel->step = image->orientation.transpose ? stride : step;
    channel->stride = image->orientation.transpose ? step : stride;
    if (image->orientation.flip_x) {
        channel->data += (image->width - 1) * channel->step;
        channel->step = -channel->step;
    }
    if (image->orientation.flip_y) {
        channel->data += (image->height - 1) * channel->stride;
        channel->stride = -channel->stride;
    }
}

void hw_set_pixel_aspect_ratio(HwImageFile *image, double ratio) {
    if (ratio >= 1 / MAX_PIXEL_ASPECT_RATIO && ratio <= MAX_PIXEL_ASPECT_RATIO &&
        fabs(ratio - 1) > SQUARE_PIXEL_TOLERANCE)
        image->pixel_aspect_ratio = image->orientation.transpose ? 1 / ratio : ratio;
}

void hw_set_image_comment(HwImageFile *image, const char *comment) {
    g_free(image->comment);
    image->comment = g_strdup(comment);
    image->is_hatchwash_output = hw_is_hatchwash_comment(comment);
}

bool hw_load_image_file(HwImageFile *image, GError **error) {
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&image->load_mutex);
    if (!image->load_pixels || image->pixels || image->load_pixels(image, error))
        return true;
    g_clear_pointer(&image->pixels, image->free_pixels);
    g_prefix_error(error, "%s: ", image->path);
    return false;
}

bool hw_digest_image_file(const HwImageFile *image, uint64_t *digest, GError **error) {
    *digest = 0;
    if (image->file && !hw_digest_input_file(image->file, digest, error)) {
        g_prefix_error(error, "%s: ", image->path);
        return false;
    }
    if (image->video_frame_index >= 0)
        *digest = hw_digest_bytes(*digest, &image->video_frame_index, sizeof image->video_frame_index);
    return true;
}

HwImageFile *hw_ref_image_file(HwImageFile *image) {
    return g_atomic_rc_box_acquire(image);
}

static void clear_image_file(void *data) {
    HwImageFile *image = data;
    g_clear_pointer(&image->pixels, image->free_pixels);
    hw_unref_input_file(image->file);
    g_mutex_clear(&image->load_mutex);
    json_decref(image->header);
    g_ptr_array_unref(image->views);
    g_array_unref(image->channels);
    g_array_unref(image->parts);
    g_free(image->comment);
    g_free(image->path);
}

void hw_unref_image_file(HwImageFile *image) {
    if (image)
        g_atomic_rc_box_release_full(image, clear_image_file);
}
