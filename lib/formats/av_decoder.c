#include "formats/av_decoder.h"

#include "core/limits.h"

#include <errno.h>
#include <libavutil/avstring.h>

/* Playlist demuxers, which would open other files, are left out. */
#define VIDEO_DEMUXERS "mov,matroska,avi,mxf,nut,mpegts,mpeg,yuv4mpegpipe,ogg,gif,flv,asf,ivf,dv"
#define IMAGE_DEMUXERS "image2,jpeg_pipe,bmp_pipe,webp_pipe"

constexpr int IO_BUFFER_SIZE = 1 << 15;
/* FFmpeg counts its row padding against the limit. */
constexpr int64_t MAX_PADDED_PIXELS = HW_MAX_PIXELS + 64LL * HW_MAX_SIDE;

static int read_bytes(void *data, uint8_t *bytes, int size) {
    HwAvDecoder *decoder = data;
    int64_t count = hw_read_input_file(decoder->file, bytes, size, decoder->file_position);
    if (count <= 0)
        return count == 0 ? AVERROR_EOF : AVERROR(EIO);
    decoder->file_position += count;
    return (int)count;
}

/* avio_seek resolves relative offsets before it calls this. */
static int64_t seek_to_offset(void *data, int64_t offset, int whence) {
    HwAvDecoder *decoder = data;
    if (whence == AVSEEK_SIZE)
        return hw_get_input_file_size(decoder->file);
    return whence == SEEK_SET && offset >= 0 ? decoder->file_position = offset : AVERROR(EINVAL);
}

/* `io` is null if memory runs out. */
static HwAvDecoder *create_decoder(HwInputFile *file) {
    av_log_set_level(MIN(av_log_get_level(), AV_LOG_FATAL));
    HwAvDecoder *decoder = g_new0(HwAvDecoder, 1);
    decoder->file = file;
    uint8_t *buffer = av_malloc(IO_BUFFER_SIZE);
    if (buffer)
        decoder->io = avio_alloc_context(buffer, IO_BUFFER_SIZE, false, decoder, read_bytes, nullptr, seek_to_offset);
    if (!decoder->io)
        av_free(buffer);
    return decoder;
}

bool hw_is_video_container(HwInputFile *file) {
    g_autoptr(HwAvDecoder) decoder = create_decoder(file);
    const AVInputFormat *format = nullptr;
    return decoder->io && av_probe_input_buffer(decoder->io, &format, "", nullptr, 0, 0) >= 0 &&
           av_match_list(format->name, VIDEO_DEMUXERS, ',') > 0;
}

/* Many decoders report a failed allocation as invalid data, but malloc has set errno. Clear it before the call. */
static int detect_out_of_memory(int status) {
    return status < 0 && status != AVERROR_EOF && errno == ENOMEM ? AVERROR(ENOMEM) : status;
}

static int open_demuxer(HwAvDecoder *decoder) {
    if (!decoder->io || !(decoder->demuxer = avformat_alloc_context()))
        return AVERROR(ENOMEM);
    decoder->demuxer->pb = decoder->io;
    g_autoptr(AVDictionary) options = nullptr;
    if (av_dict_set(&options, "format_whitelist", VIDEO_DEMUXERS "," IMAGE_DEMUXERS, 0) < 0 ||
        av_dict_set(&options, "protocol_whitelist", "none", 0) < 0 ||
        av_dict_set(&options, "pattern_type", "none", 0) < 0)
        return AVERROR(ENOMEM);
    /* The path only supplies the extension, for formats without a signature. */
    return avformat_open_input(&decoder->demuxer, hw_get_input_file_path(decoder->file), nullptr, &options);
}

/* Probing decodes frames, so the sizes that the container declares are checked first. */
static bool check_declared_sizes(const AVFormatContext *demuxer, GError **error) {
    for (unsigned i = 0; i < demuxer->nb_streams; i++) {
        const AVCodecParameters *parameters = demuxer->streams[i]->codecpar;
        if (parameters->width > 0 && !hw_check_size(parameters->width, parameters->height, HW_ERROR_INPUT, error))
            return false;
    }
    return true;
}

static int find_stream_info(AVFormatContext *demuxer) {
    unsigned stream_count = demuxer->nb_streams;
    g_autofree AVDictionary **options = g_new0(AVDictionary *, stream_count);
    for (unsigned i = 0; i < stream_count; i++)
        av_dict_set_int(&options[i], "max_pixels", MAX_PADDED_PIXELS, 0);
    int status = avformat_find_stream_info(demuxer, options);
    for (unsigned i = 0; i < stream_count; i++)
        av_dict_free(&options[i]);
    return status;
}

/* WebM stores the alpha of VP8 and VP9 as side data, which only the libvpx decoders read. */
static bool select_alpha_decoder(const AVStream *stream, const AVCodec **codec, GError **error) {
    const AVDictionaryEntry *alpha_mode = av_dict_get(stream->metadata, "alpha_mode", nullptr, 0);
    enum AVCodecID id = stream->codecpar->codec_id;
    if (!alpha_mode || g_str_equal(alpha_mode->value, "0") || (id != AV_CODEC_ID_VP8 && id != AV_CODEC_ID_VP9))
        return true;
    const char *name = id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9";
    *codec = avcodec_find_decoder_by_name(name);
    return *codec ||
           hw_fail(error, HW_ERROR_INPUT,
                   "the video has alpha, but this FFmpeg lacks the %s decoder; convert it to PNG files", name);
}

