#include "formats/tiff_reader.h"

#include "core/limits.h"
#include "formats/icc_profile.h"

#include <errno.h>
#include <string.h>
#include <tiffio.h>

constexpr int MAX_SAMPLES_PER_PIXEL = 16;

typedef struct {
    HwInputFile *file;
    int64_t position;
    TIFF *tiff;
    char first_error[200];

    uint32_t width, height;
    uint32_t block_width, block_height; /* of a tile or strip */
    uint16_t bits_per_sample, samples_per_pixel, sample_format, photometric, planar_configuration, orientation;
    /* Palette, YCbCr, CMYK and Lab files go through libtiff's conversion to premultiplied RGBA8. */
    bool needs_rgba_conversion;
    int channel_count;
    HwSampleType type;
} TiffReader;

static void clear_reader(TiffReader *reader) {
    g_clear_pointer(&reader->tiff, TIFFClose);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TiffReader, clear_reader)

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size) {
    TiffReader *reader = handle;
    int64_t count = hw_read_input_file(reader->file, bytes, size, reader->position);
    reader->position += MAX(count, 0);
    return count;
}

static tmsize_t refuse_write(thandle_t, void *, tmsize_t) {
    return -1;
}

static toff_t get_file_size(thandle_t handle) {
    return hw_get_input_file_size(((TiffReader *)handle)->file);
}

static toff_t seek_to_offset(thandle_t handle, toff_t offset, int whence) {
    TiffReader *reader = handle;
    toff_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? (toff_t)reader->position : get_file_size(handle);
    reader->position = (int64_t)(origin + offset);
    return reader->position;
}

static int skip_close(thandle_t) {
    return 0;
}

G_GNUC_PRINTF(4, 0) static int record_error(TIFF *, void *data, const char *, const char *format, va_list arguments) {
    TiffReader *reader = data;
    if (!*reader->first_error)
        g_vsnprintf(reader->first_error, sizeof reader->first_error, format, arguments);
    return true;
}

static int ignore_warning(TIFF *, void *, const char *, const char *, va_list) {
    return true;
}

/* libtiff has no error codes, but a failed malloc has set errno since open_reader cleared it. */
static bool fail_decoding(const TiffReader *reader, GError **error) {
    if (errno == ENOMEM)
        return hw_fail_out_of_memory(error, "decoding the TIFF file");
    return hw_check_input_file(reader->file, error) &&
           hw_fail(error, HW_ERROR_INPUT, "the TIFF file is truncated, damaged or unsupported (%s); save it again",
                   *reader->first_error ? reader->first_error : "invalid strip or tile");
}

static bool select_sample_type(TiffReader *reader, GError **error) {
    int bits = reader->bits_per_sample;
    if (reader->needs_rgba_conversion) {
        char cause[1024];
        reader->type = HW_SAMPLE_UINT8;
        return TIFFRGBAImageOK(reader->tiff, cause) ||
               hw_fail(error, HW_ERROR_INPUT, "the TIFF color model is not supported (%s); save it as RGB", cause);
    }
    bool is_supported;
    switch (reader->sample_format) {
    case SAMPLEFORMAT_IEEEFP:
        reader->type = bits == 16 ? HW_SAMPLE_HALF : HW_SAMPLE_FLOAT;
        is_supported = bits == 16 || bits == 32 || bits == 64;
        break;
    case SAMPLEFORMAT_INT:
        reader->type = HW_SAMPLE_FLOAT;
        is_supported = bits == 8 || bits == 16 || bits == 32;
        break;
    default:
        reader->type = bits <= 8 ? HW_SAMPLE_UINT8 : HW_SAMPLE_UINT16;
        is_supported = reader->sample_format < SAMPLEFORMAT_COMPLEXINT && bits >= 1 && (bits <= 16 || bits == 32);
    }
    return (is_supported && reader->samples_per_pixel <= MAX_SAMPLES_PER_PIXEL) ||
           hw_fail(
               error, HW_ERROR_INPUT,
               "TIFF with %d samples of %d bits in sample format %d is not supported; save it as 16-bit or float RGB",
               reader->samples_per_pixel, bits, reader->sample_format);
}

static bool read_layout(TiffReader *reader, GError **error) {
    TIFF *tiff = reader->tiff;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &reader->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &reader->height);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &reader->bits_per_sample);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &reader->samples_per_pixel);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &reader->sample_format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &reader->planar_configuration);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &reader->orientation);
    if (!TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &reader->photometric))
        reader->photometric = PHOTOMETRIC_MINISBLACK;
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &reader->block_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &reader->block_height);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &reader->block_height);
        reader->block_width = reader->width;
        reader->block_height = MIN(reader->block_height, reader->height);
    }

    reader->needs_rgba_conversion = reader->photometric > PHOTOMETRIC_RGB;
    reader->channel_count = MIN(reader->samples_per_pixel, 4);
    if (reader->needs_rgba_conversion) {
        uint16_t extra_sample_count, *extra_sample_types;
        TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_sample_count, &extra_sample_types);
        reader->channel_count = extra_sample_count > 0 ? 4 : 3;
    }
    return hw_check_size(reader->width, reader->height, HW_ERROR_INPUT, error) &&
           hw_check_size(reader->block_width, reader->block_height, HW_ERROR_INPUT, error) &&
           select_sample_type(reader, error);
}

