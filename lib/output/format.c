#include "output/format.h"

#include "core/digest.h"
#include "core/number.h"

#include <libavutil/pixdesc.h>

static const HwContainer containers[] = {
    {"mp4", HW_FILE_VIDEO, "h264", nullptr, "mp4", "movflags=+faststart+write_colr", "aac"},
    {"mov", HW_FILE_VIDEO, "h264", "prores4444", "mov", "movflags=+faststart+write_colr", "pcm_s24le"},
    {"mkv", HW_FILE_VIDEO, "h264", "ffv1", "matroska", "", "flac"},
    {"webm", HW_FILE_VIDEO, "vp9", "vp9", "webm", "", "libopus"},
    {"nut", HW_FILE_VIDEO, "rgb", "rgb", "nut", "", "pcm_s24le"},
    {"y4m", HW_FILE_VIDEO, "yuv420", nullptr, "yuv4mpegpipe", ""},
    {"webp", HW_FILE_VIDEO, "webp", "webp", "webp", "loop=0"},
    {"gif", HW_FILE_VIDEO, "gif", nullptr, "gif", "loop=0"},
    {"png", HW_FILE_PNG, "png", "png"},
    {"jpg", HW_FILE_JPEG, "jpeg"},
    {"jpeg", HW_FILE_JPEG, "jpeg"},
    {"exr", HW_FILE_EXR, "exr", "exr"},
    {"tif", HW_FILE_TIFF, "tiff", "tiff"},
    {"tiff", HW_FILE_TIFF, "tiff", "tiff"},
    {"svg", HW_FILE_SVG, "svg", "svg"},
    {"pdf", HW_FILE_PDF, "pdf", "pdf"},
};

typedef struct {
    int bit_depth;
    const char *opaque_name, *alpha_name; /* FFmpeg pixel formats */
} PixelFormats;

typedef struct {
    const char *name, *encoder_name;
    const char *extensions;        /* each starts with a dot and ends with a space */
    PixelFormats pixel_formats[2]; /* the default first */
    const char *options;           /* KEY=VALUE, separated by spaces */
    struct {
        double default_value, min, max;
        const char *option_name;
    } quality;
    const char *speed_options; /* added unless the user sets the encoder's `preset` option */
} Codec;

/* A constant quantizer of 6 (708 / FF_QP2LAMBDA). At the profile's nominal bit rate, hatching loses 15 dB of PSNR, and
 * the quantizer search per slice makes encoding ten times slower. */
#define PRORES_OPTIONS "vendor=apl0 global_quality=708"

/* Chunks can be concatenated only if the codec headers depend on neither the content nor the machine (`stitchable`,
 * `info=0`). Strokes change on every frame, so B-frames and a long lookahead, half of x264's memory, gain little. */
