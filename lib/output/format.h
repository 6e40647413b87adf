/* Resolves an output's file extension and the encoding options to a container, a codec and its settings. */
#pragma once

#include "color/color_management.h"
#include "formats/libav.h"
#include "output/page.h"

typedef enum {
    HW_FILE_VIDEO,
    HW_FILE_PNG,
    HW_FILE_JPEG,
    HW_FILE_EXR,
    HW_FILE_TIFF,
    HW_FILE_SVG,
    HW_FILE_PDF
} HwFileType;

typedef struct {
    const char *extension;
    HwFileType type;
    const char *default_codec;
    const char *default_alpha_codec; /* null if the container cannot store alpha */
    const char *muxer_name;
    const char *muxer_options;      /* KEY=VALUE, separated by spaces */
    const char *audio_encoder_name; /* null if the container cannot store audio */
} HwContainer;

/* Looks up the extension of `path`, ignoring case. */
[[nodiscard]] const HwContainer *hw_find_container(const char *path, GError **error);

/* Fails unless the container supports the video codec. */
[[nodiscard]] bool hw_check_container_codec(const HwContainer *container, enum AVCodecID id, GError **error);

/* Zero or null selects the default. */
typedef struct {
    const char *codec; /* a name from the manual, or of an FFmpeg encoder */
    const char *quality;
    int bits;
    char **encoder_options; /* KEY=VALUE, null-terminated */
    bool alpha;
    HwPageSpec page;
    bool plotter;
} HwFormatSpec;

typedef struct {
    const HwContainer *container;
    char *codec_name;
    const AVCodec *encoder; /* null for image formats */
    enum AVPixelFormat pixel_format;
    HwImageFormat image_format; /* the renderer's output that is cheapest to convert without loss */
    bool has_alpha;
    int bit_depth;
    double quality;
    int color_count;                /* of a GIF's palette; 0 for the maximum */
    const HwColorManagement *color; /* borrowed; null unless an EXR has an output color space */
    AVDictionary *encoder_options;
    HwPage page;
    bool is_for_plotter;
} HwFormat;

static inline bool hw_is_vector_container(const HwContainer *container) {
    return container->type == HW_FILE_SVG || container->type == HW_FILE_PDF;
}

[[nodiscard]] HwFormat *hw_create_format(const char *path, const HwFormatSpec *spec, GError **error);

/* Rounds the size up as the chroma subsampling requires. */
void hw_align_size_to_format(const HwFormat *format, int *width, int *height);

/* Returns all settings as text. Free with g_free. */
char *hw_describe_format(const HwFormat *format);

uint64_t hw_digest_format(const HwFormat *format);

void hw_free_format(HwFormat *format);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwFormat, hw_free_format)
