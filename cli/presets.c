/* hatchwash presets: lists the presets, prints or bundles one, or prints the reference of all keys. */
#include "commands.h"
#include "console.h"

/* A preset file may not be valid UTF-8, which JSON requires. */
static json_t *create_json_text(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : nullptr;
    return valid ? json_string(valid) : json_null();
}

typedef struct {
    HatchwashContext *context;
    bool names_only;
    json_t *json; /* null to print lines */
} Listing;

/* `path` is null for a built-in preset. A file that does not load is reported, and left out. */
static void list_preset(const Listing *listing, const char *name, const char *path) {
    g_autoptr(HatchwashPreset) preset = nullptr;
    if (hatchwash_load_preset(listing->context, path ? path : name, &preset) != HATCHWASH_OK) {
        cli_print_message("%s", hatchwash_get_error(listing->context));
        return;
    }
    const char *description = hatchwash_get_preset_description(preset);
    if (listing->json) {
        json_array_append_new(listing->json, json_pack("{so so so*}", "name", create_json_text(name), "description",
                                                       create_json_text(description), "path",
                                                       path ? create_json_text(path) : nullptr));
        return;
    }
    g_autofree char *line = listing->names_only ? g_strdup(name)
                            : path              ? g_strdup_printf("%-12s %s (%s)", name, description, path)
                                                : g_strdup_printf("%-12s %s", name, description);
    g_autofree char *escaped_line = cli_escape_text(line);
    cli_print_result("%s\n", escaped_line);
}

static void list_preset_file(const HatchwashPresetFile *file, void *listing) {
    if (file->is_hidden)
        cli_warn_about_hidden_preset(file);
    else
        list_preset(listing, file->name, file->path);
}

static void list_presets(HatchwashContext *context, bool as_json, bool names_only) {
    json_auto_t *json = as_json ? json_array() : nullptr;
    Listing listing = {context, names_only, json};
    for (const char *const *name = hatchwash_get_builtin_preset_names(); *name; name++)
        list_preset(&listing, *name, nullptr);
    hatchwash_list_search_path_presets(list_preset_file, &listing);
    if (as_json)
        cli_print_json(json);
}

/* Returns null unless standard output is a file. Presets resolve ".." without following symbolic links, so below the
 * working directory the result is spelled like that directory. */
