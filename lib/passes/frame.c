#include "passes/frame.h"

#include "formats/color.h"

#include <string.h>

HwFrame *hw_create_frame(int number) {
    HwFrame *frame = g_new(HwFrame, 1);
    *frame = (HwFrame){.number = number,
                       .images = g_ptr_array_new_with_free_func((GDestroyNotify)hw_unref_image_file),
                       .layers = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    return frame;
}

bool hw_add_frame_image(HwFrame *frame, HwImageFile *image, const HwFrame *reference, GError **error) {
    g_ptr_array_add(frame->images, image);
    g_ptr_array_add(frame->layers, hw_group_channels(image));
    const HwImageFile *expected = reference ? hw_get_frame_image(reference, 0) : image;
    if (image->width == expected->width && image->height == expected->height)
        return true;
    return hw_fail(error, HW_ERROR_INPUT, "%s is %dx%d, but %s is %dx%d; render all passes and frames at one size",
                   image->path, image->width, image->height, expected->path, expected->width, expected->height);
}

void hw_free_frame(HwFrame *frame) {
    if (!frame)
        return;
    g_ptr_array_unref(frame->images);
    g_ptr_array_unref(frame->layers);
    g_free(frame);
}

HwChannelBinding hw_bind_channels(const HwFrame *frame, int source, const char *layer) {
    const HwChannelGroup *group =
        layer ? hw_find_channel_group(hw_get_frame_layers(frame, source), nullptr, layer) : nullptr;
    HwChannelBinding binding = {.source = source, .channels = {-1, -1, -1, -1}, .color_gain = 1};
    if (!group || MAX(group->channels[0], group->channels[1]) < 0)
        return binding;
    binding.image = hw_get_frame_image(frame, source);
    memcpy(binding.channels, group->channels, sizeof binding.channels);
    if (binding.channels[0] < 0)
        binding.channels[0] = binding.channels[1];
    const HwPart *part = hw_get_part(binding.image, hw_get_channel(binding.image, binding.channels[0])->part);
    binding.needs_color_matrix = hw_get_color_matrix(part, &binding.to_rec709);
    return binding;
}
