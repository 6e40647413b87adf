/* hatchwash_write_tonal_art_map. */
#include "texture/tonal_art_map.h"
#include "context.h"
#include "formats/png_writer.h"
#include "output/atomic_file.h"
#include "output/dds_writer.h"

#include <hatchwash/tonal_art_map.h>

constexpr int MAX_SIZE = 4096;
constexpr int TONES_PER_PACKED_IMAGE = 3;
constexpr int UNCROSSED_TONE_COUNT = 3;
constexpr double DEFAULT_STROKES_PER_SIDE = 5;

HatchwashTonalArtMapSpec hatchwash_get_default_tonal_art_map_spec(void) {
    return (HatchwashTonalArtMapSpec){.size = 512, .width = 1.6, .density = 0.8, .cross = 90, .roughness = 0.7};
}

/* The minimum width and length grow with the size, which bounds the number of strokes. */
static bool check_spec(const HatchwashTonalArtMapSpec *spec, GError **error) {
    if (spec->size < HW_TAM_MIN_STROKED_SIZE || spec->size > MAX_SIZE || spec->size & (spec->size - 1))
        return hw_fail(error, HW_ERROR_USAGE, "--size %d: expected a power of two from %d to %d", spec->size,
                       HW_TAM_MIN_STROKED_SIZE, MAX_SIZE);
    const struct {
        const char *option;
        double value, min, max;
    } ranges[] = {
        {"levels", spec->level_count, 1, g_bit_storage(spec->size)},
        {"width", spec->width, MAX(0.5, (double)spec->size / MAX_SIZE), spec->size / 16.0},
        {"length", spec->length, MAX(MAX(4, spec->size / 64.0), spec->width), spec->size},
        {"density", spec->density, 0.05, 0.95},
        {"angle", spec->angle, -360, 360},
        {"cross", spec->cross, -180, 180},
        {"roughness", spec->roughness, 0, 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (!(ranges[i].value >= ranges[i].min && ranges[i].value <= ranges[i].max))
            return hw_fail(error, HW_ERROR_USAGE, "--%s %g: expected a number from %g to %g", ranges[i].option,
                           ranges[i].value, ranges[i].min, ranges[i].max);
    return true;
}

static HwTexture *generate_map(const HatchwashTonalArtMapSpec *spec) {
    HwTonalArtMapSpec map = {.size = spec->size,
                             .level_count = spec->level_count,
                             .tone_count = HW_TAM_TONE_COUNT,
                             .uncrossed_tone_count = spec->cross == 0 ? HW_TAM_TONE_COUNT : UNCROSSED_TONE_COUNT,
                             .length = spec->length,
                             .width = spec->width,
                             .angle = spec->angle,
                             .cross_angle = spec->cross,
                             .roughness = spec->roughness,
                             .seed = spec->seed};
    for (int tone = 0; tone < HW_TAM_TONE_COUNT; tone++)
        map.coverage[tone] = spec->density * (tone + 1) / HW_TAM_TONE_COUNT;
    return hw_create_tonal_art_map(&map);
}

/* Writes one tone as a grayscale PNG, or TONES_PER_PACKED_IMAGE tones as the channels of an RGB PNG. */
static bool write_tones(const HwTexture *map, int level, int first_tone, int tone_count, const char *directory,
                        GError **error) {
    int size = map->width >> level;
    g_autoptr(HwImage) image = hw_create_image(HW_IMAGE_RGBA8, size, size);
    for (int channel = 0; channel < 4; channel++) {
        const uint8_t *texels = hw_get_tone_texels(map, level, first_tone + channel % tone_count);
        for (size_t y = 0; y < (size_t)size; y++)
            for (size_t x = 0; x < (size_t)size; x++)
                image->data[0][y * image->stride[0] + 4 * x + channel] = texels[4 * (y * size + x)];
    }
    bool gray = tone_count == 1;
    g_autofree char *subdirectory = level ? g_strdup_printf("mip-%d", level) : g_strdup("");
    g_autofree char *name = g_strdup_printf("%s-%d.png", gray ? "tone" : "packed", first_tone / tone_count + 1);
    g_autofree char *path = g_build_filename(directory, subdirectory, name, nullptr);
    g_autoptr(GBytes) png = hw_encode_png(image, &(HwPngSpec){.gray = gray}, error);
    return png && hw_save_atomic_file(path, png, error);
}

/* Writes TONES_PER_PACKED_IMAGE tones as R, G and B, with their mip levels. */
static bool write_dds(const HwTexture *map, int level_count, int first_tone, const char *path, GError **error) {
    g_autoptr(GByteArray) bgra = g_byte_array_new();
    for (int level = 0; level < level_count; level++) {
        size_t size = map->width >> level, byte_count = 4 * size * size;
        g_byte_array_set_size(bgra, bgra->len + byte_count);
        uint8_t *output = memset(bgra->data + bgra->len - byte_count, UINT8_MAX, byte_count);
        for (int channel = 0; channel < TONES_PER_PACKED_IMAGE; channel++) {
            const uint8_t *texels = hw_get_tone_texels(map, level, first_tone + channel);
            for (size_t i = 0; i < byte_count; i += 4)
                output[i + 2 - channel] = texels[i];
        }
    }
    g_autoptr(GBytes) dds = hw_encode_dds(bgra, map->width, level_count);
    return hw_save_atomic_file(path, dds, error);
}

static bool write_dds_pair(const HwTexture *map, int level_count, const char *path, GError **error) {
    const char *extension = strrchr(path, '.');
    g_autofree char *dark_path = g_strdup_printf("%.*s-dark%s", (int)(extension - path), path, extension);
    return write_dds(map, level_count, 0, path, error) &&
           write_dds(map, level_count, TONES_PER_PACKED_IMAGE, dark_path, error);
}

static bool write_map(HatchwashTonalArtMapSpec spec, const char *path, GError **error) {
    if (!*path)
        return hw_fail(error, HW_ERROR_USAGE, "the output directory's name is empty");
    if (spec.level_count == 0)
        spec.level_count = (int)g_bit_storage(spec.size);
    if (spec.length == 0)
        spec.length = spec.size / DEFAULT_STROKES_PER_SIDE;
    if (!check_spec(&spec, error))
        return false;
    g_autoptr(HwTexture) map = generate_map(&spec);
    g_autofree char *lowercase_path = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(lowercase_path, ".dds"))
        return write_dds_pair(map, spec.level_count, path, error);
    for (int level = 0; level < spec.level_count; level++)
        for (int tone = 0; tone < HW_TAM_TONE_COUNT; tone++)
            if (!write_tones(map, level, tone, 1, path, error) ||
                (tone % TONES_PER_PACKED_IMAGE == 0 &&
                 !write_tones(map, level, tone, TONES_PER_PACKED_IMAGE, path, error)))
                return false;
    return true;
}

HatchwashStatus hatchwash_write_tonal_art_map(HatchwashContext *context, const HatchwashTonalArtMapSpec *spec,
                                              const char *path) {
    if (hw_begin_call(context) && HW_REQUIRE(context, spec) && HW_REQUIRE(context, path))
        write_map(*spec, path, &context->error);
    return hw_get_call_status(context);
}
