/* Creates a job: resolves its frames, size and outputs, and validates them before any work starts. */
#include "job/job.h"

#include "core/clock.h"
#include "core/digest.h"
#include "core/limits.h"
#include "job/job_audio.h"
#include "job/job_fingerprint.h"
#include "job/output_check.h"
#include "job/path_template.h"
#include "job/resume.h"
#include "preset/preset.h"

#include <math.h>

constexpr double DEFAULT_LOOP_SECONDS = 3;
/* Each holds up to two images per layer. */
constexpr int MAX_AOV_WRITER_THREADS = 3;
constexpr double MAX_AOV_PIXELS = 1e9;

static const HwShotInfo *get_shot_info(const HwJob *job) {
    return hw_get_shot_info(hw_get_prefetcher_shot(job->spec.prefetcher));
}

static bool writes_video(const HwJob *job) {
    return job->spec.format->container->type == HW_FILE_VIDEO;
}

/* Sets `loop_frame_count` to the period of a still's animation, or to 0 if it does not loop. */
static bool resolve_frames(HwJob *job, int *loop_frame_count, GError **error) {
    const HwJobSpec *spec = &job->spec;
    const HwShotInfo *shot = get_shot_info(job);
    if (!shot->still && spec->duration > 0)
        return hw_fail(error, HW_ERROR_USAGE,
                       "--duration animates a still, but the input is a sequence; name one of its files, or remove "
                       "--duration");
    bool loops_by_default = shot->still && !spec->frames && writes_video(job);
    double seconds = spec->duration > 0 ? spec->duration : loops_by_default ? DEFAULT_LOOP_SECONDS : 0;
    double frame_count = seconds > 0 ? fmax(1, round(seconds * av_q2d(job->frame_rate))) : 0;
    if (frame_count > HW_MAX_FRAMES)
        return hw_fail(error, HW_ERROR_USAGE, "--duration %g exceeds the limit of %d frames", seconds, HW_MAX_FRAMES);
    *loop_frame_count = (int)frame_count;
    job->frames = g_array_copy((shot->still || spec->follows) && spec->frames ? (GArray *)spec->frames : shot->frames);
    job->min_frame = shot->first_frame;
    for (unsigned i = 0; i < job->frames->len; i++)
        job->min_frame = MIN(job->min_frame, g_array_index(job->frames, int, i));
    for (int i = 1; !spec->frames && i < *loop_frame_count; i++)
        g_array_append_vals(job->frames, &(int){g_array_index(job->frames, int, 0) + i}, 1);
    return true;
}

int hw_get_held_frame(const HwJob *job, int frame) {
    int step = MAX(job->spec.step, 1);
    int held_frame = frame - ((frame - 1) % step + step) % step;
    return frame < job->min_frame ? frame : MAX(held_frame, job->min_frame);
}

/* Baked values make llvmpipe faster, but any change then recompiles, and rounding differs slightly. So they serve only
 * long 4:2:0 videos: image files must not depend on the length of the chunk that they are part of. */
static bool should_bake_values(const HwJob *job) {
    constexpr double MIN_PIXEL_COUNT = 12 * 1920 * 1080;
    const HwFormat *format = job->spec.format;
    return format->container->type == HW_FILE_VIDEO && format->image_format == HW_IMAGE_YUV420 &&
           (double)job->frames->len * job->width * job->height >= MIN_PIXEL_COUNT;
}

static bool list_render_presets(HwJob *job, GError **error) {
    const GPtrArray *presets = job->spec.presets;
    g_ptr_array_extend(job->render_presets, (GPtrArray *)presets, nullptr, nullptr);
    for (unsigned i = 0; job->spec.writes_aovs && i < presets->len; i++) {
        HwAovSet *set = hw_create_aov_set(presets->pdata[i], error);
        if (!set)
            return false;
        g_ptr_array_add(job->aov_sets, set);
        g_ptr_array_extend(job->render_presets, (GPtrArray *)hw_get_aov_presets(set), nullptr, nullptr);
    }
    return true;
}

void hw_get_aov_preset_range(const HwJob *job, unsigned preset_index, unsigned *first, unsigned *end) {
    *first = *end = job->spec.presets->len;
    for (unsigned i = 0; i <= preset_index && i < job->aov_sets->len; i++) {
        *first = *end;
        *end += hw_get_aov_presets(job->aov_sets->pdata[i])->len;
    }
}

