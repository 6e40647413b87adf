/* hatchwash tam: writes a tonal art map. */
#include "commands.h"

#include <hatchwash/tonal_art_map.h>

/* The library checks the ranges, which depend on the size. These bounds only exclude zero, its default value. */
static bool parse_spec(const CliSession *session, HatchwashTonalArtMapSpec *spec, GError **error) {
    const CliArguments *arguments = &session->arguments;
    int64_t size = spec->size, level_count = spec->level_count;
    bool valid = cli_get_integer_option(arguments, "size", 1, INT_MAX, &size, error) &&
                 cli_get_integer_option(arguments, "levels", 1, INT_MAX, &level_count, error) &&
                 cli_get_number_option(arguments, "length", true, &spec->length, error) &&
                 cli_get_number_option(arguments, "width", true, &spec->width, error) &&
                 cli_get_number_option(arguments, "density", true, &spec->density, error) &&
                 cli_get_number_option(arguments, "angle", false, &spec->angle, error) &&
                 cli_get_number_option(arguments, "cross", false, &spec->cross, error) &&
                 cli_get_number_option(arguments, "roughness", false, &spec->roughness, error) &&
                 cli_get_seed(session, &spec->seed, error);
    spec->size = (int)size;
    spec->level_count = (int)level_count;
    return valid;
}

static bool run_tam(CliSession *session, GError **error) {
    HatchwashTonalArtMapSpec spec = hatchwash_get_default_tonal_art_map_spec();
    const char *path;
    return cli_get_output_path(session, &path, error) && parse_spec(session, &spec, error) &&
           cli_check_status(session->context, hatchwash_write_tonal_art_map(session->context, &spec, path), error);
}

static const CliOption options[] = {
    {"output", "FILE", "A .dds file, or a directory for PNG images", CLI_REPEATABLE, 'o'},
    {"size", "PIXELS", "Size of the largest mip level, a power of two from 32 to 4096 (default: 512)"},
    {"levels", "N", "Number of mip levels (default: all, down to one pixel)"},
    {"length", "PIXELS", "Stroke length in the largest level (default: size / 5)"},
    {"width", "PIXELS", "Stroke width in every level (default: 1.6)"},
    {"density", "FRACTION", "Ink coverage of the darkest tone (default: 0.8)"},
    {"angle", "DEGREES", "Stroke angle, counterclockwise from horizontal (default: 0)"},
    {"cross", "DEGREES", "Relative angle of the crossing strokes, or 0 for none (default: 90)"},
    {"roughness", "AMOUNT", "Irregularity of the strokes, from 0 to 2 (default: 0.7)"},
    {"seed", "N", "Random seed (default: 0)"},
    {}};
static const CliOptionGroup *const groups[] = {
    &(const CliOptionGroup){"Options", "output size levels length width density angle cross roughness seed help"},
    nullptr};

const CliCommand cli_tam_command = {
    .syntax = {.name = "tam",
               .usage = "-o DIRECTORY|FILE.dds [OPTION]...",
               .description =
                   "Generates a tileable tonal art map: six tones of hatching, separate and packed into RGB,\n"
                   "with their mip levels. FILE.dds gets the three light tones, and FILE-dark.dds the others.",
               .examples = "  hatchwash tam -o map --width 2.5 --length 60\n"
                           "  hatchwash tam -o hatch.dds\n"
                           "  hatchwash render shot.exr -p tonal-hatch -o shot.png \\\n"
                           "      --set texture.packed=map/packed-1.png,map/packed-2.png\n",
               .options = options,
               .groups = groups},
    .summary = "Generate a tileable tonal art map",
    .run = run_tam};
