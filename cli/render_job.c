#include "render_job.h"

#include "console.h"
#include "piped_input.h"

GPtrArray *cli_load_render_presets(const CliSession *session, GError **error) {
    g_autoptr(GPtrArray) presets =
        cli_load_presets(session, (const char *[]){HATCHWASH_DEFAULT_PRESET, nullptr}, error);
    const char *mask_name = cli_get_option(&session->arguments, "show-mask");
    for (unsigned i = 0; presets && mask_name && i < presets->len; i++) {
        g_autoptr(HatchwashPreset) original = presets->pdata[i];
        HatchwashStatus status =
            hatchwash_create_mask_preset(session->context, original, mask_name, (HatchwashPreset **)&presets->pdata[i]);
        if (!cli_check_status(session->context, status, error))
            return nullptr;
    }
    return g_steal_pointer(&presets);
}

HatchwashShot *cli_open_render_shot(const CliSession *session, const HatchwashJobSpec *spec, const char *input,
                                    GError **error) {
    HatchwashContext *context = session->context;
    HatchwashShotSpec shot_spec = cli_get_shot_spec(session);
    HatchwashShot *shot = nullptr;
    if (cli_resolve_input(input, &shot_spec.input, error))
        (void)cli_check_status(context,
                               spec->follow_frames
                                   ? hatchwash_wait_for_shot(context, &shot_spec, spec->follow_timeout, &shot)
                                   : hatchwash_open_shot(context, &shot_spec, &shot),
                               error);
    return shot;
}

HatchwashJob *cli_create_job(const CliSession *session, HatchwashJobSpec spec, HatchwashShot *shot,
                             const GPtrArray *presets, GError **error) {
    spec.shot = shot;
    spec.presets = (HatchwashPreset **)presets->pdata;
    spec.report = session->report;
    HatchwashJob *job;
    (void)cli_check_status(session->context, hatchwash_create_job(session->context, &spec, &job), error);
    return job;
}

static void print_plan(const CliSession *session, const HatchwashJobInfo *job) {
    g_autofree char *format = cli_escape_text(job->format);
    cli_print_result("frames   %s (%u) at %g fps\nsize     %dx%d\nformat   %s\nthreads  %d\n", job->frames,
                     job->frame_count, job->fps, job->width, job->height, format, session->thread_count);
    for (const HatchwashOutputInfo *output = job->outputs; output->path; output++) {
        g_autofree char *path = cli_escape_text(output->path), *preset_name = cli_escape_text(output->preset_name);
        cli_print_result("output   %s: %s, %u to render, %u up to date\n", path, preset_name,
                         job->frame_count - output->skipped_frame_count, output->skipped_frame_count);
    }
}

static void print_summary(const CliSession *session, const HatchwashJobInfo *job, double seconds) {
    for (const HatchwashOutputInfo *output = job->outputs; output->path; output++) {
        unsigned skipped_count = output->skipped_frame_count, rendered_count = job->frame_count - skipped_count;
        g_autofree char *skipped = skipped_count ? g_strdup_printf(", %u up to date", skipped_count) : g_strdup("");
        if (rendered_count == 0)
            cli_print_message("%s is up to date; skipped", output->path);
        else
            cli_print_message("wrote %s: %u frame%s%s, %dx%d, in %.1f s on %s", output->path, rendered_count,
                              rendered_count == 1 ? "" : "s", skipped, job->width, job->height, seconds,
                              cli_get_device_name(session));
    }
}

bool cli_execute_job(const CliSession *session, HatchwashJob *job, double start_time, GError **error) {
    if (!session->device) {
        print_plan(session, hatchwash_get_job_info(job));
        return cli_flush_results(error);
    }
    HatchwashStatus status = hatchwash_run_job(session->context, job, session->device);
    if (status == HATCHWASH_OK)
        print_summary(session, hatchwash_get_job_info(job), cli_get_time() - start_time);
    /* The program never cancels a job itself: a reader such as `head` has closed the output. */
    return status == HATCHWASH_ERROR_CANCELED || cli_check_status(session->context, status, error);
}

void cli_report_shot(const CliSession *session, const char *input, const HatchwashJob *job, const GError *error) {
    if (session->report)
        hatchwash_add_report_shot(session->report, input, job, error ? error->code : HATCHWASH_OK,
                                  error ? error->message : nullptr);
}
