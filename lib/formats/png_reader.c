#include "formats/png_reader.h"

#include "core/limits.h"
#include "formats/icc_profile.h"

#include <libavutil/mathematics.h>
#include <math.h>
#include <png.h>
#include <string.h>

constexpr size_t READ_BUFFER_SIZE = 1 << 16;
/* Writers approximate sRGB by a gAMA of 1/2.2, with varying rounding. */
constexpr double SRGB_GAMMA = 2.2;
constexpr double GAMMA_TOLERANCE = 0.03;

typedef struct {
    HwImageFile *image;
    int64_t position;
    bool is_out_of_memory; /* libpng only warns if it cannot allocate an ancillary chunk */
    GError **error;
} PngReader;

static void read_bytes(png_structp png, png_bytep bytes, size_t size) {
    PngReader *reader = png_get_io_ptr(png);
    if (hw_read_input_file(reader->image->file, bytes, size, reader->position) != (int64_t)size)
        png_error(png, "it is truncated");
    reader->position += (int64_t)size;
}

static png_voidp allocate_memory(png_structp png, png_alloc_size_t size) {
    PngReader *reader = png_get_mem_ptr(png);
    void *memory = malloc(size);
    reader->is_out_of_memory |= !memory;
    return memory;
}

static void handle_error(png_structp png, png_const_charp cause) {
    PngReader *reader = png_get_error_ptr(png);
    if (reader->is_out_of_memory)
        hw_fail_out_of_memory(reader->error, "decoding the PNG file");
    else if (hw_check_input_file(reader->image->file, reader->error))
        hw_fail(reader->error, HW_ERROR_INPUT, "cannot decode the PNG file: %s; copy or render it again", cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp, png_const_charp) {}

/* Skips all ancillary chunks but these. cICP and eXIf are kept raw, since not every libpng 1.6 parses them. */
static void select_chunks(png_structp png) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    static const png_byte parsed[] = "gAMA\0cHRM\0sRGB\0iCCP\0pHYs\0tEXt", raw[] = "cICP\0eXIf";
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, raw, sizeof raw / sizeof "name");
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, parsed, sizeof parsed / sizeof "name");
}

static const png_unknown_chunk *find_raw_chunk(png_structp png, png_infop info, const char *name) {
    png_unknown_chunkp chunks;
    for (int i = 0, count = png_get_unknown_chunks(png, info, &chunks); i < count; i++)
        if (strcmp((const char *)chunks[i].name, name) == 0)
            return &chunks[i];
    return nullptr;
}

/* The specification's precedence is cICP, iCCP, sRGB, then gAMA with cHRM. */
static void read_color_space(png_structp png, png_infop info, HwColorSpace *space) {
    const png_unknown_chunk *cicp = find_raw_chunk(png, info, "cICP");
    if (cicp && cicp->size >= 2) {
        hw_apply_cicp_tags(space, cicp->data[0], cicp->data[1]);
        return;
    }
    png_charp profile_name;
    png_bytep profile;
    png_uint_32 profile_size;
    if (png_get_iCCP(png, info, &profile_name, &(int){}, &profile, &profile_size) &&
        hw_apply_icc_profile(space, profile, profile_size))
        return;
    space->is_tagged = png_get_valid(png, info, PNG_INFO_sRGB | PNG_INFO_gAMA | PNG_INFO_cHRM) != 0;
    if (png_get_valid(png, info, PNG_INFO_sRGB))
        return;
    double encoding_gamma;
    if (png_get_gAMA(png, info, &encoding_gamma) && fabs(1 / encoding_gamma - SRGB_GAMMA) > GAMMA_TOLERANCE) {
        space->transfer = encoding_gamma == 1 ? HW_TRANSFER_LINEAR : HW_TRANSFER_GAMMA;
        space->gamma = 1 / encoding_gamma;
    }
    HwChromaticities *xy = &space->chromaticities;
    png_get_cHRM(png, info, &xy->white[0], &xy->white[1], &xy->red[0], &xy->red[1], &xy->green[0], &xy->green[1],
                 &xy->blue[0], &xy->blue[1]);
}

