#include "formats/libav.h"

#include <libavutil/imgutils.h>

bool hw_check_av_status(int status, HwError code, const char *action, const char *path, GError **error) {
    if (status >= 0)
        return true;
    if (status != AVERROR(ENOMEM))
        return hw_fail(error, code, "cannot %s %s: %s", action, path, av_err2str(status));
    g_autofree char *activity = g_strdup_printf("trying to %s %s", action, path);
    return hw_fail_out_of_memory(error, activity);
}

HwAvInput *hw_open_av_input(const char *path, GError **error) {
    g_autoptr(HwAvInput) input = nullptr;
    g_autoptr(AVDictionary) options = nullptr;
    g_autofree char *url = g_strconcat("file:", path, nullptr);
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    int status = avformat_open_input(&input, url, nullptr, &options);
    return hw_check_av_status(status, HW_ERROR_INPUT, "read", path, error) ? g_steal_pointer(&input) : nullptr;
}

HwAvInput *hw_probe_av_input(const char *path, GError **error) {
    g_autoptr(HwAvInput) input = hw_open_av_input(path, error);
    if (!input || !hw_check_av_status(avformat_find_stream_info(input, nullptr), HW_ERROR_INPUT, "read", path, error))
        return nullptr;
    return g_steal_pointer(&input);
}

bool hw_read_video_packet(HwAvInput *video, AVPacket *packet) {
    do
        av_packet_unref(packet);
    while (av_read_frame(video, packet) >= 0 && packet->stream_index != 0);
    return packet->size > 0 && !(packet->flags & AV_PKT_FLAG_CORRUPT);
}

static HwAvScaler *create_scaler(enum AVPixelFormat source_format, const AVCodecContext *encoder) {
    HwAvScaler *scaler =
        sws_getContext(encoder->width, encoder->height, source_format, encoder->width, encoder->height,
                       encoder->pix_fmt, SWS_AREA | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INP, nullptr, nullptr, nullptr);
    if (scaler && encoder->colorspace != AVCOL_SPC_RGB) {
        const int *matrix = sws_getCoefficients(encoder->colorspace == AVCOL_SPC_BT709 ? SWS_CS_ITU709 : SWS_CS_ITU601);
        sws_setColorspaceDetails(scaler, matrix, true, matrix, encoder->color_range == AVCOL_RANGE_JPEG, 0,
                                 HW_SWS_UNITY, HW_SWS_UNITY);
    }
    return scaler;
}

AVFrame *hw_convert_to_av_frame(const HwImage *image, const AVCodecContext *encoder, HwAvScaler **scaler) {
    static const enum AVPixelFormat formats[] = {[HW_IMAGE_RGBA8] = AV_PIX_FMT_RGBA,
                                                 [HW_IMAGE_RGBA16] = AV_PIX_FMT_RGBA64,
                                                 [HW_IMAGE_YUV420] = AV_PIX_FMT_YUV420P};
    g_autoptr(AVFrame) frame = av_frame_alloc();
    if (!frame)
        return nullptr;
    frame->width = encoder->width;
    frame->height = encoder->height;
    frame->format = encoder->pix_fmt;
    frame->color_range = encoder->color_range;
    frame->colorspace = encoder->colorspace;
    frame->color_primaries = encoder->color_primaries;
    frame->color_trc = encoder->color_trc;
    frame->chroma_location = encoder->chroma_sample_location;
    frame->sample_aspect_ratio = encoder->sample_aspect_ratio;
    frame->quality = encoder->global_quality;
    if (av_frame_get_buffer(frame, 0) < 0)
        return nullptr;

    const uint8_t *planes[4] = {image->data[0], image->data[1], image->data[2]};
    const int strides[4] = {image->stride[0], image->stride[1], image->stride[2]};
    enum AVPixelFormat source_format = formats[image->format];
    if (source_format == encoder->pix_fmt) {
        av_image_copy(frame->data, frame->linesize, planes, strides, source_format, frame->width, frame->height);
    } else if (encoder->pix_fmt != AV_PIX_FMT_PAL8) {
        if (!*scaler)
            *scaler = create_scaler(source_format, encoder);
        if (!*scaler || sws_scale(*scaler, planes, strides, 0, frame->height, frame->data, frame->linesize) < 0)
            return nullptr;
    }
    return g_steal_pointer(&frame);
}
