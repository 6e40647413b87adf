#include "gbuffer/crop.h"

int hw_get_display_width(HwPassSize size) {
    return (int)fmax(round(size.width * size.pixel_aspect_ratio), 1);
}

/* Returns the display pixels per stored pixel, so that the full width maps exactly to the display width. */
static double get_horizontal_stretch(HwPassSize size) {
    return (double)hw_get_display_width(size) / size.width;
}

HwCrop hw_compute_center_crop(HwPassSize size, int output_width, int output_height) {
    int display_width = hw_get_display_width(size);
    HwCrop crop = {0, 0, size.width, size.height};
    if ((int64_t)output_width * size.height > (int64_t)output_height * display_width)
        crop.height = (int)lround((double)display_width * output_height / output_width);
    else
        crop.width = (int)lround((double)size.height * output_width / output_height / get_horizontal_stretch(size));
    crop.width = CLAMP(crop.width, 1, size.width);
    crop.height = CLAMP(crop.height, 1, size.height);
    crop.x = (size.width - crop.width) / 2;
    crop.y = (size.height - crop.height) / 2;
    return crop;
}

void hw_compute_gbuffer_size(HwPassSize size, int output_width, int output_height, int *width, int *height) {
    HwCrop crop = hw_compute_center_crop(size, output_width, output_height);
    /* With the full height, rounding the crop to wide pixels must not leave the output to be enlarged. */
    double exact_width =
        crop.height == size.height ? (double)size.height * output_width / output_height : hw_get_display_width(size);
    int display_width = CLAMP((int)lround(exact_width), 1, hw_get_display_width(size));
    bool output_is_smaller = display_width >= output_width && crop.height >= output_height;
    *width = output_is_smaller ? output_width : display_width;
    *height = output_is_smaller ? output_height : crop.height;
}

HwCamera hw_crop_camera(const HwCamera *camera, HwPassSize size, HwCrop crop) {
    double zoom = (double)size.width / crop.width;
    /* Where the margins differ by a pixel, the crop is half a pixel off center. */
    double offset_x = (size.width - crop.width) / 2.0 - crop.x, offset_y = (size.height - crop.height) / 2.0 - crop.y;
    HwCamera cropped = *camera;
    cropped.scale = camera->orthographic ? camera->scale / zoom : camera->scale * zoom;
    cropped.center[0] = camera->center[0] * zoom + offset_x / crop.width;
    cropped.center[1] = camera->center[1] * zoom + offset_y / (crop.width * size.pixel_aspect_ratio);
    return cropped;
}
