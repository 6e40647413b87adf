/* Encodes images into a video file. */
#pragma once

#include "core/warnings.h"
#include "output/muxer.h"

typedef struct {
    const HwFormat *format;
    int width, height; /* of the images */
    AVRational playback_rate;
    int thread_count;
    HwWarnings *warnings;
} HwVideoEncoderSpec;

typedef struct HwVideoEncoder HwVideoEncoder;

/* Opens the codec, which validates the encoder options. Creates no file. */
[[nodiscard]] HwVideoEncoder *hw_create_video_encoder(const HwVideoEncoderSpec *spec, GError **error);

/* Opens the output; see hw_open_muxer. */
[[nodiscard]] bool hw_start_video_encoder(HwVideoEncoder *encoder, const HwMuxerSpec *output, GError **error);

/* Appends `image`, which is RGBA or in the format's `image_format`, as `repeat_count` frames. */
[[nodiscard]] bool hw_encode_video_frame(HwVideoEncoder *encoder, const HwImage *image, int repeat_count,
                                         GError **error);

/* Flushes the codec and commits the file; see hw_commit_muxer. */
[[nodiscard]] bool hw_commit_video_encoder(HwVideoEncoder *encoder, const HwFingerprint *fingerprint, GError **error);

void hw_free_video_encoder(HwVideoEncoder *encoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwVideoEncoder, hw_free_video_encoder)
