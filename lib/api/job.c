/* The public job and its options. */
#include "context.h"
#include "core/frame_range.h"
#include "device.h"
#include "job/path_template.h"
#include "job_options.h"
#include "preset.h"
#include "report.h"
#include "shot.h"

#include <math.h>

struct HatchwashJob {
    HwJob *job;
    HatchwashDevice *device; /* nullptr until the job runs */
    HatchwashJobInfo info;

    /* What `job` and `info` point to. */
    HatchwashShot *shot;
    HwPresetList presets;
    HwFormat *format;
    GArray *follow_frames;
    GStringChunk *strings;
    HatchwashOutputInfo *outputs;
};

static bool set_output_color_space(HwFormat *format, const HwJobSpec *spec, GError **error) {
    const HwColorManagement *color = hw_get_shot_info(hw_get_prefetcher_shot(spec->prefetcher))->color;
    if (color->output && format->container->type != HW_FILE_EXR)
        return hw_fail(error, HW_ERROR_USAGE, "--output-color-space applies only to EXR output; remove it");
    format->color = color->output ? color : nullptr;
    return true;
}

/* Sets the fields of `result` that do not depend on input files, and returns the output format. */
static HwFormat *convert_options(const HatchwashJobSpec *spec, HwJobSpec *result, GError **error) {
    if (!isfinite(spec->duration) || spec->duration < 0) {
        hw_fail(error, HW_ERROR_USAGE, "--duration %g: expected a positive number of seconds", spec->duration);
        return nullptr;
    }
    if (spec->step < 0 || spec->step > HATCHWASH_MAX_STEP) {
        hw_fail(error, HW_ERROR_USAGE, "--step %d: expected an integer from 1 to %d", spec->step, HATCHWASH_MAX_STEP);
        return nullptr;
    }
    result->step = spec->step;
    if (spec->size && spec->output.page) {
        hw_fail(error, HW_ERROR_USAGE, "--page and --dpi determine the size; remove --size");
        return nullptr;
    }
    result->duration = spec->duration;
    result->seed = spec->seed;
    result->transparency = (HwTransparency)spec->output.transparency;
    result->skip_existing = spec->skip_existing;
    if (!hw_check_path_template(spec->output.path, error) || !hw_parse_size(spec->size, &result->size, error) ||
        !hw_parse_frame_rate(spec->output.fps, &result->frame_rate, error))
        return nullptr;
    result->writes_aovs = spec->aovs;
    g_autoptr(HwFormat) format = hw_create_output_format(&spec->output, error);
    if (format && spec->aovs && (format->container->type != HW_FILE_EXR || format->has_alpha)) {
        hw_fail(error, HW_ERROR_USAGE,
                "--aovs needs an .exr output, and no --transparent: each layer has its own alpha");
        return nullptr;
    }
    return g_steal_pointer(&format);
}

HatchwashStatus hatchwash_check_job_spec(HatchwashContext *context, const HatchwashJobSpec *spec) {
    if (hw_begin_call(context) && HW_REQUIRE(context, spec) && HW_REQUIRE(context, spec->output.path)) {
        HwFormat *format = convert_options(spec, &(HwJobSpec){}, &context->error);
        g_clear_pointer(&format, hw_free_format);
    }
    return hw_get_call_status(context);
}

static const char *copy_string(HatchwashJob *self, const char *text) {
    return text ? g_string_chunk_insert(self->strings, text) : nullptr;
}

static void fill_job_info(HatchwashJob *self) {
    const HwJob *job = self->job;
    self->outputs = g_new0(HatchwashOutputInfo, job->targets->len + 1);
    for (unsigned i = 0; i < job->targets->len; i++) {
        const HwOutputTarget *target = job->targets->pdata[i];
        const HwPreset *preset = self->presets.presets->pdata[i];
        self->outputs[i] = (HatchwashOutputInfo){target->name, preset->name, target->skipped_count};
    }
    g_autofree char *frames = hw_format_frames(job->frames), *format = hw_describe_format(self->format);
    self->info = (HatchwashJobInfo){.width = job->width,
                                    .height = job->height,
                                    .frames = copy_string(self, frames),
                                    .frame_count = job->frames->len,
                                    .fps = av_q2d(job->frame_rate),
                                    .format = copy_string(self, format),
                                    .outputs = self->outputs};
}

/* These passes serve only their own planes, and the index pass also masks. The others can stand in for one another. */
static void warn_about_unread_passes(const HwShotSpec *shot, const HwRequiredInputs *inputs) {
    bool has_masks = inputs->mattes && inputs->mattes[0];
    const struct {
        const char *option;
        bool read;
    } passes[] = {{"uv", inputs->planes & HW_UV_PLANES},
                  {"rest", inputs->planes & HW_REST_PLANES},
                  {"shadow", inputs->planes & 1U << HW_PLANE_SHADOW},
                  {"id", inputs->planes & 1U << HW_PLANE_OBJECT || has_masks}};
    for (const HwShotOptionValue *option = shot->option_list; option && option->key; option++)
        for (size_t i = 0; i < G_N_ELEMENTS(passes); i++)
            if (!passes[i].read && g_str_equal(option->key, passes[i].option) &&
                g_ascii_strcasecmp(option->value, "none") != 0)
                hw_warn(shot->warnings, "--%s has no effect: no preset of this job reads that pass", option->key);
}

