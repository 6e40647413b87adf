#include "job/report_content.h"

#include "core/clock.h"
#include "job/path_template.h"
#include "shot/describe.h"

struct HwReportContent {
    bool dry_run;
    int thread_count;
    HwWarnings *warnings;
    unsigned recorded_warning_count;
    double start_time;

    json_t *shots;
    json_t *presets, *device, *shaders; /* of the last job that had them */
    HwJobTimes times;                   /* this and the counts are sums over the jobs */
    json_int_t read_count, render_count;
};

HwReportContent *hw_create_report_content(bool dry_run, int thread_count, HwWarnings *warnings) {
    HwReportContent *content = g_new(HwReportContent, 1);
    *content = (HwReportContent){dry_run,
                                 thread_count,
                                 warnings,
                                 .start_time = hw_get_monotonic_seconds(),
                                 .shots = json_array(),
                                 .presets = json_array(),
                                 .device = json_null(),
                                 .shaders = json_array()};
    return content;
}

json_t *hw_convert_to_json_string(const char *text) {
    g_autofree char *utf8 = text ? g_utf8_make_valid(text, -1) : nullptr;
    return utf8 ? json_string(utf8) : json_null();
}

/* Returns the warnings from `first_index` on. */
static json_t *describe_warnings(HwWarnings *warnings, unsigned first_index) {
    json_t *list = json_array();
    g_auto(GStrv) messages = warnings ? hw_list_warnings(warnings) : nullptr;
    for (unsigned i = first_index; messages && messages[i]; i++)
        json_array_append_new(list, hw_convert_to_json_string(messages[i]));
    return list;
}

static json_t *describe_frames(const HwJob *job) {
    json_t *list = json_array();
    for (unsigned i = 0; job && i < job->frames->len; i++)
        json_array_append_new(list, json_integer(g_array_index(job->frames, int, i)));
    return list;
}

static void add_drawing_totals(json_t *output, const HwJob *job, unsigned preset_index) {
    HwDrawingTotals totals = hw_get_drawing_totals(job->vector_output, preset_index);
    json_object_set_new(output, "paths", json_integer((json_int_t)totals.path_count));
    if (job->spec.format->is_for_plotter)
        json_object_update_new(output,
                               json_pack("{sf sf}", "pen_down_mm", totals.pen_down_mm, "pen_up_mm", totals.pen_up_mm));
}

static json_t *describe_outputs(const HwJob *job) {
    json_t *list = json_array();
    for (unsigned i = 0; job && i < job->targets->len; i++) {
        const HwOutputTarget *target = job->targets->pdata[i];
        const HwPreset *preset = job->spec.presets->pdata[i];
        g_autofree char *format = hw_describe_format(job->spec.format);
        g_autofree char *fingerprint = hw_format_fingerprint(&target->fingerprint);
        json_array_append_new(list, json_pack("{so so so ss si si}", "preset", hw_convert_to_json_string(preset->name),
                                              "path", hw_convert_to_json_string(target->name), "format",
                                              hw_convert_to_json_string(format), "stamp", fingerprint, "written",
                                              target->written_count, "skipped", target->skipped_count));
        if (job->vector_output)
            add_drawing_totals(json_array_get(list, i), job, i);
    }
    return list;
}

static json_t *describe_preset(const HwPreset *preset) {
    json_t *files = json_array(), *values = json_object();
    g_auto(GStrv) paths = hw_list_preset_files(preset);
    for (char **path = paths; *path; path++)
        json_array_append_new(files, hw_convert_to_json_string(*path));
    for (unsigned i = 0; i < preset->sections->len; i++) {
        const HwSection *section = preset->sections->pdata[i];
        for (unsigned k = 0; k < section->values->len; k++) {
            const HwValue *value = section->values->pdata[k];
            g_autofree char *key = g_strconcat(section->name, ".", value->parameter->name, nullptr),
                            *text = hw_format_value(value);
            json_object_set_new(values, key, hw_convert_to_json_string(text));
        }
    }
    return json_pack("{so so so}", "name", hw_convert_to_json_string(preset->name), "files", files, "values", values);
}

static json_t *describe_times(const HwReportContent *content) {
    const HwJobTimes times = content->times;
    return json_pack("{sf sf sf sf sf sf sf sf sf sf sf}", "total", hw_get_monotonic_seconds() - content->start_time,
                     "cpu", hw_get_cpu_seconds(), "plan", times.setup, "device", times.device, "compile", times.compile,
                     "read", times.read, "load", times.upload, "draw", times.render, "write", times.write,
                     "wait_for_read", times.wait_for_read, "wait_for_write", times.wait_for_write);
}

static json_t *describe_shaders(const HwJob *job) {
    json_t *list = json_array();
    g_autoptr(GArray) timings = hw_get_pass_timings(job->renderer);
    for (unsigned i = 0; i < timings->len; i++) {
        const HwPassTiming *timing = &g_array_index(timings, HwPassTiming, i);
        json_array_append_new(list, json_pack("{so si sf sf}", "name", hw_convert_to_json_string(timing->name), "runs",
                                              timing->runs, "seconds", timing->seconds, "fastest", timing->fastest));
    }
    return list;
}