static bool create_renderer(HwJob *job, GError **error) {
    const HwJobSpec *spec = &job->spec;
    const HwShotInfo *shot = get_shot_info(job);
    job->frame_rate = hw_resolve_frame_rate(spec->frame_rate, shot);
    int loop_frame_count = 0;
    if (!list_render_presets(job, error) || !resolve_frames(job, &loop_frame_count, error) ||
        !hw_resolve_size(spec->size, shot, &job->width, &job->height, error))
        return false;
    if (spec->format->page.long_side > 0)
        hw_resolve_page_size(&spec->format->page, shot, &job->width, &job->height, spec->warnings);
    unsigned aov_image_count = job->render_presets->len - spec->presets->len;
    if ((double)aov_image_count * job->width * job->height > MAX_AOV_PIXELS)
        return hw_fail(error, HW_ERROR_USAGE,
                       "--aovs needs %u images of %dx%d, which exceeds the limit of one billion pixels; reduce --size, "
                       "or the number of layers or presets",
                       aov_image_count, job->width, job->height);
    HwRenderSpec render_spec = {.presets = job->render_presets,
                                .width = job->width,
                                .height = job->height,
                                .format = spec->format->image_format,
                                .transparency = spec->transparency,
                                .linear_alpha = spec->format->container->type == HW_FILE_EXR,
                                .bakes_values = should_bake_values(job),
                                .seed = spec->seed,
                                .fps = av_q2d(job->frame_rate),
                                .dpi = spec->format->page.dpi,
                                .loop_frames = loop_frame_count,
                                .warnings = spec->warnings};
    if (hw_is_vector_container(spec->format->container) &&
        !(job->vector_output =
              hw_create_vector_output(spec->format, job->render_presets, &render_spec, spec->thread_count, error)))
        return false;
    job->renderer = hw_create_shot_renderer(spec->prefetcher, render_spec, error);
    return job->renderer &&
           (!shot->still || hw_check_mask_frames(hw_get_prefetcher_shot(spec->prefetcher), job->frames, error));
}

/* Adds the start of the audio track, and the AOVs. */
static void extend_fingerprint(const HwJob *job, unsigned preset_index, HwFingerprint *fingerprint) {
    double audio_start = job->spec.audio_start_seconds;
    if (audio_start > 0)
        fingerprint->timeline_digest = hw_digest_bytes(fingerprint->timeline_digest, &audio_start, sizeof audio_start);
    unsigned index, end;
    for (hw_get_aov_preset_range(job, preset_index, &index, &end); index < end; index++) {
        uint64_t digest = hw_digest_preset(job->renderer, (int)index);
        fingerprint->preset_digest = hw_digest_bytes(fingerprint->preset_digest, &digest, sizeof digest);
    }
    if (job->vector_output)
        fingerprint->encoding_digest =
            hw_digest_drawing_layout(job->vector_output, preset_index, fingerprint->encoding_digest);
    if (job->spec.writes_aovs)
        fingerprint->encoding_digest =
            hw_digest_aov_names(job->aov_sets->pdata[preset_index], fingerprint->encoding_digest);
}

static bool create_targets(HwJob *job, GError **error) {
    const HwJobSpec *spec = &job->spec;
    bool is_sequence = !get_shot_info(job)->still || spec->frames || job->frames->len > 1;
    g_autofree char *shot_name = hw_derive_shot_name(spec->shot_spec->input);
    for (unsigned i = 0; i < spec->presets->len; i++) {
        const HwPreset *preset = spec->presets->pdata[i];
        HwOutputTarget *target = hw_create_output_target(
            &(HwOutputTargetSpec){spec->output_path, preset->name, shot_name, spec->format, job->frames, is_sequence},
            error);
        if (!target)
            return false;
        g_ptr_array_add(job->targets, target);
    }
    hw_resolve_job_audio(job);
    if (!hw_init_target_fingerprints(job, error))
        return false;
    for (unsigned i = 0; i < job->targets->len; i++)
        extend_fingerprint(job, i, &((HwOutputTarget *)job->targets->pdata[i])->fingerprint);
    return true;
}

