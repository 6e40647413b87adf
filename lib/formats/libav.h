/* g_autoptr and GError support for FFmpeg's libraries, and the helpers that several encoders share. */
#pragma once

#include "core/image.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>

/* 1.0 in 16.16 fixed point: the neutral contrast and saturation of sws_setColorspaceDetails. */
constexpr int HW_SWS_UNITY = 1 << 16;

static inline void hw_free_av_frame(AVFrame *frame) {
    av_frame_free(&frame);
}
static inline void hw_free_av_packet(AVPacket *packet) {
    av_packet_free(&packet);
}
static inline void hw_free_av_codec_context(AVCodecContext *context) {
    avcodec_free_context(&context);
}
static inline void hw_free_av_parameters(AVCodecParameters *parameters) {
    avcodec_parameters_free(&parameters);
}
static inline void hw_free_av_dictionary(AVDictionary *dictionary) {
    av_dict_free(&dictionary);
}
static inline void hw_close_av_input(AVFormatContext *input) {
    avformat_close_input(&input);
}

typedef AVFormatContext HwAvInput;
typedef struct SwsContext HwAvScaler;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVFrame, hw_free_av_frame)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVPacket, hw_free_av_packet)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVCodecContext, hw_free_av_codec_context)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVCodecParameters, hw_free_av_parameters)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVDictionary, hw_free_av_dictionary)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwAvInput, hw_close_av_input)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwAvScaler, sws_freeContext)

/* Returns true unless `status` is an AVERROR. AVERROR(ENOMEM) is reported by hw_fail_out_of_memory, and any other
 * error with `code`, as "cannot ACTION PATH: CAUSE". */
[[nodiscard]] bool hw_check_av_status(int status, HwError code, const char *action, const char *path, GError **error);

/* Opens a demuxer. `path` is always a local file, never a URL. */
[[nodiscard]] HwAvInput *hw_open_av_input(const char *path, GError **error);
/* The same, followed by avformat_find_stream_info. */
[[nodiscard]] HwAvInput *hw_probe_av_input(const char *path, GError **error);

/* Reads the next packet of stream 0. Returns false at the end of the file and at a truncated packet. */
bool hw_read_video_packet(HwAvInput *video, AVPacket *packet);

/* Converts `image` to a new frame with the encoder's size, pixel format and color tags. That size may include the
 * image's padding row and column. `*scaler` starts as null, and is reused by later calls for the same encoder. A PAL8
 * frame is only allocated. Returns null if memory runs out. */
AVFrame *hw_convert_to_av_frame(const HwImage *image, const AVCodecContext *encoder, HwAvScaler **scaler);
