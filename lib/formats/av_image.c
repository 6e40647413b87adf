#include "formats/av_image.h"

#include "core/limits.h"
#include "formats/av_decoder.h"
#include "formats/file_comment.h"
#include "formats/icc_profile.h"

#include <libavutil/pixdesc.h>

/* Players decode untagged video of at least this width or height as BT.709, and smaller video as BT.601. */
constexpr int MIN_HD_WIDTH = 1280;
constexpr int MIN_HD_HEIGHT = 720;

static void free_av_frame(void *frame) {
    hw_free_av_frame(frame);
}

static bool is_yuv(const AVPixFmtDescriptor *format) {
    return !(format->flags & AV_PIX_FMT_FLAG_RGB) && format->nb_components > 2;
}

/* Returns whether `format` holds RGB or gray samples that need no conversion by swscale. */
static bool is_directly_readable(const AVPixFmtDescriptor *format) {
    int depth = format->comp[0].depth;
    return !is_yuv(format) && !(format->flags & (AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BAYER)) &&
           (format->flags & AV_PIX_FMT_FLAG_FLOAT ? depth == 32 : depth >= 8 && depth <= 16);
}

/* Returns an SWS_CS_* value, or -1 for a matrix that swscale does not implement. */
static int select_yuv_matrix(const AVFrame *frame) {
    switch (frame->colorspace) {
    case AVCOL_SPC_RGB:
    case AVCOL_SPC_UNSPECIFIED:
    case AVCOL_SPC_RESERVED:
        return frame->width >= MIN_HD_WIDTH || frame->height >= MIN_HD_HEIGHT ? SWS_CS_ITU709 : SWS_CS_ITU601;
    case AVCOL_SPC_BT709:
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
    case AVCOL_SPC_SMPTE240M:
    case AVCOL_SPC_BT2020_NCL:
        return frame->colorspace; /* both use the code points of H.273 */
    default:
        return -1;
    }
}

/* Returns planar RGB of 8 or 16 bits, or null if memory runs out. */
static AVFrame *convert_to_rgb(const AVFrame *frame, bool is_16_bit, bool has_alpha) {
    g_autoptr(AVFrame) rgb = av_frame_alloc();
    if (!rgb)
        return nullptr;
    rgb->width = frame->width;
    rgb->height = frame->height;
    rgb->format = is_16_bit ? (has_alpha ? AV_PIX_FMT_GBRAP16 : AV_PIX_FMT_GBRP16)
                            : (has_alpha ? AV_PIX_FMT_GBRAP : AV_PIX_FMT_GBRP);
    g_autoptr(HwAvScaler) scaler =
        sws_getContext(frame->width, frame->height, frame->format, rgb->width, rgb->height, rgb->format,
                       SWS_BILINEAR | SWS_ACCURATE_RND | SWS_BITEXACT | SWS_FULL_CHR_H_INT, nullptr, nullptr, nullptr);
    if (!scaler || av_frame_get_buffer(rgb, 0) < 0)
        return nullptr;
    const int *matrix = sws_getCoefficients(select_yuv_matrix(frame));
    sws_setColorspaceDetails(scaler, matrix, frame->color_range == AVCOL_RANGE_JPEG, matrix, true, 0, HW_SWS_UNITY,
                             HW_SWS_UNITY);
    int status = sws_scale(scaler, (const uint8_t *const *)frame->data, frame->linesize, 0, frame->height, rgb->data,
                           rgb->linesize);
    return status < 0 ? nullptr : g_steal_pointer(&rgb);
}

/* Points the channels at `frame`, of which it takes ownership. Returns false if `frame` is null. */
static bool attach_frame(HwImageFile *image, AVFrame *frame) {
    if (!frame)
        return false;
    const AVComponentDescriptor *components = av_pix_fmt_desc_get(frame->format)->comp;
    for (int i = 0; i < (int)image->channels->len; i++)
        hw_set_channel_data(image, i, frame->data[components[i].plane] + components[i].offset, components[i].step,
                            frame->linesize[components[i].plane]);
    image->pixels = frame;
    image->free_pixels = free_av_frame;
    return true;
}

/* Scales samples of `depth` bits to 16 by bit replication. */
static void expand_to_16_bits(uint16_t *samples, size_t count, int depth) {
    for (size_t i = 0; i < count; i++)
        samples[i] = samples[i] << (16 - depth) | samples[i] >> (2 * depth - 16);
}

