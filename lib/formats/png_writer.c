/* libpng writes the chunks. libdeflate compresses the pixels, since it is much faster than libpng's zlib. */
#include "formats/png_writer.h"

#include "core/simd.h"

#include <errno.h>
#include <libdeflate.h>
#include <math.h>
#include <png.h>
#include <string.h>

constexpr int COMPRESSION_LEVEL = 1;
constexpr size_t MAX_IDAT_SIZE = 1 << 24;
/* A chunk's length, type and CRC; and an upper bound for the signature, IHDR, sRGB, pHYs, IEND and the comment's
 * keyword. */
constexpr size_t CHUNK_OVERHEAD = 12;
constexpr size_t MAX_HEADER_SIZE = 256;

/* The bytes of an HwImage pixel that go into the file, in file order. */
typedef struct {
    int size;
    uint8_t offsets[8];
} PixelLayout;

typedef struct {
    uint8_t *data;
    size_t size, capacity;
} OutputBuffer;

typedef struct {
    int width, height, bit_depth, color_type;
} PngHeader;

static int get_sample_size(const HwImage *image) {
    return image->format == HW_IMAGE_RGBA16 ? 2 : 1;
}

static PixelLayout compute_pixel_layout(const HwImage *image, const HwPngSpec *spec) {
    PixelLayout layout = {};
    int sample_size = get_sample_size(image);
    const bool is_written[4] = {true, !spec->gray, !spec->gray, spec->alpha};
    for (int channel = 0; channel < 4; channel++)
        for (int i = 0; is_written[channel] && i < sample_size; i++)
            layout.offsets[layout.size++] =
                channel * sample_size + (G_BYTE_ORDER == G_BIG_ENDIAN ? i : sample_size - 1 - i);
    return layout;
}

/* PNG's Up filter subtracts the byte above. This is the fast path from RGBA8 to RGB8. */
HW_VECTORIZED static void apply_up_filter_rgb8(uint8_t *restrict output, const uint8_t *row, const uint8_t *row_above,
                                               size_t width) {
    for (size_t x = 0; x < width; x++)
        for (int channel = 0; channel < 3; channel++)
            output[3 * x + channel] = row[4 * x + channel] - row_above[4 * x + channel];
}

static void apply_up_filter(uint8_t *restrict output, const uint8_t *row, const uint8_t *row_above,
                            const PngHeader *header, PixelLayout layout) {
    int pixel_size = 4 * header->bit_depth / 8;
    for (int x = 0; x < header->width; x++, row += pixel_size, row_above += pixel_size)
        for (int i = 0; i < layout.size; i++)
            *output++ = row[layout.offsets[i]] - row_above[layout.offsets[i]];
}

/* Returns null if memory runs out. */
static GBytes *compress_bytes(const uint8_t *bytes, size_t size) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    size_t capacity = libdeflate_zlib_compress_bound(compressor, size);
    uint8_t *compressed = compressor ? g_try_malloc(capacity) : nullptr;
    size_t compressed_size = compressed ? libdeflate_zlib_compress(compressor, bytes, size, compressed, capacity) : 0;
    libdeflate_free_compressor(compressor);
    return compressed ? g_bytes_new_take(compressed, compressed_size) : nullptr;
}

/* Returns row `y` of the file, which is built in `buffer` if it has margins. */
static const uint8_t *get_file_row(const HwImage *image, const HwPngSpec *spec, int y, uint8_t *buffer) {
    size_t pixel_size = 4 * (size_t)get_sample_size(image);
    bool is_margin = y < spec->top || y >= spec->top + image->height;
    const uint8_t *row = is_margin ? nullptr : image->data[0] + (size_t)(y - spec->top) * image->stride[0];
    if (row && spec->left + spec->right == 0)
        return row;
    memset(buffer, spec->alpha ? 0 : 0xff, pixel_size * (spec->left + image->width + spec->right));
    if (row)
        memcpy(buffer + pixel_size * spec->left, row, pixel_size * image->width);
    return buffer;
}

/* Returns the content of the IDAT chunks, or null if memory runs out. */
static GBytes *compress_pixels(const HwImage *image, const HwPngSpec *spec, const PngHeader *header) {
    PixelLayout layout = compute_pixel_layout(image, spec);
    size_t filtered_stride = 1 + (size_t)header->width * layout.size;
    size_t row_size = 4 * (size_t)get_sample_size(image) * header->width;
    g_autofree uint8_t *filtered = g_try_malloc_n(header->height, filtered_stride);
    g_autofree uint8_t *buffers = g_try_malloc0_n(2, row_size);
    if (!filtered || !buffers)
        return nullptr;
    const uint8_t *row_above = buffers + row_size;
    for (int y = 0; y < header->height; y++) {
        const uint8_t *row = get_file_row(image, spec, y, buffers + y % 2 * row_size);
        uint8_t *output = filtered + y * filtered_stride;
        output[0] = PNG_FILTER_VALUE_UP;
        if (layout.size == 3)
            apply_up_filter_rgb8(output + 1, row, row_above, header->width);
        else
            apply_up_filter(output + 1, row, row_above, header, layout);
        row_above = row;
    }
    return compress_bytes(filtered, filtered_stride * header->height);
}

