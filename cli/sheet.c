/* hatchwash sheet: renders one frame with each preset, or with each value of some parameters. */
#include "commands.h"
#include "console.h"

#include <hatchwash/contact_sheet.h>

/* A longer list of values for a single parameter and preset wraps into a nearly square grid. */
constexpr int MAX_SINGLE_ROW_LENGTH = 3;

static GPtrArray *create_variant_list(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

/* A variant is a null-terminated list of assignments. Returns the Cartesian product of `variants` and the values of
 * one --vary option, cut off soon after the tile limit. */
static GPtrArray *multiply_variants(const GPtrArray *variants, const char *option, int *value_count, GError **error) {
    g_auto(GStrv) parts = g_strsplit(option, "=", 2);
    if (g_strv_length(parts) != 2 || !*parts[1]) {
        cli_fail(error, HATCHWASH_ERROR_USAGE, "--vary %s: expected NAME.KEY=A,B,C, such as outline.width=1,2,4",
                 option);
        return nullptr;
    }
    g_auto(GStrv) values = g_strsplit(parts[1], ",", -1);
    *value_count = (int)g_strv_length(values);
    GPtrArray *product = create_variant_list();
    for (unsigned i = 0; i < variants->len && product->len <= HATCHWASH_MAX_TILE_COUNT; i++) {
        for (char **value = values; *value; value++) {
            g_autoptr(GStrvBuilder) variant = g_strv_builder_new();
            g_autofree char *assignment = g_strconcat(parts[0], "=", g_strstrip(*value), nullptr);
            g_strv_builder_addv(variant, variants->pdata[i]);
            g_strv_builder_add(variant, assignment);
            g_ptr_array_add(product, g_strv_builder_end(variant));
        }
    }
    return product;
}

static bool check_overlaps(const CliArguments *arguments, const char *const *option, GError **error) {
    for (const char *const *later = option + 1; *later; later++)
        if (cli_assign_same_parameter(*option, *later))
            return cli_fail(error, HATCHWASH_ERROR_USAGE, "--vary %s and --vary %s name the same parameter; merge them",
                            *option, *later);
    for (const char *const *assignment = cli_get_option_values(arguments, "set"); *assignment; assignment++)
        if (cli_assign_same_parameter(*option, *assignment))
            cli_print_message("--vary %s overrides --set %s", *option, *assignment);
    return true;
}

/* `column_count` gets the number of values of the last --vary. */
static GPtrArray *list_variants(const CliArguments *arguments, int *column_count, GError **error) {
    g_autoptr(GPtrArray) variants = create_variant_list();
    g_ptr_array_add(variants, g_new0(char *, 1));
    for (const char *const *option = cli_get_option_values(arguments, "vary"); variants && *option; option++) {
        g_autoptr(GPtrArray) previous = variants;
        variants = check_overlaps(arguments, option, error) ? multiply_variants(previous, *option, column_count, error)
                                                            : nullptr;
    }
    return g_steal_pointer(&variants);
}

/* Sets the tiles of one variant. The tiles are sorted by preset, then by variant. */
static bool create_variant_tiles(const CliSession *session, const GPtrArray *variants, unsigned index, GArray *tiles,
                                 GError **error) {
    char **assignments = variants->pdata[index];
    const char *const default_preset[] = {HATCHWASH_DEFAULT_PRESET, nullptr};
    g_autoptr(GPtrArray) presets =
        cli_load_presets(session, *assignments ? default_preset : hatchwash_get_builtin_preset_names(), error);
    if (!presets || !cli_set_parameters(session, presets, (const char *const *)assignments, error))
        return false;
    if ((size_t)presets->len * variants->len > HATCHWASH_MAX_TILE_COUNT)
        return cli_fail(error, HATCHWASH_ERROR_USAGE,
                        "a contact sheet has at most %d tiles; give fewer presets or values", HATCHWASH_MAX_TILE_COUNT);
    g_array_set_size(tiles, presets->len * variants->len);
    g_autofree char *values = g_strjoinv("  ", assignments);
    for (unsigned i = 0; i < presets->len; i++) {
        HatchwashPreset *preset = g_steal_pointer(&presets->pdata[i]);
        g_array_index(tiles, HatchwashTile, i * variants->len + index) = (HatchwashTile){
            preset, g_strconcat(hatchwash_get_preset_name(preset), *values ? ":  " : "", values, nullptr)};
    }
    return true;
}

static void clear_tile(void *data) {
    HatchwashTile *tile = data;
    hatchwash_free_preset(tile->preset);
    g_free((void *)tile->label);
}

/* Returns a zero-terminated array of HatchwashTile. */
static GArray *create_tiles(const CliSession *session, int *column_count, GError **error) {
    g_autoptr(GPtrArray) variants = list_variants(&session->arguments, column_count, error);
    if (!variants)
        return nullptr;
    g_autoptr(GArray) tiles = g_array_new(true, true, sizeof(HatchwashTile));
    g_array_set_clear_func(tiles, clear_tile);
    for (unsigned i = 0; i < variants->len; i++)
        if (!create_variant_tiles(session, variants, i, tiles, error))
            return nullptr;
    if (*column_count == (int)tiles->len && *column_count > MAX_SINGLE_ROW_LENGTH)
        *column_count = 0;
    return g_steal_pointer(&tiles);
}

static bool run_sheet(CliSession *session, GError **error) {
    HatchwashContactSheetSpec spec = {.shot = cli_get_shot_spec(session),
                                      .tile_size = cli_get_option(&session->arguments, "size")};
    if (!cli_get_output_path(session, &spec.output_path, error) || !cli_get_seed(session, &spec.seed, error) ||
        !cli_open_device(session, error))
        return false;
    g_autoptr(GArray) tiles = create_tiles(session, &spec.column_count, error);
    if (!tiles)
        return false;
    spec.tiles = (const HatchwashTile *)tiles->data;
    if (!cli_check_status(session->context, hatchwash_write_contact_sheet(session->context, session->device, &spec),
                          error))
        return false;
    cli_print_message("wrote %s: %u tile%s, on %s", spec.output_path, tiles->len, tiles->len == 1 ? "" : "s",
                      cli_get_device_name(session));
    return true;
}

static const CliOption options[] = {
    {"output", "FILE", "Output path, ending in .png or .jpg", CLI_REPEATABLE, 'o'},
    {"vary", "NAME.KEY=A,B,C", "Render one tile per value; given twice, a grid", CLI_REPEATABLE},
    {"frames", "N", "Frame to render (default: the first)"},
    {"size", "SIZE", "Tile size, such as 640x360, x360 or 25% (default: 960 on the longer side)"},
    {}};
static const CliOptionGroup *const groups[] = {
    &(const CliOptionGroup){"Common Options", "output preset vary frames size set override seed help"},
    &(const CliOptionGroup){"Execution Options", "device threads progress"}, CLI_SHOT_GROUPS, nullptr};

const CliCommand cli_sheet_command = {
    .syntax = {.name = "sheet",
               .usage = "[INPUT] -o SHEET.png [OPTION]...",
               .description =
                   "Renders one frame into a contact sheet of labeled tiles: with every built-in preset, with\n"
                   "those of -p, or with each value of a parameter.",
               .examples = "  hatchwash sheet shot.0042.exr -o presets.png\n"
                           "  hatchwash sheet 'shot.####.exr' --frames 42 -p ink --vary outline.width=1,2,4 "
                           "-o widths.png\n",
               .options = options,
               .groups = groups,
               .max_operand_count = 1},
    .summary = "Compare presets or parameter values in a contact sheet",
    .run = run_sheet};
