#include "output/video_encoder.h"

#include "output/palette.h"

#include <errno.h>
#include <libavutil/pixdesc.h>

constexpr int MAX_GIF_FRAME_RATE = 50;
constexpr int MAX_ENCODER_THREADS = 16;

struct HwVideoEncoder {
    AVCodecContext *context;
    HwAvScaler *scaler;
    HwPalette *palette; /* GIF only */
    HwMuxer *muxer;
    int64_t frame_count;
};

static void set_color_tags(AVCodecContext *context) {
    const AVPixFmtDescriptor *descriptor = av_pix_fmt_desc_get(context->pix_fmt);
    bool is_rgb = (descriptor->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
    context->colorspace = is_rgb ? AVCOL_SPC_RGB : AVCOL_SPC_BT709;
    context->color_range = is_rgb ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    context->color_primaries = AVCOL_PRI_BT709;
    context->color_trc = AVCOL_TRC_IEC61966_2_1;
    if (descriptor->log2_chroma_h)
        context->chroma_sample_location = AVCHROMA_LOC_CENTER;
}

/* FFmpeg's wrappers return the same status for an invalid option as for a failed allocation or thread creation inside
 * x264, x265 or libvpx. Only errno distinguishes them, so the caller clears it before the FFmpeg call. */
static bool is_out_of_memory(int status) {
    return status == AVERROR(ENOMEM) || status == AVERROR(EAGAIN) || errno == ENOMEM || errno == EAGAIN;
}

static bool open_codec(AVCodecContext *context, const HwFormat *format, GError **error) {
    g_autoptr(AVDictionary) options = nullptr;
    if (av_dict_copy(&options, format->encoder_options, 0) < 0)
        return hw_fail_out_of_memory(error, "opening the video encoder");
    if (av_dict_get(options, "x265-params", nullptr, 0)) {
        /* By default, x265 creates one thread per CPU of the machine. */
        g_autofree char *pools = g_strdup_printf(":pools=%d", context->thread_count);
        av_dict_set(&options, "x265-params", pools, AV_DICT_APPEND);
        context->thread_count = 0;
    }
    const char *name = format->encoder->name;
    errno = 0;
    int status = avcodec_open2(context, nullptr, &options);
    if (status < 0 && is_out_of_memory(status))
        return hw_fail_out_of_memory(error, "opening the video encoder");
    if (status < 0)
        return hw_fail(error, HW_ERROR_USAGE,
                       "cannot open the encoder %s at %dx%d: %s; check --encoder-option, or change --codec or --size",
                       name, context->width, context->height, av_err2str(status));
    const AVDictionaryEntry *unused = av_dict_get(options, "", nullptr, AV_DICT_IGNORE_SUFFIX);
    return !unused ||
           hw_fail(error, HW_ERROR_USAGE, "--encoder-option: %s has no option '%s'; see `ffmpeg -h encoder=%s`", name,
                   unused->key, name);
}

static void configure_codec(AVCodecContext *context, const HwVideoEncoderSpec *spec) {
    context->width = spec->width;
    context->height = spec->height;
    hw_align_size_to_format(spec->format, &context->width, &context->height);
    if (context->width != spec->width || context->height != spec->height)
        hw_warn(spec->warnings, "%s requires an even size, so %dx%d is padded to %dx%d", spec->format->codec_name,
                spec->width, spec->height, context->width, context->height);
    context->pix_fmt = spec->format->pixel_format;
    context->framerate = spec->playback_rate;
    context->time_base = av_inv_q(spec->playback_rate);
    context->sample_aspect_ratio = (AVRational){1, 1};
    context->field_order = AV_FIELD_PROGRESSIVE;
    context->thread_count = MIN(spec->thread_count, MAX_ENCODER_THREADS);
    context->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    set_color_tags(context);
}

HwVideoEncoder *hw_create_video_encoder(const HwVideoEncoderSpec *spec, GError **error) {
    bool is_gif = spec->format->pixel_format == AV_PIX_FMT_PAL8;
    if (is_gif && av_q2d(spec->playback_rate) > MAX_GIF_FRAME_RATE) {
        hw_fail(error, HW_ERROR_USAGE, "GIF players support at most %d fps; lower --fps, or use a step in --frames",
                MAX_GIF_FRAME_RATE);
        return nullptr;
    }
    int color_count = spec->format->color_count ? spec->format->color_count : HW_MAX_PALETTE_COLORS;
    g_autoptr(HwVideoEncoder) encoder = g_new(HwVideoEncoder, 1);
    *encoder = (HwVideoEncoder){avcodec_alloc_context3(spec->format->encoder),
                                .palette = is_gif ? hw_create_palette(color_count) : nullptr};
    if (!encoder->context) {
        hw_fail_out_of_memory(error, "opening the video encoder");
        return nullptr;
    }
    configure_codec(encoder->context, spec);
    return open_codec(encoder->context, spec->format, error) ? g_steal_pointer(&encoder) : nullptr;
}

bool hw_start_video_encoder(HwVideoEncoder *encoder, const HwMuxerSpec *output, GError **error) {
    g_autoptr(AVCodecParameters) parameters = avcodec_parameters_alloc();
    if (!parameters || avcodec_parameters_from_context(parameters, encoder->context) < 0)
        return hw_fail_out_of_memory(error, "encoding the video");
    encoder->muxer = hw_open_muxer(output, parameters, error);
    return encoder->muxer != nullptr;
}

static bool fail_encoding(const HwVideoEncoder *encoder, int status, GError **error) {
    /* An open x264 encoder fails only to allocate, possibly on one of its own threads, which has its own errno. */
    bool x264_failed = status == AVERROR_EXTERNAL && g_str_equal(encoder->context->codec->name, "libx264");
    if (x264_failed || is_out_of_memory(status))
        return hw_fail_out_of_memory(error, "encoding the video");
    return hw_fail(error, HW_ERROR_OUTPUT, "the encoder %s failed: %s; check --encoder-option, or change --codec",
                   encoder->context->codec->name, av_err2str(status));
}

/* A null `frame` flushes the codec. */
static bool encode_frame(HwVideoEncoder *encoder, const AVFrame *frame, GError **error) {
    g_autoptr(AVPacket) packet = av_packet_alloc();
    errno = 0;
    int status = packet ? avcodec_send_frame(encoder->context, frame) : AVERROR(ENOMEM);
    while (status >= 0 && (status = avcodec_receive_packet(encoder->context, packet)) >= 0) {
        if (!hw_write_video_packet(encoder->muxer, packet, error))
            return false;
        errno = 0;
    }
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF || fail_encoding(encoder, status, error);
}

bool hw_encode_video_frame(HwVideoEncoder *encoder, const HwImage *image, int repeat_count, GError **error) {
    g_autoptr(AVFrame) frame = hw_convert_to_av_frame(image, encoder->context, &encoder->scaler);
    if (!frame)
        return hw_fail_out_of_memory(error, "encoding the video");
    if (encoder->palette)
        hw_map_to_palette(encoder->palette, image, frame);
    for (int i = 0; i < repeat_count; i++) {
        frame->pts = encoder->frame_count++;
        if (!encode_frame(encoder, frame, error))
            return false;
    }
    return true;
}

bool hw_commit_video_encoder(HwVideoEncoder *encoder, const HwFingerprint *fingerprint, GError **error) {
    return encode_frame(encoder, nullptr, error) && hw_commit_muxer(encoder->muxer, fingerprint, error);
}

void hw_free_video_encoder(HwVideoEncoder *encoder) {
    g_clear_pointer(&encoder->muxer, hw_free_muxer);
    g_clear_pointer(&encoder->palette, hw_free_palette);
    sws_freeContext(encoder->scaler);
    avcodec_free_context(&encoder->context);
    g_free(encoder);
}
