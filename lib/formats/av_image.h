/* Converts frames that FFmpeg decoded to HwImageFile. Errors give the cause only. */
#pragma once

#include "formats/image_file.h"
#include "formats/libav.h"

/* Sets the layout, pixels, color space and pixel aspect ratio of `image`. Set `image->orientation` first. */
[[nodiscard]] bool hw_set_image_from_av_frame(HwImageFile *image, const AVFrame *frame, enum AVCodecID codec_id,
                                              GError **error);

/* Fills in `image` from the first frame of `image->file`: a JPEG, WebP or BMP file, or a video. */
[[nodiscard]] bool hw_read_av_image(HwImageFile *image, GError **error);
