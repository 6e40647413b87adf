/* Maps the passes to a G-buffer with square pixels and the aspect ratio of the output. */
#pragma once

#include "camera/camera.h"

typedef struct {
    int width, height;
    double pixel_aspect_ratio; /* pixel width / pixel height */
} HwPassSize;

/* In pixels of the passes. */
typedef struct {
    int x, y, width, height;
} HwCrop;

/* Returns the width of the passes in square pixels. Their height is the same in either. */
int hw_get_display_width(HwPassSize size);

/* Returns the largest centered rectangle that is displayed with the aspect ratio of the output, rounded to whole
 * pixels of the passes. */
HwCrop hw_compute_center_crop(HwPassSize size, int output_width, int output_height);

/* Sets `width` and `height` to the output size or, if it is smaller, to the display size of the center crop. */
void hw_compute_gbuffer_size(HwPassSize size, int output_width, int output_height, int *width, int *height);

/* Returns `camera` with its lens expressed in the image coordinates of `crop`. */
HwCamera hw_crop_camera(const HwCamera *camera, HwPassSize size, HwCrop crop);
