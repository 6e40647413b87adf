#include "output/image_encoder.h"

#include "formats/color.h"
#include "formats/exr_writer.h"
#include "formats/png_writer.h"
#include "formats/tiff_writer.h"
#include "output/bilevel.h"

#include <libavutil/intreadwrite.h>
#include <math.h>
#include <string.h>

constexpr int MAX_JPEG_QUANTIZER = 31;
constexpr double TABLE_PERCENT_PER_QUANTIZER = 7;
constexpr uint16_t JPEG_COMMENT_MARKER = 0xfffe;

/* Maps libjpeg's quality scale of 1 to 100, which scales the quantization tables by a percentage, to FFmpeg's. */
static int compute_jpeg_quantizer(double quality) {
    double table_percent = quality < 50 ? 5000 / quality : 200 - 2 * quality;
    return (int)CLAMP(lround(table_percent / TABLE_PERCENT_PER_QUANTIZER), 1, MAX_JPEG_QUANTIZER);
}

/* Inserts a COM segment after the JFIF segment, which must stay first. A segment's size includes its size field. */
static GBytes *insert_jpeg_comment(const AVPacket *jpeg, const char *comment) {
    constexpr unsigned JFIF_SIZE_OFFSET = 4; /* after the SOI and APP0 markers */
    unsigned jfif_end = JFIF_SIZE_OFFSET + AV_RB16(jpeg->data + JFIF_SIZE_OFFSET), length = strlen(comment);
    const uint16_t segment_header[] = {g_htons(JPEG_COMMENT_MARKER), g_htons(sizeof(uint16_t) + length)};
    GByteArray *file = g_byte_array_new();
    g_byte_array_append(file, jpeg->data, jfif_end);
    g_byte_array_append(file, (const uint8_t *)segment_header, sizeof segment_header);
    g_byte_array_append(file, (const uint8_t *)comment, length);
    g_byte_array_append(file, jpeg->data + jfif_end, jpeg->size - jfif_end);
    return g_byte_array_free_to_bytes(file);
}

/* FFmpeg writes only an aspect ratio into the JFIF segment's density fields. */
static void set_jpeg_density(AVPacket *jpeg, double dpi) {
    constexpr int UNIT_OFFSET = 13;
    constexpr uint8_t DOTS_PER_INCH = 1;
    jpeg->data[UNIT_OFFSET] = DOTS_PER_INCH;
    AV_WB16(jpeg->data + UNIT_OFFSET + 1, lround(dpi));
    AV_WB16(jpeg->data + UNIT_OFFSET + 3, lround(dpi));
}

static int encode_jpeg_packet(const HwImage *image, const HwFormat *format, AVPacket *packet) {
    g_autoptr(AVCodecContext) context = avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_MJPEG));
    if (!context)
        return AVERROR(ENOMEM);
    context->width = image->width;
    context->height = image->height;
    context->pix_fmt = format->pixel_format;
    context->colorspace = AVCOL_SPC_BT470BG;
    context->color_range = AVCOL_RANGE_JPEG;
    context->time_base = context->sample_aspect_ratio = (AVRational){1, 1};
    context->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_BITEXACT;
    context->qmin = 1;
    context->global_quality = compute_jpeg_quantizer(format->quality) * FF_QP2LAMBDA;

    g_autoptr(HwAvScaler) scaler = nullptr;
    g_autoptr(AVFrame) frame = hw_convert_to_av_frame(image, context, &scaler);
    int status = frame ? avcodec_open2(context, nullptr, nullptr) : AVERROR(ENOMEM);
    if (status >= 0)
        status = avcodec_send_frame(context, frame);
    return status < 0 ? status : avcodec_receive_packet(context, packet);
}

static GBytes *encode_jpeg(const HwImage *image, const HwFormat *format, const char *comment, GError **error) {
    g_autoptr(AVPacket) packet = av_packet_alloc();
    if (!packet) {
        hw_fail_out_of_memory(error, "encoding a JPEG image");
        return nullptr;
    }
    if (!hw_check_av_status(encode_jpeg_packet(image, format, packet), HW_ERROR_OUTPUT, "encode", "JPEG", error))
        return nullptr;
    if (format->page.dpi > 0)
        set_jpeg_density(packet, format->page.dpi);
    return insert_jpeg_comment(packet, comment);
}

