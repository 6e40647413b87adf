#include "output/muxer.h"

#include "output/atomic_file.h"
#include "output/audio.h"
#include "output/matroska_tag.h"
#include "output/stream.h"

#include <unistd.h>

enum { VIDEO_STREAM_INDEX, AUDIO_STREAM_INDEX };

constexpr int MIN_MOVIE_TIMESCALE = 1000;
constexpr int MAX_ERRNO = 255; /* FFmpeg's own error codes are larger */
constexpr uint8_t GIF_EXTENSION_INTRODUCER = 0x21;
constexpr uint8_t GIF_COMMENT_LABEL = 0xfe;
constexpr uint8_t GIF_TRAILER = 0x3b;
constexpr int RIFF_HEADER_SIZE = 8; /* a tag, and the size of what follows it */

struct HwMuxer {
    char *path;
    HwAtomicFile *file; /* null for a stream */
    int stream_fd;      /* -1 for a file */
    AVFormatContext *context;
    AVRational frame_duration;
    char *header_comment;   /* null if the output has no fingerprint */
    HwAudio *audio;         /* null after its last packet */
    int64_t last_audio_pts; /* in the audio encoder's time base */
};

static bool check_status(const HwMuxer *muxer, int status, GError **error) {
    if (status < 0 && status != AVERROR(EINVAL) && AVUNERROR(status) <= MAX_ERRNO)
        return hw_fail_output(muxer->path, AVUNERROR(status), error);
    return hw_check_av_status(status, HW_ERROR_OUTPUT, "write", muxer->path, error);
}

static int add_video_stream(HwMuxer *muxer, const AVCodecParameters *parameters) {
    AVStream *stream = avformat_new_stream(muxer->context, nullptr);
    if (!stream)
        return AVERROR(ENOMEM);
    stream->time_base = muxer->frame_duration;
    stream->avg_frame_rate = av_inv_q(muxer->frame_duration);
    stream->sample_aspect_ratio = parameters->sample_aspect_ratio;
    int status = avcodec_parameters_copy(stream->codecpar, parameters);
    /* Apple's players require the hvc1 tag for H.265. The tag holds the profile of ProRes, and the pixel format of raw
     * video. */
    if (parameters->codec_id != AV_CODEC_ID_PRORES && parameters->codec_id != AV_CODEC_ID_RAWVIDEO)
        stream->codecpar->codec_tag = parameters->codec_id == AV_CODEC_ID_HEVC ? MKTAG('h', 'v', 'c', '1') : 0;
    return status;
}

static int add_audio_stream(HwMuxer *muxer) {
    AVStream *stream = avformat_new_stream(muxer->context, nullptr);
    if (!stream)
        return AVERROR(ENOMEM);
    const AVCodecContext *encoder = hw_get_audio_encoder(muxer->audio);
    stream->time_base = encoder->time_base;
    return avcodec_parameters_from_context(stream->codecpar, encoder);
}

static int write_header(HwMuxer *muxer, const HwContainer *container, const AVCodecParameters *video) {
    g_autofree char *url = muxer->file ? g_strconcat("file:", muxer->file->temporary_path, nullptr)
                                       : g_strdup_printf("pipe:%d", muxer->stream_fd);
    int status = avformat_alloc_output_context2(&muxer->context, nullptr, container->muxer_name, url);
    if (status >= 0)
        status = add_video_stream(muxer, video);
    if (status >= 0 && muxer->audio)
        status = add_audio_stream(muxer);
    if (status >= 0)
        status = avio_open(&muxer->context->pb, url, AVIO_FLAG_WRITE);
    if (status >= 0)
        status = av_dict_set(&muxer->context->metadata, "comment", muxer->header_comment, 0);
    if (status < 0)
        return status;
    muxer->context->flags |= AVFMT_FLAG_BITEXACT;
    g_autoptr(AVDictionary) options = nullptr;
    av_dict_parse_string(&options, container->muxer_options, "=", " ", 0);
    /* A multiple of the frame rate's numerator; with the default, an MP4's duration is rounded to milliseconds. */
    int64_t numerator = muxer->frame_duration.den;
    av_dict_set_int(&options, "movie_timescale", numerator * (1 + MIN_MOVIE_TIMESCALE / numerator), 0);
    return avformat_write_header(muxer->context, &options);
}

static bool open_output(HwMuxer *muxer, const HwMuxerSpec *spec, GError **error) {
    if (hw_is_stream_path(spec->path)) {
        muxer->stream_fd = hw_open_stream(spec->path, error);
        return muxer->stream_fd >= 0;
    }
    /* The digests are known only after the last frame, when the checksummed header of a NUT file is final. */
    if (!g_str_equal(spec->container->muxer_name, "nut"))
        muxer->header_comment = hw_format_fingerprint(spec->fingerprint);
    muxer->file = hw_open_atomic_file(spec->path, error);
    return muxer->file != nullptr;
}

