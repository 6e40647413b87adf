#include "job_options.h"

#include "core/number.h"
#include "output/palette.h"
#include "output/stream.h"
#include "renderer.h"

#include <math.h>

constexpr int MAX_FPS = 1000;

/* An NTSC rate is an integer of at least 24, divided by 1.001. */
constexpr int NTSC_DENOMINATOR = 1001;
constexpr int MIN_NTSC_FPS = 24;
constexpr double NTSC_DIVISOR = 1.001;
constexpr double NTSC_TOLERANCE = 0.005; /* accepts 23.98 for 23.976 */

/* Empty `text` gives 0. */
static bool parse_dimension(const char *text, int *dimension) {
    int64_t value = 0;
    bool valid = !*text || g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &value, nullptr);
    *dimension = (int)value;
    return valid;
}

bool hw_parse_size(const char *text, HwSize *size, GError **error) {
    *size = (HwSize){};
    if (!text)
        return true;
    const char *suffix = text;
    double percent;
    if (hw_scan_number(&suffix, &percent) && g_str_equal(suffix, "%") && percent / 100 > 0) {
        size->scale = fmin(percent / 100, G_MAXINT);
        return true;
    }
    g_auto(GStrv) dimensions = g_strsplit_set(text, "xX", -1);
    return (g_strv_length(dimensions) == 2 && parse_dimension(dimensions[0], &size->width) &&
            parse_dimension(dimensions[1], &size->height) && (size->width || size->height)) ||
           hw_fail(
               error, HW_ERROR_USAGE,
               "--size %s: expected WIDTHxHEIGHT, one dimension such as 1280x or x720, or a percentage such as 50%%",
               text);
}

bool hw_parse_frame_rate(const char *text, AVRational *rate, GError **error) {
    *rate = (AVRational){};
    if (!text)
        return true;
    const char *suffix = text;
    double numerator = 0, denominator = 1;
    bool valid = hw_scan_number(&suffix, &numerator) && numerator > 0 &&
                 (!*suffix || (*suffix == '/' && hw_parse_number(suffix + 1, &denominator) && denominator > 0));
    double fps = valid ? numerator / denominator : 0;
    if (fps < 1.0 / MAX_FPS || fps > MAX_FPS)
        return hw_fail(error, HW_ERROR_USAGE,
                       "--fps %s: expected a frame rate from 1/%d to %d, such as 24, 29.97 or 30000/1001", text,
                       MAX_FPS, MAX_FPS);
    double nominal_fps = round(fps * NTSC_DIVISOR), ntsc_fps = nominal_fps / NTSC_DIVISOR;
    bool ntsc = nominal_fps >= MIN_NTSC_FPS && fabs(fps - ntsc_fps) < NTSC_TOLERANCE;
    *rate = av_d2q(ntsc ? ntsc_fps : fps, NTSC_DENOMINATOR * MAX_FPS);
    return true;
}

/* Returns a path whose extension selects the container. */
static char *resolve_format_path(const HatchwashOutputSpec *spec, GError **error) {
    const HwContainer *implied = hw_find_container(spec->path, nullptr);
    if (!spec->format) {
        if (implied || !hw_is_stream_path(spec->path))
            return g_strdup(spec->path);
        hw_fail(error, HW_ERROR_USAGE,
                "the format of the stream '%s' is unknown; add --format y4m, nut, mkv, png or exr", spec->path);
        return nullptr;
    }
    g_autofree char *path = g_strconcat(".", spec->format, nullptr);
    const HwContainer *container = hw_find_container(path, nullptr);
    if (!container)
        hw_fail(error, HW_ERROR_USAGE, "--format %s: expected a file extension, such as y4m, nut, mkv, png or exr",
                spec->format);
    else if (implied && implied != container)
        hw_fail(error, HW_ERROR_USAGE, "--format %s contradicts the extension of '%s'; remove one", spec->format,
                spec->path);
    else
        return g_steal_pointer(&path);
    return nullptr;
}

static bool set_color_count(HwFormat *format, int color_count, GError **error) {
    if (color_count == 0)
        return true;
    if (format->pixel_format != AV_PIX_FMT_PAL8)
        return hw_fail(error, HW_ERROR_USAGE, "--colors applies only to GIF; remove it");
    if (color_count < HATCHWASH_MIN_GIF_COLORS || color_count > HATCHWASH_MAX_GIF_COLORS)
        return hw_fail(error, HW_ERROR_USAGE, "--colors %d: expected a number from %d to %d", color_count,
                       HATCHWASH_MIN_GIF_COLORS, HATCHWASH_MAX_GIF_COLORS);
    format->color_count = MIN(color_count, HW_MAX_PALETTE_COLORS);
    return true;
}

HwFormat *hw_create_output_format(const HatchwashOutputSpec *spec, GError **error) {
    g_autofree char *path =
        hw_check_transparency(spec->transparency, error) ? resolve_format_path(spec, error) : nullptr;
    if (!path)
        return nullptr;
    g_autoptr(HwFormat) format =
        hw_create_format(path,
                         &(HwFormatSpec){.codec = spec->codec,
                                         .quality = spec->quality,
                                         .bits = spec->bits,
                                         .encoder_options = (char **)spec->encoder_options,
                                         .alpha = spec->transparency != HATCHWASH_OPAQUE,
                                         .page = {spec->page, spec->margin, spec->dpi, spec->fit},
                                         .plotter = spec->plotter},
                         error);
    return format && set_color_count(format, spec->color_count, error) ? g_steal_pointer(&format) : nullptr;
}