static bool open_reader(TiffReader *reader, GError **error) {
    errno = 0;
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return fail_decoding(reader, error);
    TIFFOpenOptionsSetErrorHandlerExtR(options, record_error, reader);
    TIFFOpenOptionsSetWarningHandlerExtR(options, ignore_warning, nullptr);
    reader->tiff = TIFFClientOpenExt(hw_get_input_file_path(reader->file), "rm", reader, read_bytes, refuse_write,
                                     seek_to_offset, skip_close, get_file_size, nullptr, nullptr, options);
    TIFFOpenOptionsFree(options);
    return reader->tiff ? read_layout(reader, error) : fail_decoding(reader, error);
}

/* Returns sample `index` of a row, scaled to 16 bits. Depths other than 16 and 32 are packed, high bit first. */
static uint16_t read_unsigned_sample(const uint8_t *row, size_t index, int bits) {
    if (bits == 16 || bits == 32)
        return bits == 16 ? ((const uint16_t *)row)[index] : ((const uint32_t *)row)[index] >> 16;
    uint32_t value = 0, max_value = (1U << bits) - 1;
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++)
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    return (value * G_MAXUINT16 + max_value / 2) / max_value;
}

/* Signed integers keep their values: they hold measurements, such as a depth in millimeters. */
static float read_signed_sample(const uint8_t *row, size_t index, int bits) {
    return (float)(bits == 8    ? ((const int8_t *)row)[index]
                   : bits == 16 ? ((const int16_t *)row)[index]
                                : ((const int32_t *)row)[index]);
}

/* Converts `count` stored samples to `reader->type`. */
static void convert_samples(const TiffReader *reader, const uint8_t *row, size_t count, uint8_t *output) {
    int bits = reader->bits_per_sample;
    size_t sample_size = hw_get_sample_size(reader->type);
    if (reader->sample_format == SAMPLEFORMAT_INT) {
        for (size_t i = 0; i < count; i++)
            ((float *)output)[i] = read_signed_sample(row, i, bits);
    } else if ((size_t)bits == 8 * sample_size) {
        memcpy(output, row, count * sample_size);
    } else if (reader->type == HW_SAMPLE_FLOAT) {
        for (size_t i = 0; i < count; i++)
            ((float *)output)[i] = (float)((const double *)row)[i];
    } else if (reader->type == HW_SAMPLE_UINT16) {
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)output)[i] = read_unsigned_sample(row, i, bits);
    } else {
        for (size_t i = 0; i < count; i++)
            output[i] = read_unsigned_sample(row, i, bits) >> 8;
    }
}

/* Decodes the strips or tiles of one plane, which has `sample_count` interleaved samples per pixel. */
static bool read_plane(TiffReader *reader, int plane, size_t sample_count, uint8_t *pixels) {
    TIFF *tiff = reader->tiff;
    size_t pixel_size = sample_count * hw_get_sample_size(reader->type);
    size_t block_stride = (reader->block_width * sample_count * reader->bits_per_sample + 7) / 8;
    g_autofree uint8_t *block = g_try_malloc_n(reader->block_height, block_stride);
    if (!block)
        return false;
    for (size_t top = 0; top < reader->height; top += reader->block_height) {
        size_t row_count = MIN(reader->block_height, reader->height - top);
        for (size_t left = 0; left < reader->width; left += reader->block_width) {
            tmsize_t size = (tmsize_t)(block_stride * (TIFFIsTiled(tiff) ? reader->block_height : row_count));
            tmsize_t decoded_size =
                TIFFIsTiled(tiff) ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), block, size)
                                  : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block, size);
            if (decoded_size != size)
                return false;
            size_t column_count = MIN(reader->block_width, reader->width - left);
            for (size_t y = 0; y < row_count; y++)
                convert_samples(reader, block + y * block_stride, column_count * sample_count,
                                pixels + ((top + y) * reader->width + left) * pixel_size);
        }
    }
    return true;
}

static void invert_first_samples(uint8_t *pixels, size_t pixel_count, size_t pixel_size, size_t sample_size) {
    for (size_t i = 0; i < pixel_count; i++)
        for (size_t byte = 0; byte < sample_size; byte++)
            pixels[i * pixel_size + byte] ^= 0xff;
}