static char *get_standard_output_directory(void) {
    g_autofree char *path = realpath("/dev/stdout", nullptr), *working_directory = realpath(".", nullptr);
    if (!path || !working_directory || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return nullptr;
    g_autofree char *prefix = g_strconcat(working_directory, "/", nullptr);
    return g_path_get_dirname(g_str_has_prefix(path, prefix) ? path + strlen(prefix) : path);
}

static HatchwashStatus format_preset(HatchwashContext *context, const char *name, char **text) {
    g_autoptr(HatchwashPreset) preset = nullptr;
    g_autofree char *directory = get_standard_output_directory();
    HatchwashStatus status = hatchwash_load_preset(context, name, &preset);
    return status == HATCHWASH_OK ? hatchwash_format_relative_preset(context, preset, directory, text) : status;
}

static bool bundle_preset(HatchwashContext *context, const char *name, const char *directory, GError **error) {
    g_autoptr(HatchwashPreset) preset = nullptr;
    if (!cli_check_status(context, hatchwash_load_preset(context, name, &preset), error) ||
        !cli_check_status(context, hatchwash_bundle_preset(context, preset, directory), error))
        return false;
    cli_print_message("wrote %s/%s.ini", directory, hatchwash_get_preset_name(preset));
    return true;
}

static void append_parameter(const HatchwashParameter *parameter, void *list) {
    json_t *choices = parameter->choices ? json_array() : json_null();
    for (const char *const *choice = parameter->choices; choice && *choice; choice++)
        json_array_append_new(choices, create_json_text(*choice));
    json_array_append_new(
        list, json_pack("{so ss ss ss so so so sf sf so so sb sb}", "section", create_json_text(parameter->section),
                        "section_type", parameter->section_type, "key", parameter->key, "type", parameter->type,
                        "value", create_json_text(parameter->value), "default",
                        create_json_text(parameter->default_value), "help", create_json_text(parameter->help), "min",
                        parameter->min, "max", parameter->max, "unit", create_json_text(parameter->unit), "choices",
                        choices, "keyframes", parameter->takes_keyframes, "mix", parameter->takes_mix));
}

static bool print_parameters(HatchwashContext *context, const char *name, GError **error) {
    g_autoptr(HatchwashPreset) preset = nullptr;
    if (!cli_check_status(context, hatchwash_load_preset(context, name, &preset), error))
        return false;
    json_t *parameters = json_array();
    hatchwash_list_parameters(preset, append_parameter, parameters);
    json_auto_t *result =
        json_pack("{so so so}", "name", create_json_text(hatchwash_get_preset_name(preset)), "description",
                  create_json_text(hatchwash_get_preset_description(preset)), "parameters", parameters);
    cli_print_json(result);
    return true;
}

static bool run_presets(CliSession *session, GError **error) {
    const CliArguments *arguments = &session->arguments;
    const char *operand = arguments->operands[0];
    bool as_json = cli_get_option(arguments, "json") != nullptr;
    bool names_only = cli_get_option(arguments, "names") != nullptr;
    const char *reference = cli_get_option(arguments, "reference");
    const char *bundle_directory = cli_get_option(arguments, "bundle");
    if (bundle_directory)
        return operand && !as_json && !names_only && !reference
                   ? bundle_preset(session->context, operand, bundle_directory, error)
                   : cli_fail(error, HATCHWASH_ERROR_USAGE, "--bundle takes one PRESET, and no other option");
    if (as_json && operand && !names_only && !reference)
        return print_parameters(session->context, operand, error);
    if (as_json + names_only + (reference || operand) > 1 || (reference && *reference && operand))
        return cli_fail(error, HATCHWASH_ERROR_USAGE,
                        "give only one of PRESET, --json, --names and --reference [SECTION]");
    if (!reference && !operand) {
        list_presets(session->context, as_json, names_only);
        return true;
    }

    g_autofree char *text = nullptr;
    HatchwashStatus status =
        reference ? hatchwash_format_preset_reference(session->context, *reference ? reference : operand, &text)
                  : format_preset(session->context, operand, &text);
    if (status == HATCHWASH_OK)
        cli_print_result("%s", text);
    return cli_check_status(session->context, status, error);
}

static const CliOption options[] = {
    {"reference", nullptr, "Print the keys of SECTION, or of all sections, as Markdown", CLI_OPTIONAL_VALUE},
    {"bundle", "DIRECTORY", "Copy PRESET there, with its textures, LUTs and layer files"},
    {"names", nullptr, "List only the names"},
    {"json", nullptr, "Print the list, or the parameters of PRESET, as JSON"},
    {}};
static const CliOptionGroup *const groups[] = {&(const CliOptionGroup){"Options", "reference bundle names json help"},
                                               nullptr};

const CliCommand cli_presets_command = {
    .syntax = {.name = "presets",
               .usage = "[PRESET [--json | --bundle DIRECTORY] | --reference [SECTION] | --names | --json]",
               .description =
                   "Lists the presets, or prints one as a commented file to edit. Besides the built-in ones, it\n"
                   "finds those in HATCHWASH_PRESET_PATH and ~/.config/hatchwash/presets.",
               .examples = "  hatchwash presets\n"
                           "  hatchwash presets ink > my.ini\n"
                           "  hatchwash presets my.ini --bundle shared\n"
                           "  hatchwash presets --reference hatch\n",
               .options = options,
               .groups = groups,
               .max_operand_count = 1},
    .summary = "List the presets, or print one as a file to edit",
    .run = run_presets};
