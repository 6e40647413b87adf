/* Demuxes and decodes the video stream of an HwInputFile with FFmpeg. */
#pragma once

#include "formats/input_file.h"
#include "formats/libav.h"

/* Not thread-safe. Functions that return an int return 0 or an AVERROR, for hw_fail_av_decoding. */
typedef struct {
    HwInputFile *file;
    int64_t file_position;
    AVIOContext *io;
    AVFormatContext *demuxer;
    AVStream *stream;
    AVCodecContext *codec;
    bool awaits_keyframe; /* packets are skipped until the next keyframe */
} HwAvDecoder;

/* Returns whether the content of `file` is in one of the supported video containers. */
bool hw_is_video_container(HwInputFile *file);

/* `file` must outlive the decoder. `probe_streams` runs avformat_find_stream_info, which a still image does not need.
 * Errors give the cause only. */
[[nodiscard]] HwAvDecoder *hw_open_av_decoder(HwInputFile *file, bool probe_streams, GError **error);

/* Reads the video stream's next packet without decoding it. */
int hw_read_av_packet(HwAvDecoder *decoder, AVPacket *packet);

/* Decodes the next frame in presentation order, and sets its sample aspect ratio as a player would. */
int hw_decode_av_frame(HwAvDecoder *decoder, AVFrame *frame);

/* Seeks to a keyframe at or before `timestamp`, in the stream's time base. Some demuxers land after it. */
int hw_seek_av_decoder(HwAvDecoder *decoder, int64_t timestamp);

/* Returns the container's display matrix for the stream, or null. */
const int32_t *hw_get_av_display_matrix(const HwAvDecoder *decoder);

/* Sets `error` to the cause of `status` and returns false. */
bool hw_fail_av_decoding(const HwInputFile *file, int status, GError **error);

void hw_free_av_decoder(HwAvDecoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwAvDecoder, hw_free_av_decoder)
