#include "output/audio.h"

#include <libavutil/audio_fifo.h>
#include <libavutil/avstring.h>
#include <libswresample/swresample.h>

constexpr int SAMPLE_RATE = 48000;
constexpr int BIT_RATE_PER_CHANNEL = 96000;
constexpr int SURROUND_CHANNEL_COUNT = 6;
constexpr int DEFAULT_FRAME_SIZE = 1024; /* in samples, for PCM encoders, which accept any size */
/* A smaller gap between timestamps is taken for rounding, and is not filled with silence. */
constexpr int MIN_GAP_SAMPLES = SAMPLE_RATE / 10;

struct HwAudio {
    char *path;
    HwAvInput *input;
    const AVStream *stream;
    int64_t origin_pts; /* the stream's timestamp at the first video frame */
    AVCodecContext *decoder, *encoder;
    bool decoder_finished;
    SwrContext *resampler;
    AVAudioFifo *fifo;

    /* The rest counts samples at SAMPLE_RATE. */
    AVFrame *pending_frame;   /* resampled, and waiting for the silence before it; may be null */
    int64_t pending_position; /* of its first sample; negative if it starts before the video */
    int64_t encoded_count, max_count;
};

/* Returns the timestamp of the audio stream that corresponds to the start of the file's timeline. */
static int64_t find_origin_pts(HwAvInput *input, const AVStream *stream) {
    int video_index = av_find_best_stream(input, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    const AVStream *video = video_index >= 0 ? input->streams[video_index] : nullptr;
    if (video && !(video->disposition & AV_DISPOSITION_ATTACHED_PIC) && video->start_time != AV_NOPTS_VALUE)
        return av_rescale_q(video->start_time, video->time_base, stream->time_base);
    /* These containers have a timeline that starts at 0. In others, the start time is arbitrary (MPEG-TS), or is the
     * encoder's delay (MP3). */
    bool has_timeline = av_match_name("mov", input->iformat->name) || av_match_name("matroska", input->iformat->name);
    return has_timeline || stream->start_time == AV_NOPTS_VALUE ? 0 : stream->start_time;
}

static int open_decoder(HwAudio *audio, double start) {
    const AVCodec *codec = nullptr;
    int stream_index = av_find_best_stream(audio->input, AVMEDIA_TYPE_AUDIO, -1, -1, &codec, 0);
    if (stream_index < 0)
        return stream_index;
    audio->stream = audio->input->streams[stream_index];
    audio->origin_pts =
        av_sat_add64(find_origin_pts(audio->input, audio->stream), llround(start / av_q2d(audio->stream->time_base)));
    audio->decoder = avcodec_alloc_context3(codec);
    if (!audio->decoder)
        return AVERROR(ENOMEM);
    audio->decoder->pkt_timebase = audio->stream->time_base;
    int status = avcodec_parameters_to_context(audio->decoder, audio->stream->codecpar);
    return status < 0 ? status : avcodec_open2(audio->decoder, nullptr, nullptr);
}

static int open_encoder(HwAudio *audio, const char *encoder_name) {
    const AVCodec *codec = avcodec_find_encoder_by_name(encoder_name);
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *encoder = audio->encoder = avcodec_alloc_context3(codec);
    if (!encoder || !audio->decoder)
        return AVERROR(ENOMEM);
    int channel_count = audio->decoder->ch_layout.nb_channels;
    if (channel_count != 1 && channel_count != SURROUND_CHANNEL_COUNT)
        channel_count = 2;
    av_channel_layout_default(&encoder->ch_layout, channel_count);
    encoder->sample_fmt = codec->id == AV_CODEC_ID_AAC    ? AV_SAMPLE_FMT_FLTP
                          : codec->id == AV_CODEC_ID_OPUS ? AV_SAMPLE_FMT_FLT
                                                          : AV_SAMPLE_FMT_S32;
    encoder->sample_rate = SAMPLE_RATE;
    encoder->time_base = (AVRational){1, SAMPLE_RATE};
    encoder->bit_rate = (int64_t)BIT_RATE_PER_CHANNEL * channel_count;
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    audio->resampler = swr_alloc();
    audio->fifo = av_audio_fifo_alloc(encoder->sample_fmt, channel_count, SAMPLE_RATE);
    return audio->resampler && audio->fifo ? avcodec_open2(encoder, nullptr, nullptr) : AVERROR(ENOMEM);
}

HwAudio *hw_open_audio(const char *path, const HwContainer *container, double start, double duration, GError **error) {
    if (!container->audio_encoder_name) {
        hw_fail(error, HW_ERROR_USAGE, "the .%s format does not support audio; remove --audio, or use .mp4",
                container->extension);
        return nullptr;
    }
    g_autoptr(HwAudio) audio = g_new(HwAudio, 1);
    *audio = (HwAudio){g_strdup(path), hw_probe_av_input(path, error), .max_count = llround(duration * SAMPLE_RATE)};
    if (!audio->input ||
        !hw_check_av_status(open_decoder(audio, start), HW_ERROR_INPUT, "open an audio stream in", path, error) ||
        !hw_check_av_status(open_encoder(audio, container->audio_encoder_name), HW_ERROR_OUTPUT, "encode the audio of",
                            path, error))
        return nullptr;
    return g_steal_pointer(&audio);
}

const AVCodecContext *hw_get_audio_encoder(const HwAudio *audio) {
    return audio->encoder;
}

/* Allocates no samples if `sample_count` is 0. Returns null if out of memory. */
static AVFrame *create_frame(const AVCodecContext *encoder, int sample_count) {
    g_autoptr(AVFrame) frame = av_frame_alloc();
    if (!frame)
        return nullptr;
    frame->format = encoder->sample_fmt;
    frame->sample_rate = encoder->sample_rate;
    frame->nb_samples = sample_count;
    if (av_channel_layout_copy(&frame->ch_layout, &encoder->ch_layout) < 0 ||
        (sample_count > 0 && av_frame_get_buffer(frame, 0) < 0))
        return nullptr;
    return g_steal_pointer(&frame);
}

/* Returns the position on the output timeline of the next sample that enters the FIFO. */
static int64_t get_write_position(const HwAudio *audio) {
    return audio->encoded_count + av_audio_fifo_size(audio->fifo);
}

/* Frames are contiguous, except at the start of the track and after a gap in the timestamps. */
static int64_t find_frame_position(const HwAudio *audio, const AVFrame *decoded) {
    int64_t write_position = get_write_position(audio);
    if (!decoded || decoded->best_effort_timestamp == AV_NOPTS_VALUE)
        return write_position;
    int64_t position = av_rescale_q(av_sat_sub64(decoded->best_effort_timestamp, audio->origin_pts),
                                    audio->stream->time_base, audio->encoder->time_base);
    return write_position == 0 || position >= write_position + MIN_GAP_SAMPLES ? position : write_position;
}

/* A null `decoded` frame flushes the resampler. */
static int resample_frame(HwAudio *audio, AVFrame *decoded) {
    if (!decoded && !swr_is_initialized(audio->resampler))
        return 0;
    if (decoded && decoded->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&decoded->ch_layout, decoded->ch_layout.nb_channels);
    audio->pending_position = find_frame_position(audio, decoded);
    audio->pending_frame = create_frame(audio->encoder, 0);
    return audio->pending_frame ? swr_convert_frame(audio->resampler, audio->pending_frame, decoded) : AVERROR(ENOMEM);
}

/* Decodes a frame, or else sends the next packet to the decoder. */
static int advance_decoder(HwAudio *audio) {
    g_autoptr(AVFrame) frame = av_frame_alloc();
    g_autoptr(AVPacket) packet = av_packet_alloc();
    int status = frame && packet ? avcodec_receive_frame(audio->decoder, frame) : AVERROR(ENOMEM);
    audio->decoder_finished = status == AVERROR_EOF;
    if (status >= 0 || audio->decoder_finished)
        return resample_frame(audio, audio->decoder_finished ? nullptr : frame);
    if (status != AVERROR(EAGAIN))
        return status;
    status = av_read_frame(audio->input, packet);
    if (status == AVERROR_EOF)
        return avcodec_send_packet(audio->decoder, nullptr);
    if (status < 0 || packet->stream_index != audio->stream->index)
        return status;
    return avcodec_send_packet(audio->decoder, packet);
}

static int queue_silence(HwAudio *audio, int sample_count) {
    g_autoptr(AVFrame) frame = create_frame(audio->encoder, sample_count);
    if (!frame)
        return AVERROR(ENOMEM);
    av_samples_set_silence(frame->extended_data, 0, sample_count, frame->ch_layout.nb_channels, frame->format);
    return av_audio_fifo_write(audio->fifo, (void **)frame->extended_data, sample_count);
}

/* Queues one block of the silence before the pending frame, or else the frame itself. */
static int queue_pending_samples(HwAudio *audio) {
    int64_t write_position = get_write_position(audio);
    if (audio->pending_position > write_position)
        return queue_silence(audio, (int)MIN(audio->pending_position - write_position, DEFAULT_FRAME_SIZE));
    g_autoptr(AVFrame) frame = g_steal_pointer(&audio->pending_frame);
    int status = av_audio_fifo_write(audio->fifo, (void **)frame->extended_data, frame->nb_samples);
    if (status < 0 || audio->pending_position >= 0)
        return status;
    return av_audio_fifo_drain(audio->fifo, (int)-MAX(audio->pending_position, -frame->nb_samples));
}

static int send_next_frame(HwAudio *audio) {
    int frame_size = audio->encoder->frame_size ? audio->encoder->frame_size : DEFAULT_FRAME_SIZE;
    int sample_count = (int)MIN(frame_size, audio->max_count - audio->encoded_count);
    while (av_audio_fifo_size(audio->fifo) < sample_count && (audio->pending_frame || !audio->decoder_finished)) {
        int status = audio->pending_frame ? queue_pending_samples(audio) : advance_decoder(audio);
        if (status < 0)
            return status;
    }
    sample_count = MIN(sample_count, av_audio_fifo_size(audio->fifo));
    if (sample_count == 0)
        return avcodec_send_frame(audio->encoder, nullptr);
    g_autoptr(AVFrame) frame = create_frame(audio->encoder, sample_count);
    if (!frame)
        return AVERROR(ENOMEM);
    frame->pts = audio->encoded_count;
    audio->encoded_count += sample_count;
    int status = av_audio_fifo_read(audio->fifo, (void **)frame->extended_data, sample_count);
    return status < 0 ? status : avcodec_send_frame(audio->encoder, frame);
}

bool hw_read_audio_packet(HwAudio *audio, AVPacket *packet, GError **error) {
    int status;
    while ((status = avcodec_receive_packet(audio->encoder, packet)) == AVERROR(EAGAIN))
        if ((status = send_next_frame(audio)) < 0)
            break;
    return status == AVERROR_EOF || hw_check_av_status(status, HW_ERROR_INPUT, "read the audio of", audio->path, error);
}

void hw_free_audio(HwAudio *audio) {
    av_frame_free(&audio->pending_frame);
    av_audio_fifo_free(audio->fifo);
    swr_free(&audio->resampler);
    avcodec_free_context(&audio->encoder);
    avcodec_free_context(&audio->decoder);
    avformat_close_input(&audio->input);
    g_free(audio->path);
    g_free(audio);
}
