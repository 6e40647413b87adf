#include "session.h"

#include "console.h"
#include "driver_environment.h"
#include "process.h"

constexpr int MAX_BIT_DEPTH = 64;

static void print_warning(const char *message, void *data) {
    const CliProgress *progress = data;
    if (progress->shot_name)
        cli_print_message("%s: %s", progress->shot_name, message);
    else
        cli_print_message("%s", message);
}

static GArray *collect_shot_options(const CliArguments *arguments) {
    GArray *shot_options = g_array_sized_new(true, true, sizeof(HatchwashShotOption), 1);
    for (unsigned i = 0; i < arguments->options->len; i++) {
        const CliOption *option = arguments->options->pdata[i];
        HatchwashShotOption shot_option = {option->name, cli_get_option(arguments, option->name)};
        if (option->flags & CLI_SHOT_OPTION && shot_option.value)
            g_array_append_val(shot_options, shot_option);
    }
    return shot_options;
}

static void warn_about_overridden_assignments(const CliArguments *arguments) {
    for (const char *const *first = cli_get_option_values(arguments, "set"); *first; first++) {
        const char *const *second = first + 1;
        while (*second && !cli_assign_same_parameter(*first, *second))
            second++;
        if (*second && !g_str_equal(*first, *second))
            cli_print_message("--set %s overrides --set %s", *second, *first);
    }
}

/* Returns `error`, or nullptr if it is already set, so that the first of several failures is kept. */
static GError **keep_first_error(GError **error) {
    return *error ? nullptr : error;
}

/* Each step runs even after a failure, so that the failure reaches the report and the farm manager. */
bool cli_init_session(CliSession *session, const CliSyntax *syntax, char **argv, GError **error) {
    *session = (CliSession){};
    CliArguments *arguments = &session->arguments;
    (void)cli_parse_arguments(syntax, argv, arguments, error);
    (void)cli_init_progress(&session->progress, cli_get_option(arguments, "progress"), keep_first_error(error));
    int64_t thread_count = 0;
    (void)cli_get_integer_option(arguments, "threads", 1, HATCHWASH_MAX_THREAD_COUNT, &thread_count,
                                 keep_first_error(error));
    session->thread_count = thread_count ? (int)thread_count : hatchwash_count_cpus();
    session->context = hatchwash_create_context(&(HatchwashContextSpec){.warning_callback = print_warning,
                                                                        .progress_callback = cli_update_progress,
                                                                        .user_data = &session->progress,
                                                                        .thread_count = session->thread_count});
    session->shot_options = collect_shot_options(arguments);
    warn_about_overridden_assignments(arguments);
    if (!cli_get_option(arguments, "help"))
        (void)cli_open_report(session, keep_first_error(error));
    return !*error;
}

static void close_report(CliSession *session) {
    cli_set_abort_report(nullptr);
    g_clear_pointer(&session->report, hatchwash_free_report);
}

void cli_clear_session(CliSession *session) {
    close_report(session);
    hatchwash_free_device(session->device);
    hatchwash_free_context(session->context);
    g_array_unref(session->shot_options);
    cli_clear_arguments(&session->arguments);
}

bool cli_open_report(CliSession *session, GError **error) {
    const CliArguments *arguments = &session->arguments;
    const char *path = cli_get_option(arguments, "report");
    if (!path || session->report)
        return true;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)arguments->operands);
    for (unsigned i = 0; i < arguments->options->len; i++) {
        const CliOption *option = arguments->options->pdata[i];
        if (option->flags & CLI_INPUT_PATH)
            g_strv_builder_addv(builder, (const char **)cli_get_option_values(arguments, option->name));
    }
    g_auto(GStrv) input_paths = g_strv_builder_end(builder);
    HatchwashReportSpec spec = {.path = path,
                                .input_paths = (const char *const *)input_paths,
                                .dry_run = cli_get_option(arguments, "dry-run") != nullptr};
    HatchwashStatus status = hatchwash_open_report(session->context, &spec, &session->report);
    cli_set_abort_report(session->report);
    return cli_check_status(session->context, status, error);
}

bool cli_write_report(CliSession *session, GError **error) {
    if (!session->report)
        return !*error;
    HatchwashStatus status =
        hatchwash_write_report(session->context, session->report, nullptr, *error ? (*error)->code : HATCHWASH_OK,
                               *error ? (*error)->message : nullptr);
    close_report(session);
    if (!*error)
        return cli_check_status(session->context, status, error);
    if (status != HATCHWASH_OK)
        cli_print_message("%s", hatchwash_get_error(session->context));
    return false;
}

bool cli_open_device(CliSession *session, GError **error) {
    const char *selector = cli_get_option(&session->arguments, "device");
    cli_set_driver_environment(selector, session->thread_count);
    return cli_check_status(session->context, hatchwash_open_device(session->context, selector, &session->device),
                            error);
}

const char *cli_get_device_name(const CliSession *session) {
    HatchwashDeviceInfo info;
    return hatchwash_wait_for_device(session->context, session->device, &info) == HATCHWASH_OK ? info.name
                                                                                               : "no device";
}

void cli_warn_about_hidden_preset(const HatchwashPresetFile *file) {
    cli_print_message("'%s' is ignored: the built-in preset %s has the same name; rename it, or give its path",
                      file->path, file->name);
}