static void read_pixel_aspect_ratio(png_structp png, png_infop info, HwImageFile *image) {
    png_uint_32 x_density, y_density;
    int unit;
    if (!png_get_pHYs(png, info, &x_density, &y_density, &unit) || x_density == 0 || y_density == 0)
        return;
    /* FFmpeg stores the aspect ratio itself, as a reduced fraction without a unit, where densities belong. */
    bool is_from_ffmpeg = unit == PNG_RESOLUTION_UNKNOWN && av_gcd(x_density, y_density) == 1;
    hw_set_pixel_aspect_ratio(image, is_from_ffmpeg ? (double)x_density / y_density : (double)y_density / x_density);
}

static void read_comment(png_structp png, png_infop info, HwImageFile *image) {
    png_textp texts;
    for (int i = 0, count = png_get_text(png, info, &texts, nullptr); i < count && !image->is_hatchwash_output; i++)
        if (g_ascii_strcasecmp(texts[i].key, "Comment") == 0)
            hw_set_image_comment(image, texts[i].text);
}

static bool read_metadata(png_structp png, png_infop info, HwImageFile *image, GError **error) {
    const png_unknown_chunk *exif = find_raw_chunk(png, info, "eXIf");
    if (exif)
        image->orientation = hw_parse_exif_orientation(exif->data, exif->size);
    image->bits = png_get_bit_depth(png, info);
    if (!hw_set_image_file_layout(image, png_get_image_width(png, info), png_get_image_height(png, info),
                                  png_get_channels(png, info), image->bits == 8 ? HW_SAMPLE_UINT8 : HW_SAMPLE_UINT16,
                                  error))
        return false;
    read_color_space(png, info, &hw_get_part(image, 0)->color_space);
    read_pixel_aspect_ratio(png, info, image);
    read_comment(png, info, image);
    return true;
}

static void read_pixels(png_structp png, png_infop info, int interlace_pass_count, HwImageFile *image) {
    size_t stride = png_get_rowbytes(png, info), height = png_get_image_height(png, info);
    size_t sample_size = image->bits / 8, pixel_size = image->channels->len * sample_size;
    bool transpose = image->orientation.transpose;
    if (height != (size_t)(transpose ? image->width : image->height) ||
        stride != pixel_size * (transpose ? image->height : image->width))
        png_error(png, "it was modified while it was read");
    uint8_t *pixels = png_malloc(png, height * stride);
    image->pixels = pixels;
    image->free_pixels = free;
    for (int pass = 0; pass < interlace_pass_count; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, pixels + y * stride, nullptr);
    png_read_end(png, nullptr);
    for (int i = 0; i < (int)image->channels->len; i++)
        hw_set_channel_data(image, i, pixels + i * sample_size, (ptrdiff_t)pixel_size, (ptrdiff_t)stride);
}

static bool run_reader(png_structp png, png_infop info, PngReader *reader, bool decode_pixels) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, reader, read_bytes);
    png_set_user_limits(png, G_MAXINT32, G_MAXINT32); /* hw_check_size gives the better message */
    png_set_compression_buffer_size(png, READ_BUFFER_SIZE);
    select_chunks(png);
    png_read_info(png, info);
    if (reader->is_out_of_memory)
        return hw_fail_out_of_memory(reader->error, "decoding the PNG file");
    if (!hw_check_size(png_get_image_width(png, info), png_get_image_height(png, info), HW_ERROR_INPUT, reader->error))
        return false;
    png_set_expand(png);
    png_set_swap(png);
    int interlace_pass_count = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (!decode_pixels)
        return read_metadata(png, info, reader->image, reader->error);
    read_pixels(png, info, interlace_pass_count, reader->image);
    return true;
}

static bool read_png(HwImageFile *image, bool decode_pixels, GError **error) {
    PngReader reader = {.image = image, .error = error};
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &reader, handle_error, ignore_warning, &reader,
                                               allocate_memory, nullptr);
    png_infop info = png_create_info_struct(png);
    bool success =
        info ? run_reader(png, info, &reader, decode_pixels) : hw_fail_out_of_memory(error, "decoding the PNG file");
    png_destroy_read_struct(&png, &info, nullptr);
    return success;
}

static bool load_png_pixels(HwImageFile *image, GError **error) {
    return read_png(image, true, error);
}

bool hw_read_png_header(HwImageFile *image, GError **error) {
    image->load_pixels = load_png_pixels;
    return read_png(image, false, error);
}