static bool plan_job(HatchwashJob *self, HatchwashContext *context, const HatchwashJobSpec *spec, GError **error) {
    HwReport *report = spec->report ? spec->report->report : nullptr;
    HwJobSpec job_spec = {.prefetcher = self->shot->prefetcher,
                          .presets = self->presets.presets,
                          .output_path = copy_string(self, spec->output.path),
                          .shot_spec = &self->shot->source.spec,
                          .protected_inputs = spec->protected_inputs,
                          .audio_path = copy_string(self, spec->output.audio),
                          .report_path = report ? hw_get_report_path(report) : nullptr,
                          .frames = self->shot->source.frames,
                          .frame_step = self->shot->source.frame_step,
                          .thread_count = context->spec.thread_count,
                          .progress_callback = context->spec.progress_callback,
                          .progress_data = context->spec.user_data,
                          .canceled = &context->canceled,
                          .warnings = context->warnings};
    if (spec->follow_frames) {
        job_spec.frames = self->follow_frames = hw_parse_frames(spec->follow_frames, error);
        if (!job_spec.frames)
            return false;
        job_spec.frame_step = hw_parse_frame_step(spec->follow_frames);
        job_spec.follows = true;
        job_spec.follow_timeout = spec->follow_timeout;
    }
    job_spec.format = self->format = convert_options(spec, &job_spec, error);
    bool has_format = self->format && set_output_color_space(self->format, &job_spec, error);
    self->job = has_format ? hw_create_job(&job_spec, error) : nullptr;
    if (!self->job || (report && !hw_approve_report_path(report, error)))
        return false;
    warn_about_unread_passes(&self->shot->source.spec, hw_get_required_inputs(self->job->renderer));
    fill_job_info(self);
    return true;
}

HatchwashStatus hatchwash_create_job(HatchwashContext *context, const HatchwashJobSpec *spec, HatchwashJob **job) {
    if (job)
        *job = nullptr;
    if (!hw_begin_media_call(context) || !HW_REQUIRE(context, spec) || !HW_REQUIRE(context, spec->shot) ||
        !HW_REQUIRE(context, spec->presets) || !HW_REQUIRE(context, spec->presets[0]) ||
        !HW_REQUIRE(context, spec->output.path) || !HW_REQUIRE(context, job))
        return hw_get_call_status(context);
    if (spec->shot->has_job) {
        hw_fail(&context->error, HW_ERROR_USAGE, "the shot is in use by another job; free that job first");
        return hw_get_call_status(context);
    }
    spec->shot->has_job = true;
    *job = g_new(HatchwashJob, 1);
    **job = (HatchwashJob){
        .shot = spec->shot, .presets = hw_create_preset_list(spec->presets), .strings = g_string_chunk_new(1)};
    if (!plan_job(*job, context, spec, &context->error))
        g_clear_pointer(job, hatchwash_free_job);
    return hw_get_call_status(context);
}

static void free_job(HwAsyncDevice *, void *job, GError **) {
    hw_free_job(job);
}

void hatchwash_free_job(HatchwashJob *job) {
    if (!job || hw_is_forked_child())
        return;
    if (job->device)
        hw_run_on_device(job->device, free_job, job->job, nullptr);
    else if (job->job)
        hw_free_job(job->job);
    job->shot->has_job = false;
    hw_clear_preset_list(&job->presets);
    g_clear_pointer(&job->format, hw_free_format);
    g_clear_pointer(&job->follow_frames, g_array_unref);
    g_string_chunk_free(job->strings);
    g_free(job->outputs);
    g_free(job);
}

const HatchwashJobInfo *hatchwash_get_job_info(const HatchwashJob *job) {
    return job ? &job->info : nullptr;
}

static void run_job(HwAsyncDevice *device, void *job, GError **error) {
    (void)hw_run_job(job, device, error);
}

HatchwashStatus hatchwash_run_job(HatchwashContext *context, HatchwashJob *job, HatchwashDevice *device) {
    if (hw_begin_media_call(context) && HW_REQUIRE(context, job) && HW_REQUIRE(context, device) &&
        (!job->device || hw_fail(&context->error, HW_ERROR_USAGE, "the job has already run; create another"))) {
        job->device = device;
        hw_run_on_device(device, run_job, job->job, &context->error);
    }
    return hw_get_call_status(context);
}

const HwJob *hw_get_internal_job(const HatchwashJob *job) {
    return job ? job->job : nullptr;
}

char *hatchwash_derive_shot_name(const char *input) {
    return hw_derive_shot_name(input);
}
