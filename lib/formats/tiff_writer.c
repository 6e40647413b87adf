#include "formats/tiff_writer.h"

#include <string.h>
#include <tiffio.h>

constexpr int ROWS_PER_STRIP = 64;

typedef struct {
    GByteArray *bytes;
    size_t position;
} MemoryFile;

static tmsize_t read_bytes(thandle_t, void *, tmsize_t) {
    return 0;
}

static tmsize_t write_bytes(thandle_t handle, void *data, tmsize_t size) {
    MemoryFile *file = handle;
    size_t old_size = file->bytes->len, end = file->position + size;
    if (end > old_size)
        g_byte_array_set_size(file->bytes, end);
    if (file->position > old_size)
        memset(file->bytes->data + old_size, 0, file->position - old_size);
    memcpy(file->bytes->data + file->position, data, size);
    file->position = end;
    return size;
}

static toff_t seek_file(thandle_t handle, toff_t offset, int origin) {
    MemoryFile *file = handle;
    return file->position = offset + (origin == SEEK_END ? file->bytes->len : origin == SEEK_CUR ? file->position : 0);
}

static int close_file(thandle_t) {
    return 0;
}

static toff_t get_file_size(thandle_t handle) {
    return ((const MemoryFile *)handle)->bytes->len;
}

[[gnu::format(printf, 4, 0)]] static int record_error(TIFF *, void *data, const char *, const char *format,
                                                      va_list arguments) {
    GError **error = data;
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    if (error && !*error)
        hw_fail(error, HW_ERROR_OUTPUT, "libtiff cannot encode the image: %s", message);
    return 1;
}

static TIFF *open_file(MemoryFile *file, int width, int height, const HwTiffSpec *spec, GError **error) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, record_error, (void *)error);
    TIFF *tiff = TIFFClientOpenExt("memory", "w", file, read_bytes, write_bytes, seek_file, close_file, get_file_size,
                                   nullptr, nullptr, options);
    TIFFOpenOptionsFree(options);
    if (!tiff)
        return nullptr;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, spec->comment);
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, spec->dpi > 0 ? RESUNIT_INCH : RESUNIT_NONE);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, spec->dpi > 0 ? spec->dpi : 1);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, spec->dpi > 0 ? spec->dpi : 1);
    return tiff;
}

static GBytes *finish_file(TIFF *tiff, MemoryFile *file, bool succeeded) {
    succeeded = succeeded && TIFFWriteDirectory(tiff);
    if (tiff)
        TIFFCleanup(tiff);
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(file->bytes);
    return succeeded ? g_steal_pointer(&bytes) : nullptr;
}

static bool write_color_rows(TIFF *tiff, const HwImage *image, bool alpha) {
    size_t sample_size = image->format == HW_IMAGE_RGBA16 ? 2 : 1, pixel_size = (3 + alpha) * sample_size;
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)sample_size);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 3 + alpha);
    if (alpha)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, ROWS_PER_STRIP);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
    TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    g_autofree uint8_t *row = g_malloc_n(image->width, 4 * sample_size);
    for (int y = 0; y < image->height; y++) {
        const uint8_t *source = image->data[0] + (size_t)y * image->stride[0];
        for (int x = 0; x < image->width; x++)
            memcpy(row + x * pixel_size, source + 4 * sample_size * x, pixel_size);
        if (TIFFWriteScanline(tiff, row, y, 0) < 0)
            return false;
    }
    return true;
}

GBytes *hw_encode_tiff(const HwImage *image, const HwTiffSpec *spec, GError **error) {
    MemoryFile file = {g_byte_array_new()};
    TIFF *tiff = open_file(&file, image->width, image->height, spec, error);
    return finish_file(tiff, &file, tiff && write_color_rows(tiff, image, spec->alpha));
}

/* One strip, which is what fax and document systems expect. */
static bool write_bitmap(TIFF *tiff, const HwBitmap *bitmap) {
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, bitmap->height);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4);
    return TIFFWriteEncodedStrip(tiff, 0, bitmap->bits, (tmsize_t)bitmap->stride * bitmap->height) >= 0;
}

GBytes *hw_encode_bilevel_tiff(const HwBitmap *bitmap, const HwTiffSpec *spec, GError **error) {
    MemoryFile file = {g_byte_array_new()};
    TIFF *tiff = open_file(&file, bitmap->width, bitmap->height, spec, error);
    return finish_file(tiff, &file, tiff && write_bitmap(tiff, bitmap));
}