/* clang-format off */
static const Codec codecs[] = {
    {"h264", "libx264", ".mp4 .mov .mkv ", {{8, "yuv420p"}, {10, "yuv420p10le"}},
     "x264-params=stitchable=1", {18, 0, 51, "crf"}, "preset=veryfast bf=0 rc-lookahead=4"},
    {"h265", "libx265", ".mp4 .mov .mkv ", {{8, "yuv420p"}, {10, "yuv420p10le"}},
     "x265-params=log-level=none:info=0", {20, 0, 51, "crf"}, "preset=superfast"},
    {"prores", "prores_ks", ".mov .mkv ", {{10, "yuv422p10le"}}, "profile=hq " PRORES_OPTIONS},
    {"prores4444", "prores_ks", ".mov .mkv ", {{10, "yuv444p10le", "yuva444p10le"}}, "profile=4444 " PRORES_OPTIONS},
    {"ffv1", "ffv1", ".mkv .mov ", {{8, "bgr0", "bgra"}, {16, "gbrp16le", "gbrap16le"}}, "level=3 g=1"},
    {"vp9", "libvpx-vp9", ".webm .mkv .mp4 ", {{8, "yuv420p", "yuva420p"}, {10, "yuv420p10le"}},
     "b=0 deadline=realtime cpu-used=7 lag-in-frames=0 row-mt=1", {24, 0, 63, "crf"}},
    {"rgb", "rawvideo", ".nut ", {{8, "rgb24", "rgba"}, {16, "rgb48le", "rgba64le"}}},
    {"yuv420", "wrapped_avframe", ".y4m ", {{8, "yuv420p"}}},
    {"webp", "libwebp_anim", ".webp ", {{8, "bgra", "bgra"}}, nullptr, {85, 0, 100, "quality"}},
    {"gif", "gif", ".gif ", {{8, "pal8"}}},
    {"png", nullptr, ".png ", {{8, "rgb24", "rgba"}, {16, "rgb48be", "rgba64be"}}},
    {"tiff", nullptr, ".tif .tiff ", {{8, "rgb24", "rgba"}, {16, "rgb48le", "rgba64le"}}},
    {"svg", nullptr, ".svg ", {{8, "rgb24", "rgba"}}},
    {"pdf", nullptr, ".pdf ", {{8, "rgb24", "rgba"}}},
    {"jpeg", nullptr, ".jpg .jpeg ", {{8, "yuvj444p"}}, nullptr, {92, 1, 100}},
    {"exr", nullptr, ".exr ", {{16, "rgb48le", "rgba64le"}}},
};
/* clang-format on */

/* For any other FFmpeg encoder, such as h264_nvenc. */
static const Codec generic_codec = {.extensions = ".mp4 .mov .mkv .webm ", .pixel_formats = {{8, "yuv420p"}}};

const HwContainer *hw_find_container(const char *path, GError **error) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(containers); i++)
        if (g_ascii_strcasecmp(dot + 1, containers[i].extension) == 0)
            return &containers[i];
    hw_fail(error, HW_ERROR_USAGE,
            "unknown output format of '%s'; use the extension .mp4, .mov, .mkv, .webm, .nut, .y4m, .webp, .gif, .png, "
            ".jpg, .tif, .exr, .svg or .pdf",
            path);
    return nullptr;
}

static bool check_codec_support(const HwContainer *container, const Codec *codec, const char *name, GError **error) {
    g_autofree char *extension = g_strdup_printf(".%s ", container->extension);
    return strstr(codec->extensions, extension) ||
           hw_fail(error, HW_ERROR_USAGE, "the %sformat does not support the codec %s; use one of %sinstead", extension,
                   name, codec->extensions);
}

bool hw_check_container_codec(const HwContainer *container, enum AVCodecID id, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(codecs); i++) {
        const AVCodec *encoder = avcodec_find_encoder_by_name(codecs[i].encoder_name);
        if (encoder && encoder->id == id)
            return check_codec_support(container, &codecs[i], avcodec_get_name(id), error);
    }
    return check_codec_support(container, &generic_codec, avcodec_get_name(id), error);
}

static const Codec *find_codec(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(codecs); i++)
        if (g_str_equal(name, codecs[i].name) || g_strcmp0(name, codecs[i].encoder_name) == 0)
            return &codecs[i];
    return &generic_codec;
}

static bool select_encoder(HwFormat *format, const Codec *codec, GError **error) {
    const char *encoder_name = codec == &generic_codec ? format->codec_name : codec->encoder_name;
    format->encoder = avcodec_find_encoder_by_name(encoder_name);
    if (encoder_name && (!format->encoder || format->encoder->type != AVMEDIA_TYPE_VIDEO))
        return hw_fail(error, HW_ERROR_USAGE,
                       "--codec: the installed FFmpeg has no video encoder '%s'; use h264, h265, prores, prores4444, "
                       "ffv1, vp9, or a name from `ffmpeg -encoders`",
                       encoder_name);
    return check_codec_support(format->container, codec, format->codec_name, error);
}