void hw_convert_row_to_linear(const HwImage *image, int y, bool has_alpha, float *rgba) {
    const float *srgb_to_linear = hw_get_decoding_table(16, true);
    const uint16_t *pixel = (const uint16_t *)(image->data[0] + (size_t)y * image->stride[0]);
    for (int x = 0; x < image->width; x++, pixel += 4, rgba += 4) {
        rgba[3] = has_alpha ? (float)pixel[3] / UINT16_MAX : 1;
        for (int channel = 0; channel < 3; channel++)
            rgba[channel] = srgb_to_linear[pixel[channel]] * rgba[3];
    }
}

void hw_convert_row_for_exr(const HwImage *image, int y, const HwFormat *format, float *rgba) {
    hw_convert_row_to_linear(image, y, format->has_alpha, rgba);
    if (format->color)
        hw_transform_color_pixels(format->color->output, rgba, image->width, 4);
}

void hw_get_color_space_attribute(const HwFormat *format, const char *attribute[2]) {
    const HwColorManagement *color = format->color;
    if (!color)
        return;
    attribute[0] = color->output_interop_id ? "colorInteropID" : "oiio:ColorSpace";
    attribute[1] = color->output_interop_id ? color->output_interop_id : color->output_space;
}

static GBytes *encode_exr(const HwImage *image, const HwFormat *format, const char *comment, GError **error) {
    bool has_alpha = format->has_alpha;
    size_t row_length = 4 * (size_t)image->width;
    g_autofree float *rgba = g_try_new(float, row_length * image->height);
    if (!rgba) {
        hw_fail_out_of_memory(error, "encoding an EXR image");
        return nullptr;
    }
    for (int y = 0; y < image->height; y++)
        hw_convert_row_for_exr(image, y, format, rgba + y * row_length);
    const char *attributes[3] = {};
    hw_get_color_space_attribute(format, attributes);
    return hw_encode_exr(rgba, image->width, image->height, has_alpha, comment, attributes, error);
}

/* The margins are white, or else transparent. */
static HwImage *place_on_page(const HwImage *image, HwPageLayout layout, bool has_alpha) {
    HwImage *page = hw_create_image(image->format, layout.width, layout.height);
    size_t pixel_size = image->format == HW_IMAGE_RGBA16 ? 8 : 4;
    memset(page->data[0], has_alpha ? 0 : 0xff, (size_t)page->stride[0] * page->height);
    for (size_t y = 0; y < (size_t)image->height; y++)
        memcpy(page->data[0] + (layout.top + y) * page->stride[0] + layout.left * pixel_size,
               image->data[0] + y * image->stride[0], image->width * pixel_size);
    return page;
}

GBytes *hw_encode_image(const HwImage *image, const HwFormat *format, const char *comment, GError **error) {
    HwPageLayout layout = hw_compute_page_layout(&format->page, image->width, image->height);
    HwPngSpec png = {.alpha = format->has_alpha,
                     .comment = comment,
                     .dpi = format->page.dpi,
                     .left = layout.left,
                     .top = layout.top,
                     .right = layout.width - layout.left - image->width,
                     .bottom = layout.height - layout.top - image->height};
    HwTiffSpec tiff = {format->has_alpha, format->page.dpi, comment};
    if (format->bit_depth == 1) {
        HwBitmap bitmap = hw_convert_to_bilevel(image, layout);
        GBytes *file = format->container->type == HW_FILE_PNG ? hw_encode_bilevel_png(&bitmap, &png, error)
                                                              : hw_encode_bilevel_tiff(&bitmap, &tiff, error);
        g_free(bitmap.bits);
        return file;
    }
    /* A PNG needs a filtered copy of its own, and one more would take too much memory at A0. */
    if (format->container->type == HW_FILE_PNG)
        return hw_encode_png(image, &png, error);
    bool has_margins = layout.width > image->width || layout.height > image->height;
    g_autoptr(HwImage) page = has_margins ? place_on_page(image, layout, format->has_alpha) : nullptr;
    image = page ? page : image;
    switch (format->container->type) {
    case HW_FILE_TIFF:
        return hw_encode_tiff(image, &tiff, error);
    case HW_FILE_JPEG:
        return encode_jpeg(image, format, comment, error);
    case HW_FILE_EXR:
        return encode_exr(image, format, comment, error);
    default:
        g_return_val_if_reached(nullptr);
    }
}
