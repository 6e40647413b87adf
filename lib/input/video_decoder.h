/* Random access to the frames of a video. A variable frame rate is resampled to a constant one of the same duration. */
#pragma once

#include "formats/image_file.h"

/* Thread-safe. Errors name the file. */
typedef struct HwVideoDecoder HwVideoDecoder;

[[nodiscard]] HwVideoDecoder *hw_open_video(const char *path, GError **error);

int hw_get_video_frame_count(const HwVideoDecoder *video);

/* Sets the numerator and the denominator, or zeros if the rate is unknown. */
void hw_get_video_frame_rate(const HwVideoDecoder *video, int fps[2]);

/* `frame_index` counts from 0. Any order works; roughly increasing order is fast. */
[[nodiscard]] HwImageFile *hw_decode_video_frame(HwVideoDecoder *video, int frame_index, GError **error);

/* Returns the same as hw_digest_image_file of that frame, without decoding it. */
[[nodiscard]] bool hw_digest_video_frame(const HwVideoDecoder *video, int frame_index, uint64_t *digest,
                                         GError **error);

/* Returns the container's comment, or null if there is none or the file is unreadable. Free it with g_free. */
char *hw_read_video_comment(const char *path);

void hw_free_video(HwVideoDecoder *video);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwVideoDecoder, hw_free_video)