static bool select_pixel_format(HwFormat *format, const Codec *codec, int bit_depth, GError **error) {
    bool has_bilevel = format->container->type == HW_FILE_PNG || format->container->type == HW_FILE_TIFF;
    if (bit_depth == 1 && has_bilevel) {
        format->bit_depth = 1;
        format->pixel_format = AV_PIX_FMT_MONOWHITE;
        format->image_format = HW_IMAGE_RGBA8;
        return !format->has_alpha || hw_fail(error, HW_ERROR_USAGE, "--transparent: a 1-bit file has no alpha channel");
    }
    int high_bit_depth = codec->pixel_formats[1].bit_depth;
    const PixelFormats *selected = &codec->pixel_formats[bit_depth != 0 && bit_depth == high_bit_depth];
    if (bit_depth != 0 && bit_depth != selected->bit_depth) {
        g_autofree char *alternative = high_bit_depth ? g_strdup_printf(" or %d", high_bit_depth) : g_strdup("");
        return hw_fail(error, HW_ERROR_USAGE, "--bits %d: %s supports %s%d%s bits", bit_depth, format->codec_name,
                       has_bilevel ? "1, " : "", selected->bit_depth, alternative);
    }
    if (format->has_alpha && (!selected->alpha_name || !format->container->default_alpha_codec))
        return hw_fail(error, HW_ERROR_USAGE,
                       "--transparent: %d-bit %s in a .%s file has no alpha channel; use .png, .exr, .mov "
                       "(prores4444), .mkv (ffv1) or .webm (vp9)",
                       selected->bit_depth, format->codec_name, format->container->extension);
    format->bit_depth = selected->bit_depth;
    format->pixel_format = av_get_pix_fmt(format->has_alpha ? selected->alpha_name : selected->opaque_name);
    format->image_format = format->pixel_format == AV_PIX_FMT_YUV420P ? HW_IMAGE_YUV420
                           : format->bit_depth > 8                    ? HW_IMAGE_RGBA16
                                                                      : HW_IMAGE_RGBA8;
    return true;
}

static bool set_quality(HwFormat *format, const Codec *codec, const char *text, GError **error) {
    format->quality = codec->quality.default_value;
    if (text && codec->quality.max == 0)
        return hw_fail(error, HW_ERROR_USAGE, "--quality does not apply to %s; remove it", format->codec_name);
    if (text && (!hw_parse_number(text, &format->quality) || format->quality < codec->quality.min ||
                 format->quality > codec->quality.max))
        return hw_fail(error, HW_ERROR_USAGE, "--quality %s: %s expects a number from %g to %g (default: %g)", text,
                       format->codec_name, codec->quality.min, codec->quality.max, codec->quality.default_value);
    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    if (codec->quality.option_name)
        av_dict_set(&format->encoder_options, codec->quality.option_name,
                    g_ascii_dtostr(buffer, sizeof buffer, format->quality), 0);
    return true;
}

static bool add_encoder_options(HwFormat *format, char **options, GError **error) {
    for (char **option = options; option && *option; option++) {
        g_auto(GStrv) key_value = g_strsplit(*option, "=", 2);
        if (!format->encoder)
            return hw_fail(error, HW_ERROR_USAGE, "--encoder-option applies only to video; remove it");
        if (g_strv_length(key_value) != 2)
            return hw_fail(error, HW_ERROR_USAGE, "--encoder-option %s: expected KEY=VALUE, such as preset=slow",
                           *option);
        /* x264-params and x265-params are lists in which a later entry overrides an earlier one. */
        const char *key = key_value[0];
        bool append = g_str_has_suffix(key, "-params") && av_dict_get(format->encoder_options, key, nullptr, 0);
        g_autofree char *value = g_strconcat(append ? ":" : "", key_value[1], nullptr);
        av_dict_set(&format->encoder_options, key, value, append ? AV_DICT_APPEND : 0);
    }
    return true;
}

