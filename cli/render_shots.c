/* Renders the inputs of `hatchwash render` one after another, on one device. */
#include "console.h"
#include "render_job.h"

constexpr unsigned MAX_LISTED_FAILURES = 10;

static bool render_shot(const CliSession *session, const HatchwashJobSpec *spec, const char *input,
                        const GPtrArray *presets, GError **error) {
    double start_time = cli_get_time();
    g_autoptr(HatchwashShot) shot = cli_open_render_shot(session, spec, input, error);
    g_autoptr(HatchwashJob) job = shot ? cli_create_job(session, *spec, shot, presets, error) : nullptr;
    bool succeeded = job && cli_execute_job(session, job, start_time, error);
    cli_report_shot(session, input, job, *error);
    return succeeded;
}

static bool check_shot_names(const char *const *inputs, const char *output_path, GError **error) {
    if (!strstr(output_path, "{shot}"))
        return cli_fail(
            error, HATCHWASH_ERROR_USAGE,
            "unexpected argument '%s'; name a sequence with one quoted pattern, such as 'shot.####.exr', or "
            "put {shot} in the output to render several shots",
            inputs[1]);
    g_autoptr(GHashTable) inputs_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, free, nullptr);
    for (const char *const *input = inputs; *input; input++) {
        char *name = hatchwash_derive_shot_name(*input);
        const char *other_input = g_hash_table_lookup(inputs_by_name, name);
        if (other_input)
            cli_fail(error, HATCHWASH_ERROR_USAGE,
                     "'%s' and '%s' have the same {shot} name '%s'; name their directories instead, or render them "
                     "separately",
                     other_input, *input, name);
        g_hash_table_insert(inputs_by_name, name, (void *)*input);
        if (other_input)
            return false;
    }
    return true;
}

static bool render_several_shots(CliSession *session, HatchwashJobSpec spec, const GPtrArray *presets, GError **error) {
    const char *const *inputs = spec.protected_inputs = session->arguments.operands;
    CliProgress *progress = &session->progress;
    progress->shot_count = g_strv_length((char **)inputs);
    g_autoptr(GString) failed_names = g_string_new(nullptr);
    unsigned failure_count = 0;
    HatchwashStatus first_status = HATCHWASH_OK;
    for (unsigned i = 0; inputs[i]; i++) {
        g_autofree char *name = hatchwash_derive_shot_name(inputs[i]);
        g_autoptr(GError) shot_error = nullptr;
        progress->shot_index = i;
        progress->shot_name = name;
        hatchwash_reset_warnings(session->context);
        bool succeeded = render_shot(session, &spec, inputs[i], presets, &shot_error);
        progress->shot_name = nullptr;
        if (succeeded)
            continue;
        if (shot_error->code == HATCHWASH_ERROR_DEVICE && session->device &&
            !cli_check_status(session->context, hatchwash_wait_for_device(session->context, session->device, nullptr),
                              error))
            return false;
        cli_print_message("%s: %s", name, shot_error->message);
        if (failure_count++ == 0)
            first_status = shot_error->code;
        if (failure_count <= MAX_LISTED_FAILURES)
            g_string_append_printf(failed_names, "%s%s", failure_count > 1 ? ", " : "", name);
    }
    return failure_count == 0 ||
           cli_fail(error, first_status, "%u of %u shots failed: %s%s", failure_count, progress->shot_count,
                    failed_names->str, failure_count > MAX_LISTED_FAILURES ? ", ..." : "");
}

bool cli_render_shots(CliSession *session, const HatchwashJobSpec *spec, GError **error) {
    const char *const *inputs = session->arguments.operands;
    bool has_several = inputs[0] && inputs[1];
    if (has_several && !check_shot_names(inputs, spec->output.path, error))
        return false;
    g_autoptr(GPtrArray) presets = cli_load_render_presets(session, error);
    return presets && (has_several ? render_several_shots(session, *spec, presets, error)
                                   : render_shot(session, spec, inputs[0], presets, error));
}
