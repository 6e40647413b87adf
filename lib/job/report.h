/* The JSON record of a run, for --report. It is opened before the job is created, so that it can record any failure. */
#pragma once

#include "job/job.h"

typedef struct {
    const char *path;
    const char *const *input_paths; /* files that the report must not replace; null-terminated, or null */
    bool dry_run;
    int thread_count;
    HwWarnings *warnings; /* must outlive the report */
} HwReportSpec;

typedef struct HwReport HwReport;

/* The inputs of a job are not yet known here. So until hw_approve_report_path, the report is written only if its path
 * cannot be an input: a new file that is not an image or a video, an empty file, or another report. */
[[nodiscard]] HwReport *hw_open_report(const HwReportSpec *spec, GError **error);
const char *hw_get_report_path(const HwReport *report);

/* Call when hw_create_job has checked the path against the job's inputs and outputs. */
[[nodiscard]] bool hw_approve_report_path(HwReport *report, GError **error);

/* `job` is null if none was created; `message` is null after a success. */
void hw_add_report_shot(HwReport *report, const char *input, const HwJob *job, int exit_code, const char *message);

/* A report is written once. */
[[nodiscard]] bool hw_write_report(HwReport *report, int exit_code, const char *message, GError **error);

/* Writes a report without job details. May be called from a signal handler on any thread, and allocates no memory. */
void hw_write_abort_report(HwReport *report, int exit_code, const char *message);

void hw_free_report(HwReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwReport, hw_free_report)