/* Unpacks RGB or gray of any packing and byte order to 16-bit or float planes. Returns false if memory runs out. */
static bool unpack_frame(HwImageFile *image, const AVFrame *frame) {
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    int sample_size = (int)hw_get_sample_size(hw_get_channel(image, 0)->type);
    size_t stride = (size_t)frame->width * sample_size, plane_size = stride * frame->height;
    uint8_t *pixels = image->pixels = g_try_malloc0_n(image->channels->len, plane_size);
    image->free_pixels = g_free;
    for (int i = 0; pixels && i < (int)image->channels->len; i++) {
        uint8_t *plane = pixels + i * plane_size;
        for (int y = 0; y < frame->height; y++)
            av_read_image_line2(plane + y * stride, (const uint8_t **)frame->data, frame->linesize, format, 0, y, i,
                                frame->width, false, sample_size);
        if (format->comp[i].depth < 16)
            expand_to_16_bits((uint16_t *)plane, plane_size / sample_size, format->comp[i].depth);
        hw_set_channel_data(image, i, plane, sample_size, (ptrdiff_t)stride);
    }
    return pixels;
}

static void read_color_space(const AVFrame *frame, HwColorSpace *space) {
    const AVFrameSideData *profile = av_frame_get_side_data(frame, AV_FRAME_DATA_ICC_PROFILE);
    if (profile && hw_apply_icc_profile(space, profile->data, profile->size))
        return;
    bool implies_bt2020 = frame->color_primaries == AVCOL_PRI_UNSPECIFIED && frame->colorspace == AVCOL_SPC_BT2020_NCL;
    hw_apply_cicp_tags(space, implies_bt2020 ? AVCOL_PRI_BT2020 : frame->color_primaries, frame->color_trc);
}

bool hw_set_image_from_av_frame(HwImageFile *image, const AVFrame *frame, enum AVCodecID codec_id, GError **error) {
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    bool is_direct = is_directly_readable(format), has_alpha = format->flags & AV_PIX_FMT_FLAG_ALPHA;
    if (!is_direct && !sws_isSupportedInput(frame->format))
        return hw_fail(error, HW_ERROR_INPUT, "the pixel format %s is not supported; convert it to RGB", format->name);
    if (is_yuv(format) && select_yuv_matrix(frame) < 0)
        return hw_fail(error, HW_ERROR_INPUT, "the color matrix %s is not supported; convert the video to BT.709",
                       av_color_space_name(frame->colorspace));

    int depth = format->comp[0].depth;
    HwSampleType type = is_direct && format->flags & AV_PIX_FMT_FLAG_FLOAT ? HW_SAMPLE_FLOAT
                        : depth > 8                                        ? HW_SAMPLE_UINT16
                                                                           : HW_SAMPLE_UINT8;
    int channel_count = (is_direct && format->nb_components < 3 ? 1 : 3) + has_alpha;
    if (!hw_set_image_file_layout(image, frame->width, frame->height, channel_count, type, error))
        return false;
    image->bits = type == HW_SAMPLE_FLOAT ? 0 : CLAMP(depth, 8, 16);
    image->is_lossy = is_yuv(format) || !(avcodec_descriptor_get(codec_id)->props & AV_CODEC_PROP_LOSSLESS);
    read_color_space(frame, &hw_get_part(image, 0)->color_space);
    hw_set_pixel_aspect_ratio(image, av_q2d(frame->sample_aspect_ratio));

    bool success = !is_direct                ? attach_frame(image, convert_to_rgb(frame, depth > 8, has_alpha))
                   : type == HW_SAMPLE_UINT8 ? attach_frame(image, av_frame_clone(frame))
                                             : unpack_frame(image, frame);
    return success || hw_fail_out_of_memory(error, "converting a frame to RGB");
}

static bool read_orientation(const HwAvDecoder *decoder, const AVFrame *frame, HwOrientation *orientation,
                             GError **error) {
    const AVFrameSideData *side_data = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const int32_t *matrix = side_data ? (const int32_t *)side_data->data : hw_get_av_display_matrix(decoder);
    if (matrix)
        return hw_decode_display_matrix(matrix, orientation, error);
    /* Before FFmpeg 8, the WebP decoder exports EXIF tags only as text. */
    const AVDictionaryEntry *tag = av_dict_get(frame->metadata, "Orientation", nullptr, 0);
    *orientation = hw_decode_exif_orientation(tag ? (int)g_ascii_strtoll(tag->value, nullptr, 10) : 0);
    return true;
}

bool hw_read_av_image(HwImageFile *image, GError **error) {
    g_autoptr(HwAvDecoder) decoder = hw_open_av_decoder(image->file, false, error);
    if (!decoder)
        return false;
    g_autoptr(AVFrame) frame = av_frame_alloc();
    int status = hw_decode_av_frame(decoder, frame);
    if (status == AVERROR(ENOMEM) || status == AVERROR(EIO))
        return hw_fail_av_decoding(image->file, status, error);
    if (status < 0) /* FFmpeg's status does not distinguish these causes */
        return hw_fail(error, HW_ERROR_INPUT,
                       "the image is truncated, damaged or above the limit of %d million pixels; save it again",
                       HW_MAX_PIXELS / 1'000'000);
    g_autofree char *comment = hw_read_jpeg_or_gif_comment(image->file);
    hw_set_image_comment(image, comment);
    return read_orientation(decoder, frame, &image->orientation, error) &&
           hw_set_image_from_av_frame(image, frame, decoder->codec->codec_id, error);
}