static void append_bytes(png_structp png, png_bytep bytes, size_t size) {
    OutputBuffer *buffer = png_get_io_ptr(png);
    if (size > buffer->capacity - buffer->size)
        png_error(png, "the output buffer is too small");
    memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
}

static void handle_error(png_structp png, png_const_charp message) {
    if (errno == ENOMEM)
        hw_fail_out_of_memory(png_get_error_ptr(png), "encoding the PNG file");
    else
        hw_fail(png_get_error_ptr(png), HW_ERROR_INTERNAL, "libpng cannot encode the image: %s", message);
    png_longjmp(png, 1);
}

static void write_chunks(png_structp png, png_infop info, const PngHeader *header, const HwPngSpec *spec,
                         GBytes *idat) {
    constexpr double METERS_PER_INCH = 0.0254;
    png_set_IHDR(png, info, header->width, header->height, header->bit_depth, header->color_type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_uint_32 pixels_per_meter = lround(spec->dpi / METERS_PER_INCH);
    if (pixels_per_meter > 0)
        png_set_pHYs(png, info, pixels_per_meter, pixels_per_meter, PNG_RESOLUTION_METER);
    if (spec->comment) {
        png_text text = {.compression = PNG_TEXT_COMPRESSION_NONE, .key = "Comment", .text = (char *)spec->comment};
        png_set_text(png, info, &text, 1);
    }
    png_write_info(png, info);
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(idat, &size);
    for (size_t offset = 0; offset < size; offset += MAX_IDAT_SIZE)
        png_write_chunk(png, (png_const_bytep) "IDAT", bytes + offset, MIN(size - offset, MAX_IDAT_SIZE));
    png_write_chunk(png, (png_const_bytep) "IEND", nullptr, 0);
}

static bool run_writer(png_structp png, png_infop info, const PngHeader *header, const HwPngSpec *spec, GBytes *idat) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_chunks(png, info, header, spec, idat);
    return true;
}

/* `idat` is null if memory has run out. */
static GBytes *write_file(const PngHeader *header, const HwPngSpec *spec, GBytes *idat, GError **error) {
    size_t idat_size = idat ? g_bytes_get_size(idat) : 0;
    size_t capacity = MAX_HEADER_SIZE + (spec->comment ? strlen(spec->comment) : 0) + idat_size +
                      (idat_size / MAX_IDAT_SIZE + 1) * CHUNK_OVERHEAD;
    g_autofree uint8_t *bytes = idat ? g_try_malloc(capacity) : nullptr;
    OutputBuffer buffer = {.data = bytes, .capacity = capacity};

    errno = 0;
    png_structp png = bytes ? png_create_write_struct(PNG_LIBPNG_VER_STRING, error, handle_error, nullptr) : nullptr;
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &buffer, append_bytes, nullptr);
    bool success =
        info ? run_writer(png, info, header, spec, idat) : hw_fail_out_of_memory(error, "encoding the PNG file");
    png_destroy_write_struct(&png, &info);
    return success ? g_bytes_new_take(g_steal_pointer(&bytes), buffer.size) : nullptr;
}

GBytes *hw_encode_png(const HwImage *image, const HwPngSpec *spec, GError **error) {
    g_return_val_if_fail(image->format != HW_IMAGE_YUV420, nullptr);
    int color_type = (spec->gray ? 0 : PNG_COLOR_MASK_COLOR) | (spec->alpha ? PNG_COLOR_MASK_ALPHA : 0);
    PngHeader header = {spec->left + image->width + spec->right, spec->top + image->height + spec->bottom,
                        8 * get_sample_size(image), color_type};
    g_autoptr(GBytes) idat = compress_pixels(image, spec, &header);
    return write_file(&header, spec, idat, error);
}

GBytes *hw_encode_bilevel_png(const HwBitmap *bitmap, const HwPngSpec *spec, GError **error) {
    size_t stride = bitmap->stride, size = (1 + stride) * bitmap->height;
    g_autofree uint8_t *rows = g_try_malloc0(size); /* each starts with PNG_FILTER_VALUE_NONE */
    for (size_t y = 0; rows && y < (size_t)bitmap->height; y++)
        for (size_t i = 0; i < stride; i++)
            rows[y * (1 + stride) + 1 + i] = ~bitmap->bits[y * stride + i];
    g_autoptr(GBytes) idat = rows ? compress_bytes(rows, size) : nullptr;
    return write_file(&(PngHeader){bitmap->width, bitmap->height, 1, PNG_COLOR_TYPE_GRAY}, spec, idat, error);
}