static bool read_samples(TiffReader *reader, HwImageFile *image) {
    bool is_planar = reader->planar_configuration == PLANARCONFIG_SEPARATE;
    int plane_count = is_planar ? reader->channel_count : 1;
    size_t sample_count = is_planar ? 1 : reader->samples_per_pixel, sample_size = hw_get_sample_size(reader->type);
    size_t pixel_count = (size_t)reader->width * reader->height, pixel_size = sample_count * sample_size;
    size_t plane_size = pixel_count * pixel_size;
    uint8_t *pixels = image->pixels = g_try_malloc0_n(plane_count, plane_size);
    if (!pixels)
        return false;
    for (int plane = 0; plane < plane_count; plane++)
        if (!read_plane(reader, plane, sample_count, pixels + plane * plane_size))
            return false;
    if (reader->photometric == PHOTOMETRIC_MINISWHITE && image->bits > 0)
        invert_first_samples(pixels, pixel_count, pixel_size, sample_size);
    for (int i = 0; i < reader->channel_count; i++)
        hw_set_channel_data(image, i, pixels + i * (is_planar ? plane_size : sample_size), (ptrdiff_t)pixel_size,
                            (ptrdiff_t)(reader->width * pixel_size));
    return true;
}

static bool read_as_rgba(TiffReader *reader, HwImageFile *image) {
    static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "libtiff packs red into the low byte");
    uint32_t *pixels = image->pixels = g_try_new(uint32_t, (size_t)reader->width * reader->height);
    /* Requesting the file's own orientation keeps the stored order. */
    if (!pixels ||
        !TIFFReadRGBAImageOriented(reader->tiff, reader->width, reader->height, pixels, reader->orientation, true))
        return false;
    for (int i = 0; i < reader->channel_count; i++)
        hw_set_channel_data(image, i, (const uint8_t *)pixels + i, sizeof *pixels,
                            (ptrdiff_t)(reader->width * sizeof *pixels));
    return true;
}

static bool has_same_layout(const TiffReader *reader, const HwImageFile *image) {
    bool transpose = image->orientation.transpose;
    return (int)reader->width == (transpose ? image->height : image->width) &&
           (int)reader->height == (transpose ? image->width : image->height) &&
           reader->channel_count == (int)image->channels->len && reader->type == hw_get_channel(image, 0)->type;
}

static bool load_tiff_pixels(HwImageFile *image, GError **error) {
    g_auto(TiffReader) reader = {.file = image->file};
    if (!open_reader(&reader, error))
        return false;
    image->free_pixels = g_free;
    return (has_same_layout(&reader, image) &&
            (reader.needs_rgba_conversion ? read_as_rgba(&reader, image) : read_samples(&reader, image))) ||
           fail_decoding(&reader, error);
}

static void read_metadata(const TiffReader *reader, HwImageFile *image) {
    HwPart *part = hw_get_part(image, 0);
    uint16_t extra_sample_count, *extra_sample_types;
    TIFFGetFieldDefaulted(reader->tiff, TIFFTAG_EXTRASAMPLES, &extra_sample_count, &extra_sample_types);
    if (extra_sample_count > 0 && extra_sample_types[0] != EXTRASAMPLE_UNSPECIFIED)
        part->is_premultiplied = extra_sample_types[0] == EXTRASAMPLE_ASSOCALPHA || reader->needs_rgba_conversion;

    uint32_t profile_size;
    uint8_t *profile;
    if (TIFFGetField(reader->tiff, TIFFTAG_ICCPROFILE, &profile_size, &profile))
        hw_apply_icc_profile(&part->color_space, profile, profile_size);

    float x_density, y_density;
    if (TIFFGetField(reader->tiff, TIFFTAG_XRESOLUTION, &x_density) &&
        TIFFGetField(reader->tiff, TIFFTAG_YRESOLUTION, &y_density) && x_density > 0)
        hw_set_pixel_aspect_ratio(image, y_density / x_density);

    uint16_t compression;
    TIFFGetFieldDefaulted(reader->tiff, TIFFTAG_COMPRESSION, &compression);
    image->is_lossy = reader->photometric == PHOTOMETRIC_YCBCR || compression == COMPRESSION_JPEG ||
                      compression == COMPRESSION_OJPEG || compression == COMPRESSION_WEBP;
    if (reader->type == HW_SAMPLE_UINT8 || reader->type == HW_SAMPLE_UINT16)
        image->bits = reader->type == HW_SAMPLE_UINT8 ? 8 : MIN(reader->bits_per_sample, 16);
}

bool hw_read_tiff_header(HwImageFile *image, GError **error) {
    g_auto(TiffReader) reader = {.file = image->file};
    if (!open_reader(&reader, error))
        return false;
    image->orientation = hw_decode_exif_orientation(reader.orientation);
    if (!hw_set_image_file_layout(image, reader.width, reader.height, reader.channel_count, reader.type, error))
        return false;
    read_metadata(&reader, image);
    image->load_pixels = load_tiff_pixels;
    return true;
}
