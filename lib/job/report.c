#include "job/report.h"

#include "job/output_check.h"
#include "job/report_content.h"
#include "output/atomic_file.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

/* The start of every report. The remaining members follow it. */
#define HEADER_FORMAT "{\n  \"version\": \"" HW_VERSION "\",\n  \"exit_code\": %d,\n  \"error\": "
#define HEADER_PATTERN "^\\{\\s*\"version\": \"[^\"]*\",\\s*\"exit_code\":"

struct HwReport {
    char *path;
    HwWarnings *warnings;
    HwReportContent *content;
    char *abort_members;        /* formatted in advance, for hw_write_abort_report */
    HwAtomicFile *_Atomic file; /* null while the path could be an input */
    atomic_bool written;
};

/* Returns the text that follows the value of "error". */
static char *format_members(const HwReport *report, bool measured) {
    json_auto_t *object = hw_describe_report_content(report->content, measured);
    g_autofree char *text = json_dumps(object, JSON_INDENT(2) | JSON_REAL_PRECISION(6) | JSON_EMBED);
    return g_strconcat(",", text, "}\n", nullptr);
}

/* Whether replacing `path` is harmless whatever the job's inputs and outputs are. */
static bool is_safe_to_replace(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT && !hw_find_container(path, nullptr);
    char start[128] = "";
    size_t length = fread(start, 1, sizeof start - 1, file);
    (void)fclose(file);
    return length == 0 ? !hw_find_container(path, nullptr)
                       : g_regex_match_simple(HEADER_PATTERN, start, G_REGEX_RAW, 0);
}

HwReport *hw_open_report(const HwReportSpec *spec, GError **error) {
    g_autoptr(GPtrArray) input_paths = g_ptr_array_new();
    for (const char *const *path = spec->input_paths; path && *path; path++)
        g_ptr_array_add(input_paths, (void *)*path);
    if (!hw_prepare_output(spec->path, input_paths, error))
        return nullptr;
    g_autoptr(HwReport) report = g_new(HwReport, 1);
    *report = (HwReport){.path = g_strdup(spec->path),
                         .warnings = spec->warnings,
                         .content = hw_create_report_content(spec->dry_run, spec->thread_count, spec->warnings)};
    report->abort_members = format_members(report, false);
    return !is_safe_to_replace(spec->path) || hw_approve_report_path(report, error) ? g_steal_pointer(&report)
                                                                                    : nullptr;
}

const char *hw_get_report_path(const HwReport *report) {
    return report->path;
}

bool hw_approve_report_path(HwReport *report, GError **error) {
    if (!report->file)
        report->file = hw_open_atomic_file(report->path, error);
    return report->file != nullptr;
}

/* Sets errno on failure. */
static bool write_text(int fd, const char *text) {
    for (size_t length = strlen(text); length > 0;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(fd, text, length));
        if (count < 0)
            return false;
        text += count;
        length -= count;
    }
    return true;
}

void hw_add_report_shot(HwReport *report, const char *input, const HwJob *job, int exit_code, const char *message) {
    hw_record_shot_result(report->content, input, job, exit_code, message);
}

bool hw_write_report(HwReport *report, int exit_code, const char *message, GError **error) {
    HwAtomicFile *file = report->file;
    if (!file) {
        hw_warn(report->warnings, "did not write the report '%s', which could be an input or an output", report->path);
        return true;
    }
    json_auto_t *message_value = hw_convert_to_json_string(message);
    g_autofree char *quoted_message = json_dumps(message_value, JSON_ENCODE_ANY);
    g_autofree char *members = format_members(report, true);
    g_autofree char *text = g_strdup_printf(HEADER_FORMAT "%s%s", exit_code, quoted_message, members);
    if (atomic_exchange(&report->written, true))
        return hw_fail(error, HW_ERROR_USAGE, "the report '%s' has already been written", report->path);
    return write_text(file->fd, text) ? hw_commit_atomic_file(file, error) : hw_fail_output(report->path, errno, error);
}

void hw_write_abort_report(HwReport *report, int exit_code, const char *message) {
    const HwAtomicFile *file = report->file;
    if (!file || atomic_exchange(&report->written, true))
        return;
    char escaped[256] = "", header[sizeof HEADER_FORMAT + sizeof escaped + 32];
    for (size_t i = 0; i < sizeof escaped - 1 && message[i]; i++)
        escaped[i] = g_ascii_isprint(message[i]) && !strchr("\"\\", message[i]) ? message[i] : '?';
    (void)snprintf(header, sizeof header, HEADER_FORMAT "\"%s\"", exit_code, escaped);
    if (write_text(file->fd, header) && write_text(file->fd, report->abort_members))
        (void)rename(file->temporary_path, file->resolved_path);
}

void hw_free_report(HwReport *report) {
    if (report->file)
        hw_free_atomic_file(report->file);
    hw_free_report_content(report->content);
    g_free(report->abort_members);
    g_free(report->path);
    g_free(report);
}
