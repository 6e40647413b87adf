#include "report.h"

#include "context.h"
#include "output/atomic_file.h"

HatchwashStatus hatchwash_open_report(HatchwashContext *context, const HatchwashReportSpec *spec,
                                      HatchwashReport **report) {
    if (report)
        *report = nullptr;
    if (!hw_begin_call(context) || !HW_REQUIRE(context, spec) || !HW_REQUIRE(context, spec->path) ||
        !HW_REQUIRE(context, report))
        return hw_get_call_status(context);
    HatchwashReport opened = {hw_open_report(&(HwReportSpec){.path = spec->path,
                                                             .input_paths = spec->input_paths,
                                                             .dry_run = spec->dry_run,
                                                             .thread_count = context->spec.thread_count,
                                                             .warnings = context->warnings},
                                             &context->error)};
    if (opened.report)
        *report = g_memdup2(&opened, sizeof opened);
    return hw_get_call_status(context);
}

void hatchwash_add_report_shot(HatchwashReport *report, const char *input, const HatchwashJob *job,
                               HatchwashStatus status, const char *message) {
    if (report)
        hw_add_report_shot(report->report, input, hw_get_internal_job(job), status,
                           status == HATCHWASH_OK ? nullptr : message);
}

HatchwashStatus hatchwash_write_report(HatchwashContext *context, HatchwashReport *report, const HatchwashJob *job,
                                       HatchwashStatus status, const char *message) {
    g_autofree char *message_copy = status == HATCHWASH_OK ? nullptr : g_strdup(message); /* may be the context's */
    if (!hw_begin_call(context) || !HW_REQUIRE(context, report))
        return hw_get_call_status(context);
    if (job)
        hatchwash_add_report_shot(report, hw_get_internal_job(job)->spec.shot_spec->input, job, status, message_copy);
    (void)hw_write_report(report->report, status, message_copy, &context->error);
    return hw_get_call_status(context);
}

void hatchwash_free_report(HatchwashReport *report) {
    if (!report || hw_is_forked_child())
        return;
    hw_free_report(report->report);
    g_free(report);
}

void hatchwash_abort_outputs(HatchwashReport *report, int exit_code, const char *message) {
    if (hw_is_forked_child())
        return; /* the temporary files are the parent's */
    if (report)
        hw_write_abort_report(report->report, exit_code, message ? message : "");
    hw_abandon_atomic_files();
}