HwMuxer *hw_open_muxer(const HwMuxerSpec *spec, const AVCodecParameters *video, GError **error) {
    if (!hw_check_container_codec(spec->container, video->codec_id, error))
        return nullptr;
    g_autoptr(HwMuxer) muxer = g_new(HwMuxer, 1);
    *muxer = (HwMuxer){.path = g_strdup(spec->path),
                       .stream_fd = -1,
                       .frame_duration = av_inv_q(hw_get_playback_rate(spec->fingerprint))};
    if (spec->audio_path) {
        double duration = spec->fingerprint->frame_count * av_q2d(muxer->frame_duration);
        muxer->audio = hw_open_audio(spec->audio_path, spec->container, spec->audio_start_seconds, duration, error);
        if (!muxer->audio)
            return nullptr;
    }
    if (!open_output(muxer, spec, error) || !check_status(muxer, write_header(muxer, spec->container, video), error))
        return nullptr;
    return g_steal_pointer(&muxer);
}

static bool write_packet(HwMuxer *muxer, int stream_index, AVPacket *packet, AVRational time_base, GError **error) {
    packet->stream_index = stream_index;
    av_packet_rescale_ts(packet, time_base, muxer->context->streams[stream_index]->time_base);
    return check_status(muxer, av_interleaved_write_frame(muxer->context, packet), error);
}

static bool write_audio_until(HwMuxer *muxer, int64_t frame_index, GError **error) {
    while (muxer->audio) {
        AVRational time_base = hw_get_audio_encoder(muxer->audio)->time_base;
        if (av_compare_ts(muxer->last_audio_pts, time_base, frame_index, muxer->frame_duration) > 0)
            break;
        g_autoptr(AVPacket) packet = av_packet_alloc();
        if (!packet)
            return check_status(muxer, AVERROR(ENOMEM), error);
        if (!hw_read_audio_packet(muxer->audio, packet, error))
            return false;
        muxer->last_audio_pts = packet->pts;
        if (packet->size == 0 && packet->side_data_elems == 0)
            g_clear_pointer(&muxer->audio, hw_free_audio);
        else if (!write_packet(muxer, AUDIO_STREAM_INDEX, packet, time_base, error))
            return false;
    }
    return true;
}

bool hw_write_video_packet(HwMuxer *muxer, AVPacket *packet, GError **error) {
    packet->duration = 1;
    return write_audio_until(muxer, packet->dts, error) &&
           write_packet(muxer, VIDEO_STREAM_INDEX, packet, muxer->frame_duration, error);
}

/* FFmpeg's GIF muxer ignores metadata, so a comment extension is inserted before the trailer byte. */
static void append_gif_comment(AVIOContext *io, const char *comment) {
    avio_seek(io, -1, SEEK_CUR);
    avio_w8(io, GIF_EXTENSION_INTRODUCER);
    avio_w8(io, GIF_COMMENT_LABEL);
    for (int size; (size = (int)strnlen(comment, HW_GIF_SUB_BLOCK_SIZE)) > 0; comment += size) {
        avio_w8(io, size);
        avio_write(io, (const uint8_t *)comment, size);
    }
    avio_w8(io, 0);
    avio_w8(io, GIF_TRAILER);
}

/* Appends a chunk of a private type, which decoders skip, and updates the size of the RIFF file. */
static void append_webp_comment(AVIOContext *io, const char *comment) {
    int size = (int)strlen(comment);
    avio_wl32(io, MKTAG('h', 'w', 'f', 'p'));
    avio_wl32(io, size);
    avio_write(io, (const uint8_t *)comment, size);
    if (size % 2)
        avio_w8(io, 0);
    int64_t file_size = avio_tell(io);
    avio_seek(io, RIFF_HEADER_SIZE - sizeof(uint32_t), SEEK_SET);
    avio_wl32(io, file_size - RIFF_HEADER_SIZE);
}

static int write_trailer(AVFormatContext *context, const char *comment) {
    /* MP4 and MOV files get their metadata with the trailer. */
    int status = av_dict_set(&context->metadata, "comment", comment, 0);
    if (status >= 0)
        status = av_write_trailer(context);
    if (status < 0)
        return status;
    if (comment && g_str_equal(context->oformat->name, "gif"))
        append_gif_comment(context->pb, comment);
    if (comment && g_str_equal(context->oformat->name, "webp"))
        append_webp_comment(context->pb, comment);
    avio_flush(context->pb);
    return context->pb->error < 0 ? context->pb->error : avio_closep(&context->pb);
}

bool hw_commit_muxer(HwMuxer *muxer, const HwFingerprint *fingerprint, GError **error) {
    g_autofree char *comment = muxer->header_comment ? hw_format_fingerprint(fingerprint) : nullptr;
    const char *muxer_name = muxer->context->oformat->name;
    bool is_matroska = g_str_equal(muxer_name, "matroska") || g_str_equal(muxer_name, "webm");
    if (!write_audio_until(muxer, INT_MAX, error) ||
        !check_status(muxer, write_trailer(muxer->context, comment), error))
        return false;
    return !muxer->file ||
           ((!is_matroska || hw_replace_matroska_tag(muxer->file, muxer->header_comment, comment, error)) &&
            hw_commit_atomic_file(muxer->file, error));
}

void hw_free_muxer(HwMuxer *muxer) {
    if (muxer->context)
        avio_closep(&muxer->context->pb);
    avformat_free_context(muxer->context);
    g_clear_pointer(&muxer->audio, hw_free_audio);
    g_clear_pointer(&muxer->file, hw_free_atomic_file);
    if (muxer->stream_fd >= 0)
        close(muxer->stream_fd);
    g_free(muxer->path);
    g_free(muxer->header_comment);
    g_free(muxer);
}
