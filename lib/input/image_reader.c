#include "input/image_reader.h"

#include "formats/av_image.h"
#include "formats/exr_header.h"
#include "formats/png_reader.h"
#include "formats/tiff_reader.h"

#include <string.h>

typedef enum : int { FORMAT_OTHER, FORMAT_EXR, FORMAT_PNG, FORMAT_TIFF, FORMAT_JPEG } Format;

constexpr size_t MAX_SIGNATURE_SIZE = 4;

static const struct {
    const char *bytes;
    size_t size;
    Format format;
} SIGNATURES[] = {
    {"\x76\x2f\x31\x01", 4, FORMAT_EXR}, {"\x89PNG", 4, FORMAT_PNG}, {"II*\0", 4, FORMAT_TIFF},
    {"MM\0*", 4, FORMAT_TIFF},           {"II+\0", 4, FORMAT_TIFF},  {"MM\0+", 4, FORMAT_TIFF},
    {"\xff\xd8", 2, FORMAT_JPEG},
};

bool hw_has_extension(const char *path, const char *const *extensions) {
    const char *dot = strrchr(path, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    return g_strv_contains(extensions, extension);
}

static Format detect_format(const char signature[MAX_SIGNATURE_SIZE]) {
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNATURES); i++)
        if (memcmp(signature, SIGNATURES[i].bytes, SIGNATURES[i].size) == 0)
            return SIGNATURES[i].format;
    return FORMAT_OTHER;
}

static bool read_header(HwImageFile *image, const char *view, GError **error) {
    char signature[MAX_SIGNATURE_SIZE] = {};
    if (hw_read_input_file(image->file, signature, sizeof signature, 0) <= 0)
        return hw_check_input_file(image->file, error) &&
               hw_fail(error, HW_ERROR_INPUT, "the file is empty; wait for its render to finish, or render it again");
    Format format = detect_format(signature);
    if (format == FORMAT_EXR)
        return hw_read_exr_header(image, view, error);
    if (format == FORMAT_PNG)
        return hw_read_png_header(image, error);
    if (hw_has_extension(image->path, (const char *[]){"exr", nullptr}))
        return hw_fail(error, HW_ERROR_INPUT, "this is not an OpenEXR file, despite its extension; save it again");
    if (format == FORMAT_TIFF)
        return hw_read_tiff_header(image, error);
    if (format != FORMAT_JPEG && hw_has_extension(image->path, (const char *[]){"png", nullptr}))
        return hw_fail(error, HW_ERROR_INPUT, "this is not a PNG file, despite its extension; save it again");
    return hw_read_av_image(image, error);
}

HwImageFile *hw_open_image_view(const char *path, const char *view, GError **error) {
    g_autoptr(HwInputFile) file = hw_open_input_file(path, error);
    g_autoptr(HwImageFile) image = file ? hw_create_image_for_file(file) : nullptr;
    if (image && read_header(image, view, error))
        return g_steal_pointer(&image);
    g_prefix_error(error, "%s: ", path);
    return nullptr;
}

HwImageFile *hw_open_image_file(const char *path, GError **error) {
    return hw_open_image_view(path, nullptr, error);
}