/* Takes ownership of `paths`. */
static void append_paths(GPtrArray *list, char **paths) {
    for (char **path = paths; *path; path++)
        g_ptr_array_add(list, *path);
    g_free((void *)paths);
}

GPtrArray *hw_list_job_inputs(const HwPrefetcher *prefetcher, const GPtrArray *presets) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    if (prefetcher)
        append_paths(paths, hw_list_shot_files(hw_get_prefetcher_shot(prefetcher)));
    for (unsigned i = 0; presets && i < presets->len; i++)
        append_paths(paths, hw_list_preset_files(presets->pdata[i]));
    return paths;
}

static bool check_outputs(const HwJob *job, GError **error) {
    g_autoptr(GPtrArray) input_paths = hw_list_job_inputs(job->spec.prefetcher, job->spec.presets);
    g_autoptr(GPtrArray) output_paths = g_ptr_array_new();
    if (job->spec.audio_path)
        g_ptr_array_add(input_paths, g_strdup(job->spec.audio_path));
    g_autoptr(GHashTable) stream_paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < job->targets->len; i++) {
        const HwOutputTarget *target = job->targets->pdata[i];
        if (!target->is_stream)
            g_ptr_array_extend(output_paths, target->paths, nullptr, nullptr);
        else if (job->spec.skip_existing)
            return hw_fail(error, HW_ERROR_USAGE, "--skip-existing cannot read back the stream '%s'; remove it",
                           target->name);
        else if (!g_hash_table_add(stream_paths, target->name))
            return hw_fail(error, HW_ERROR_USAGE, "the stream '%s' can take only one preset", target->name);
    }
    if (job->spec.report_path)
        g_ptr_array_add(output_paths, (void *)job->spec.report_path);
    if (!hw_check_outputs(output_paths, input_paths, error) ||
        !hw_check_protected_inputs(output_paths, job->spec.protected_inputs, error))
        return false;
    for (unsigned i = 0; writes_video(job) && i < job->targets->len; i++) {
        const HwOutputTarget *target = job->targets->pdata[i];
        if (!target->is_stream && !hw_check_video_replacement(target->name, &target->fingerprint, error))
            return false;
    }
    return true;
}

static void warn_about_options(const HwJob *job) {
    const HwShotInfo *shot = get_shot_info(job);
    if (job->spec.format->page.long_side == 0)
        hw_warn_about_size(shot, job->width, job->height, job->spec.warnings);
    if (writes_video(job) && !shot->still && !job->spec.frame_rate.num && !shot->fps[0])
        hw_warn_about_default_frame_rate(job->spec.warnings);
}

HwJob *hw_create_job(const HwJobSpec *spec, GError **error) {
    g_autoptr(HwJob) job = g_new(HwJob, 1);
    *job = (HwJob){.spec = *spec,
                   .start_time = hw_get_monotonic_seconds(),
                   .targets = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_output_target),
                   .aov_sets = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_aov_set),
                   .render_presets = g_ptr_array_new()};
    if (!create_renderer(job, error) || !create_targets(job, error) || !check_outputs(job, error))
        return nullptr;
    warn_about_options(job);
    if (spec->skip_existing && !hw_skip_up_to_date_outputs(job, error))
        return nullptr;
    int writer_thread_count = spec->writes_aovs ? MIN(spec->thread_count, MAX_AOV_WRITER_THREADS) : spec->thread_count;
    job->writer_pool = hw_create_writer_pool(&(HwWriterPoolSpec){job->targets, spec->format, job->width, job->height,
                                                                 job->spec.audio_path, job->spec.audio_start_seconds,
                                                                 writer_thread_count, spec->progress_callback,
                                                                 spec->progress_data, spec->warnings},
                                             error);
    job->times.setup = hw_get_monotonic_seconds() - job->start_time;
    return job->writer_pool ? g_steal_pointer(&job) : nullptr;
}

void hw_free_job(HwJob *job) {
    g_clear_pointer(&job->writer_pool, hw_free_writer_pool);
    g_clear_pointer(&job->renderer, hw_free_renderer);
    g_clear_pointer(&job->vector_output, hw_free_vector_output);
    g_clear_pointer(&job->frames, g_array_unref);
    g_ptr_array_unref(job->render_presets);
    g_ptr_array_unref(job->aov_sets);
    g_ptr_array_unref(job->targets);
    g_free(job);
}
