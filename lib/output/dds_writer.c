#include "output/dds_writer.h"

#include <stdint.h>

/* The names are those of the Direct3D documentation. */
enum : uint32_t {
    DDSD_CAPS = 0x1,
    DDSD_HEIGHT = 0x2,
    DDSD_WIDTH = 0x4,
    DDSD_PITCH = 0x8,
    DDSD_PIXELFORMAT = 0x1000,
    DDSD_MIPMAPCOUNT = 0x20000,
    DDPF_ALPHAPIXELS = 0x1,
    DDPF_RGB = 0x40,
    DDSCAPS_COMPLEX = 0x8,
    DDSCAPS_TEXTURE = 0x1000,
    DDSCAPS_MIPMAP = 0x400000,
};

constexpr uint32_t MAGIC = 0x20534444; /* "DDS " */
constexpr uint32_t BYTES_PER_TEXEL = 4;

typedef struct {
    uint32_t size, flags, four_cc, bit_count, red_mask, green_mask, blue_mask, alpha_mask;
} PixelFormat;

typedef struct {
    uint32_t size, flags, height, width, pitch, depth, level_count, reserved[11];
    PixelFormat pixel_format;
    uint32_t caps[4], reserved2;
} Header;
static_assert(sizeof(Header) == 124);

static void append_word(GByteArray *file, uint32_t word) {
    g_byte_array_append(file, (const uint8_t *)&(uint32_t){GUINT32_TO_LE(word)}, sizeof word);
}

GBytes *hw_encode_dds(const GByteArray *texels, int size, int level_count) {
    const union {
        Header header;
        uint32_t words[sizeof(Header) / sizeof(uint32_t)];
    } start = {{.size = sizeof(Header),
                .flags = DDSD_CAPS | DDSD_HEIGHT | DDSD_WIDTH | DDSD_PITCH | DDSD_PIXELFORMAT | DDSD_MIPMAPCOUNT,
                .height = size,
                .width = size,
                .pitch = BYTES_PER_TEXEL * size,
                .level_count = level_count,
                .pixel_format = {sizeof(PixelFormat), DDPF_RGB | DDPF_ALPHAPIXELS, 0, 8 * BYTES_PER_TEXEL, 0xff0000,
                                 0xff00, 0xff, 0xff000000},
                .caps = {DDSCAPS_COMPLEX | DDSCAPS_TEXTURE | DDSCAPS_MIPMAP}}};
    GByteArray *file = g_byte_array_new();
    append_word(file, MAGIC);
    for (size_t i = 0; i < G_N_ELEMENTS(start.words); i++)
        append_word(file, start.words[i]);
    g_byte_array_append(file, texels->data, texels->len);
    return g_byte_array_free_to_bytes(file);
}
