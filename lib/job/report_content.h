/* Collects the results of a run's shots, and describes them as the members of a report. */
#pragma once

#include "job/job.h"

#include <jansson.h>

typedef struct HwReportContent HwReportContent;

/* `warnings` may be null, and must outlive the result. */
HwReportContent *hw_create_report_content(bool dry_run, int thread_count, HwWarnings *warnings);

/* `input`, `job` and `message` may be null. */
void hw_record_shot_result(HwReportContent *content, const char *input, const HwJob *job, int exit_code,
                           const char *message);

/* Returns the members that follow "error". Without `measured`, the counts, times and memory are null. */
json_t *hw_describe_report_content(const HwReportContent *content, bool measured);

/* Paths may hold any bytes, but JSON must be UTF-8. Null gives JSON's null. */
json_t *hw_convert_to_json_string(const char *text);

void hw_free_report_content(HwReportContent *content);