static int open_codec(HwAvDecoder *decoder, const AVCodec *codec) {
    decoder->codec = avcodec_alloc_context3(codec);
    int status =
        decoder->codec ? avcodec_parameters_to_context(decoder->codec, decoder->stream->codecpar) : AVERROR(ENOMEM);
    if (status < 0)
        return status;
    decoder->codec->max_pixels = MAX_PADDED_PIXELS;
    /* Strict decoding would refuse TIFF frames with unknown tags, and H.264 that was cut at an open GOP. H.264 reports
     * damage in decode_error_flags. */
    if (codec->id != AV_CODEC_ID_TIFF && codec->id != AV_CODEC_ID_H264)
        decoder->codec->err_recognition |= AV_EF_EXPLODE;
    decoder->codec->flags |= AV_CODEC_FLAG_BITEXACT;
    return avcodec_open2(decoder->codec, codec, nullptr);
}

static bool check_status(const HwAvDecoder *decoder, int status, GError **error) {
    if (status < 0)
        hw_fail_av_decoding(decoder->file, detect_out_of_memory(status), error);
    return status >= 0;
}

HwAvDecoder *hw_open_av_decoder(HwInputFile *file, bool probe_streams, GError **error) {
    g_autoptr(HwAvDecoder) decoder = create_decoder(file);
    errno = 0;
    if (!check_status(decoder, open_demuxer(decoder), error) || !check_declared_sizes(decoder->demuxer, error) ||
        (probe_streams && !check_status(decoder, find_stream_info(decoder->demuxer), error)))
        return nullptr;
    const AVCodec *codec;
    int stream_index = av_find_best_stream(decoder->demuxer, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    if (!check_status(decoder, stream_index, error))
        return nullptr;
    decoder->stream = decoder->demuxer->streams[stream_index];
    /* A recorded broadcast stream can start in the middle of a group of pictures. */
    decoder->awaits_keyframe = decoder->demuxer->iformat->flags & AVFMT_TS_DISCONT;
    if (!select_alpha_decoder(decoder->stream, &codec, error) ||
        !check_status(decoder, open_codec(decoder, codec), error))
        return nullptr;
    return g_steal_pointer(&decoder);
}

int hw_read_av_packet(HwAvDecoder *decoder, AVPacket *packet) {
    errno = 0;
    int status;
    do {
        av_packet_unref(packet);
        status = av_read_frame(decoder->demuxer, packet);
    } while (status >= 0 && (packet->stream_index != decoder->stream->index ||
                             (decoder->awaits_keyframe && !(packet->flags & AV_PKT_FLAG_KEY))));
    decoder->awaits_keyframe = false;
    /* Demuxers treat a failed read like the end of the file. */
    return hw_check_input_file(decoder->file, nullptr) ? detect_out_of_memory(status) : AVERROR(EIO);
}

/* An empty packet means "repeat the previous frame" in Theora, but would flush the decoder. */
static int send_next_packet(HwAvDecoder *decoder, AVPacket *packet) {
    int status;
    do
        status = hw_read_av_packet(decoder, packet);
    while (status >= 0 && packet->size == 0);
    if (status < 0 && status != AVERROR_EOF)
        return status;
    return avcodec_send_packet(decoder->codec, status >= 0 ? packet : nullptr);
}

int hw_decode_av_frame(HwAvDecoder *decoder, AVFrame *frame) {
    g_autoptr(AVPacket) packet = av_packet_alloc();
    if (!packet || !frame)
        return AVERROR(ENOMEM);
    errno = 0;
    int status;
    while ((status = avcodec_receive_frame(decoder->codec, frame)) == AVERROR(EAGAIN))
        if ((status = send_next_packet(decoder, packet)) < 0)
            break;
    if (status >= 0 && (frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT))
        status = AVERROR_INVALIDDATA;
    if (status >= 0)
        frame->sample_aspect_ratio = av_guess_sample_aspect_ratio(decoder->demuxer, decoder->stream, frame);
    return detect_out_of_memory(status);
}

int hw_seek_av_decoder(HwAvDecoder *decoder, int64_t timestamp) {
    avcodec_flush_buffers(decoder->codec);
    decoder->awaits_keyframe = true;
    return av_seek_frame(decoder->demuxer, decoder->stream->index, timestamp, AVSEEK_FLAG_BACKWARD);
}

const int32_t *hw_get_av_display_matrix(const HwAvDecoder *decoder) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    const AVCodecParameters *parameters = decoder->stream->codecpar;
    const AVPacketSideData *side_data =
        av_packet_side_data_get(parameters->coded_side_data, parameters->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return side_data ? (const int32_t *)side_data->data : nullptr;
#else
    return (const int32_t *)av_stream_get_side_data(decoder->stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
}

bool hw_fail_av_decoding(const HwInputFile *file, int status, GError **error) {
    if (!hw_check_input_file(file, error))
        return false;
    switch (status) {
    case AVERROR(ENOMEM):
        return hw_fail_out_of_memory(error, "decoding the file");
    case AVERROR_EOF:
        return hw_fail(error, HW_ERROR_INPUT, "the file is truncated; copy or render it again");
    case AVERROR_STREAM_NOT_FOUND:
        return hw_fail(error, HW_ERROR_INPUT, "the file has no video stream; check the path");
    default:
        return hw_fail(error, HW_ERROR_INPUT,
                       "the file is damaged, or not in a supported image or video format (%s); save it as EXR or PNG",
                       av_err2str(status));
    }
}

void hw_free_av_decoder(HwAvDecoder *decoder) {
    if (!decoder)
        return;
    avcodec_free_context(&decoder->codec);
    avformat_close_input(&decoder->demuxer);
    if (decoder->io)
        av_freep(&decoder->io->buffer);
    avio_context_free(&decoder->io);
    g_free(decoder);
}