static bool add_default_encoder_options(HwFormat *format, const Codec *codec, char **user_options, GError **error) {
    const char *speed_options = codec->speed_options;
    for (char **option = user_options; option && *option; option++)
        if (g_str_has_prefix(*option, "preset="))
            speed_options = nullptr;
    g_autofree char *joined = g_strjoin(" ", codec->options, speed_options, nullptr);
    g_auto(GStrv) options = g_strsplit(joined, " ", -1);
    return add_encoder_options(format, options, error);
}

static bool set_print_options(HwFormat *format, const HwFormatSpec *spec, GError **error) {
    HwFileType type = format->container->type;
    if (spec->page.page && (type == HW_FILE_VIDEO || type == HW_FILE_EXR))
        return hw_fail(error, HW_ERROR_USAGE, "--page applies to .png, .tif, .jpg, .svg and .pdf; use --size instead");
    if (spec->plotter && type != HW_FILE_SVG)
        return hw_fail(error, HW_ERROR_USAGE, "--plotter writes SVG; use the extension .svg");
    format->is_for_plotter = spec->plotter;
    return hw_parse_page(&spec->page, &format->page, error);
}

HwFormat *hw_create_format(const char *path, const HwFormatSpec *spec, GError **error) {
    const HwContainer *container = hw_find_container(path, error);
    if (!container)
        return nullptr;
    const char *default_codec =
        spec->alpha && container->default_alpha_codec ? container->default_alpha_codec : container->default_codec;
    g_autoptr(HwFormat) format = g_new(HwFormat, 1);
    *format =
        (HwFormat){container, g_ascii_strdown(spec->codec ? spec->codec : default_codec, -1), .has_alpha = spec->alpha};
    const Codec *codec = find_codec(format->codec_name);
    if (!set_print_options(format, spec, error) || !select_encoder(format, codec, error) ||
        !select_pixel_format(format, codec, spec->bits, error) ||
        !add_default_encoder_options(format, codec, spec->encoder_options, error) ||
        !set_quality(format, codec, spec->quality, error) || !add_encoder_options(format, spec->encoder_options, error))
        return nullptr;
    return g_steal_pointer(&format);
}

void hw_align_size_to_format(const HwFormat *format, int *width, int *height) {
    const AVPixFmtDescriptor *descriptor = av_pix_fmt_desc_get(format->pixel_format);
    *width = FFALIGN(*width, 1 << descriptor->log2_chroma_w);
    *height = FFALIGN(*height, 1 << descriptor->log2_chroma_h);
}

char *hw_describe_format(const HwFormat *format) {
    GString *text = g_string_new(format->codec_name);
    if (!hw_is_vector_container(format->container))
        g_string_append_printf(text, ", %d bit%s", format->bit_depth, format->bit_depth > 1 ? "s" : "");
    g_string_append(text, format->is_for_plotter ? ", for a plotter" : format->has_alpha ? ", with alpha" : "");
    if (format->page.long_side > 0)
        g_string_append_printf(text, ", page %gx%g mm", format->page.long_side, format->page.short_side);
    if (format->page.dpi > 0)
        g_string_append_printf(text, ", %g dpi", format->page.dpi);
    if (format->container->type == HW_FILE_JPEG)
        g_string_append_printf(text, ", quality %d", (int)format->quality);
    if (format->color_count)
        g_string_append_printf(text, ", %d colors", format->color_count);
    for (const AVDictionaryEntry *entry = nullptr;
         (entry = av_dict_get(format->encoder_options, "", entry, AV_DICT_IGNORE_SUFFIX));)
        g_string_append_printf(text, ", %s=%s", entry->key, entry->value);
    return g_string_free(text, false);
}

uint64_t hw_digest_format(const HwFormat *format) {
    g_autofree char *description = hw_describe_format(format);
    /* The description truncates a JPEG's quality to an integer. */
    return hw_digest_bytes(hw_digest_string(0, description), &format->quality, sizeof format->quality);
}

void hw_free_format(HwFormat *format) {
    av_dict_free(&format->encoder_options);
    g_free(format->codec_name);
    g_free(format);
}