static void warn_if_selected_and_hidden(const HatchwashPresetFile *file, void *names) {
    for (const char *const *name = names; file->is_hidden && *name; name++)
        if (g_ascii_strcasecmp(*name, file->name) == 0)
            cli_warn_about_hidden_preset(file);
}

GPtrArray *cli_load_presets(const CliSession *session, const char *const *default_names, GError **error) {
    const char *const *names = cli_get_option_values(&session->arguments, "preset");
    g_autoptr(GPtrArray) presets = g_ptr_array_new_null_terminated(1, (GDestroyNotify)hatchwash_free_preset, true);
    names = *names ? names : default_names;
    hatchwash_list_search_path_presets(warn_if_selected_and_hidden, (void *)names);
    for (const char *const *name = names; *name; name++) {
        HatchwashPreset *preset;
        if (!cli_check_status(session->context, hatchwash_load_preset(session->context, *name, &preset), error))
            return nullptr;
        g_ptr_array_add(presets, preset);
    }
    for (const char *const *path = cli_get_option_values(&session->arguments, "override"); *path; path++)
        if (!cli_check_status(session->context,
                              hatchwash_apply_override(session->context, (HatchwashPreset **)presets->pdata, *path),
                              error))
            return nullptr;
    return cli_set_parameters(session, presets, cli_get_option_values(&session->arguments, "set"), error)
               ? g_steal_pointer(&presets)
               : nullptr;
}

bool cli_set_parameters(const CliSession *session, GPtrArray *presets, const char *const *assignments, GError **error) {
    HatchwashStatus status = HATCHWASH_OK;
    for (; *assignments && status == HATCHWASH_OK; assignments++)
        status = hatchwash_set_parameter(session->context, (HatchwashPreset **)presets->pdata, *assignments);
    return cli_check_status(session->context, status, error);
}

bool cli_assign_same_parameter(const char *first, const char *second) {
    return g_ascii_strncasecmp(first, second, strcspn(first, "=") + 1) == 0;
}

HatchwashShotSpec cli_get_shot_spec(const CliSession *session) {
    return (HatchwashShotSpec){.input = session->arguments.operands[0],
                               .options = (const HatchwashShotOption *)session->shot_options->data,
                               .frames = cli_get_option(&session->arguments, "frames")};
}

bool cli_get_output_path(const CliSession *session, const char **path, GError **error) {
    const char *const *paths = cli_get_option_values(&session->arguments, "output");
    *path = paths[0];
    if (!paths[0])
        return cli_fail(error, HATCHWASH_ERROR_USAGE, "no output is specified; add -o PATH");
    return !paths[1] || cli_fail(error, HATCHWASH_ERROR_USAGE,
                                 "-o is given twice; give it once (in `render`, with {preset} for several presets)");
}

static bool parse_transparency(const char *text, HatchwashTransparency *transparency, GError **error) {
    if (!text)
        *transparency = HATCHWASH_OPAQUE;
    else if (!*text || g_str_equal(text, "paper"))
        *transparency = HATCHWASH_TRANSPARENT_PAPER;
    else if (g_str_equal(text, "background"))
        *transparency = HATCHWASH_TRANSPARENT_BACKGROUND;
    else
        return cli_fail(error, HATCHWASH_ERROR_USAGE,
                        "--transparent=%s: expected --transparent or --transparent=background", text);
    return true;
}

bool cli_get_output_spec(const CliSession *session, HatchwashOutputSpec *spec, GError **error) {
    const CliArguments *arguments = &session->arguments;
    int64_t bits = 0, color_count = 0;
    if (!cli_get_integer_option(arguments, "bits", 1, MAX_BIT_DEPTH, &bits, error) ||
        !cli_get_integer_option(arguments, "colors", HATCHWASH_MIN_GIF_COLORS, HATCHWASH_MAX_GIF_COLORS, &color_count,
                                error))
        return false;
    *spec = (HatchwashOutputSpec){.codec = cli_get_option(arguments, "codec"),
                                  .quality = cli_get_option(arguments, "quality"),
                                  .bits = (int)bits,
                                  .encoder_options = cli_get_option_values(arguments, "encoder-option"),
                                  .fps = cli_get_option(arguments, "fps"),
                                  .audio = cli_get_option(arguments, "audio"),
                                  .format = cli_get_option(arguments, "format"),
                                  .color_count = (int)color_count,
                                  .page = cli_get_option(arguments, "page"),
                                  .margin = cli_get_option(arguments, "margin"),
                                  .dpi = cli_get_option(arguments, "dpi"),
                                  .fit = cli_get_option(arguments, "fit"),
                                  .plotter = cli_get_option(arguments, "plotter") != nullptr};
    return cli_get_output_path(session, &spec->path, error) &&
           parse_transparency(cli_get_option(arguments, "transparent"), &spec->transparency, error);
}

bool cli_get_seed(const CliSession *session, uint32_t *seed, GError **error) {
    int64_t value = 0;
    bool valid = cli_get_integer_option(&session->arguments, "seed", INT32_MIN, UINT32_MAX, &value, error);
    *seed = (uint32_t)value;
    return valid;
}