static json_t *describe_device(const HwDeviceInfo *device) {
    return json_pack("{si so so sb}", "index", device->index, "name", hw_convert_to_json_string(device->name),
                     "version", hw_convert_to_json_string(device->version), "software", device->software);
}

static json_t *describe_assumptions(const HwJob *job) {
    return job ? hw_describe_shot_settings(hw_get_prefetcher_shot(job->spec.prefetcher)) : json_null();
}

/* The peak of getrusage survives exec, so it may be that of the parent program. */
static json_t *read_peak_megabytes(void) {
    g_autofree char *status = nullptr;
    const char *line =
        g_file_get_contents("/proc/self/status", &status, nullptr, nullptr) ? strstr(status, "VmHWM:") : nullptr;
    return line ? json_integer(g_ascii_strtoll(line + strlen("VmHWM:"), nullptr, 10) / 1024) : json_null();
}

static void replace_json(json_t **value, json_t *replacement) {
    json_decref(*value);
    *value = replacement;
}

static void add_job_totals(HwReportContent *content, const HwJob *job) {
    const HwJobTimes *a = &content->times, *b = &job->times;
    content->times = (HwJobTimes){a->setup + b->setup,
                                  a->device + b->device,
                                  a->compile + b->compile,
                                  a->upload + b->upload,
                                  a->render + b->render,
                                  a->wait_for_read + b->wait_for_read,
                                  a->wait_for_write + b->wait_for_write,
                                  a->read + b->read,
                                  a->write + b->write};
    content->read_count += job->read_count;
    content->render_count += job->render_count;
    json_array_clear(content->presets);
    for (unsigned i = 0; i < job->spec.presets->len; i++)
        json_array_append_new(content->presets, describe_preset(job->spec.presets->pdata[i]));
    if (job->device)
        replace_json(&content->device, describe_device(job->device));
    if (job->render_count > 0)
        replace_json(&content->shaders, describe_shaders(job));
}

void hw_record_shot_result(HwReportContent *content, const char *input, const HwJob *job, int exit_code,
                           const char *message) {
    g_autofree char *name = hw_derive_shot_name(input);
    json_t *shot =
        json_pack("{so so si so}", "input", hw_convert_to_json_string(input), "name", hw_convert_to_json_string(name),
                  "exit_code", exit_code, "error", hw_convert_to_json_string(message));
    json_object_set_new(shot, "width", job ? json_integer(job->width) : json_null());
    json_object_set_new(shot, "height", job ? json_integer(job->height) : json_null());
    json_object_set_new(shot, "fps", job ? json_real(av_q2d(job->frame_rate)) : json_null());
    json_object_set_new(shot, "outputs", describe_outputs(job));
    json_object_set_new(shot, "assumptions", describe_assumptions(job));
    json_t *notes = describe_warnings(content->warnings, content->recorded_warning_count);
    content->recorded_warning_count += json_array_size(notes);
    json_object_set_new(shot, "notes", notes);
    json_object_set_new(shot, "frames", describe_frames(job));
    json_array_append_new(content->shots, shot);
    if (job)
        add_job_totals(content, job);
}

/* Returns a member of the only shot, or null if there are several or none. */
static json_t *get_only_shot_member(const HwReportContent *content, const char *key) {
    return json_array_size(content->shots) == 1 ? json_incref(json_object_get(json_array_get(content->shots, 0), key))
                                                : json_null();
}

static json_t *list_all_outputs(const HwReportContent *content) {
    json_t *outputs = json_array();
    for (size_t i = 0; i < json_array_size(content->shots); i++)
        json_array_extend(outputs, json_object_get(json_array_get(content->shots, i), "outputs"));
    return outputs;
}

json_t *hw_describe_report_content(const HwReportContent *content, bool measured) {
    bool has_one_shot = json_array_size(content->shots) == 1;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"dry_run", json_boolean(content->dry_run)},
        {"width", get_only_shot_member(content, "width")},
        {"height", get_only_shot_member(content, "height")},
        {"fps", get_only_shot_member(content, "fps")},
        {"frames_read", measured ? json_integer(content->read_count) : json_null()},
        {"drawings", measured ? json_integer(content->render_count) : json_null()},
        {"outputs", list_all_outputs(content)},
        {"device", json_incref(content->device)},
        {"threads", json_integer(content->thread_count)},
        {"peak_memory_mb", measured ? read_peak_megabytes() : json_null()},
        {"seconds", measured ? describe_times(content) : json_null()},
        {"shaders", has_one_shot ? json_incref(content->shaders) : json_array()},
        {"assumptions", get_only_shot_member(content, "assumptions")},
        {"notes", describe_warnings(content->warnings, 0)},
        {"frames", has_one_shot ? get_only_shot_member(content, "frames") : json_array()},
        {"shots", json_incref(content->shots)},
        {"presets", json_incref(content->presets)},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set_new(object, members[i].key, members[i].value);
    return object;
}

void hw_free_report_content(HwReportContent *content) {
    json_decref(content->shots);
    json_decref(content->presets);
    json_decref(content->device);
    json_decref(content->shaders);
    g_free(content);
}
