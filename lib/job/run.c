/* The render loop: takes G-buffers from the prefetcher, and submits images to the writer pool. */
#include "job/job.h"

#include "core/clock.h"
#include "core/cpu_throttle.h"
#include "job/follower.h"
#include "job/job_fingerprint.h"

/* The maximum number of frames per write request, which bounds the delay of progress reports and cancellation. */
constexpr unsigned MAX_HELD_FRAMES = 24;
/* The maximum number of frames that are checked for completeness before the first of them is rendered. */
constexpr unsigned MAX_ARRIVED_FRAMES = 64;

/* Consecutive frame indices that are rendered from one G-buffer. */
typedef struct {
    int input_frame;
    unsigned first_index, end_index;
} FrameSpan;

typedef struct {
    HwJob *job;
    uint64_t *input_digests; /* of the uploaded G-buffer */
    unsigned *next_indices;  /* per preset: the first frame index of the current span that has not been submitted */
    double interval_start_time;
    HwCpuThrottle throttle;
} RenderLoop;

/* Adds the time since the previous call to `seconds`. */
static void record_elapsed_time(RenderLoop *loop, double *seconds) {
    double now = hw_get_monotonic_seconds();
    *seconds += now - loop->interval_start_time;
    loop->interval_start_time = now;
}

/* Returns the frame whose image is shown at `frame_index`. */
static int get_frame(const HwJob *job, unsigned frame_index) {
    return hw_get_held_frame(job, g_array_index(job->frames, int, frame_index));
}

static bool needs_render(const HwJob *job, unsigned preset_index, unsigned frame_index) {
    return !((const HwOutputTarget *)job->targets->pdata[preset_index])->up_to_date[frame_index];
}

static bool needs_input(const HwJob *job, unsigned frame_index) {
    for (unsigned preset_index = 0; preset_index < job->targets->len; preset_index++)
        if (needs_render(job, preset_index, frame_index))
            return true;
    return false;
}

/* Returns the FrameSpans that have frames to render. */
static GArray *list_spans(const HwJob *job) {
    const HwShotInfo *shot = hw_get_shot_info(hw_get_prefetcher_shot(job->spec.prefetcher));
    bool has_static_input = shot->still && !shot->has_animated_masks && !shot->has_keyed_exposure;
    GArray *spans = g_array_new(false, false, sizeof(FrameSpan));
    for (unsigned i = 0; i < job->frames->len; i++) {
        if (!needs_input(job, i))
            continue;
        FrameSpan *last = spans->len > 0 ? &g_array_index(spans, FrameSpan, spans->len - 1) : nullptr;
        if (last && (has_static_input || last->input_frame == get_frame(job, i)))
            last->end_index = i + 1;
        else
            g_array_append_vals(spans, &(FrameSpan){get_frame(job, i), i, i + 1}, 1);
    }
    return spans;
}

static GArray *list_input_frames(const GArray *spans) {
    GArray *frames = g_array_sized_new(false, false, sizeof(int), spans->len);
    for (unsigned i = 0; i < spans->len; i++)
        g_array_append_val(frames, g_array_index(spans, FrameSpan, i).input_frame);
    return frames;
}

static bool start_renderer(RenderLoop *loop, HwAsyncDevice *device, GError **error) {
    HwJob *job = loop->job;
    HwGpu *gpu = hw_wait_for_device(device, error);
    record_elapsed_time(loop, &job->times.device);
    if (!gpu)
        return false;
    job->device = hw_get_device_info(gpu);
    bool succeeded = hw_start_renderer(job->renderer, gpu, error);
    if (succeeded && job->spec.report_path)
        hw_enable_pass_timing(job->renderer);
    record_elapsed_time(loop, &job->times.compile);
    return succeeded;
}

static bool upload_next_frame(RenderLoop *loop, GError **error) {
    HwJob *job = loop->job;
    HwPrefetcher *prefetcher = job->spec.prefetcher;
    const HwGBuffer *gbuffer = hw_wait_for_gbuffer(prefetcher, error);
    record_elapsed_time(loop, &job->times.wait_for_read);
    if (!gbuffer || !hw_upload_gbuffer(job->renderer, gbuffer, error))
        return false;
    memcpy(loop->input_digests, hw_get_input_digests(prefetcher),
           hw_count_input_digests(prefetcher) * sizeof(uint64_t));
    hw_release_gbuffer(prefetcher);
    job->read_count++;
    record_elapsed_time(loop, &job->times.upload);
    return true;
}

/* Returns the number of consecutive frames, starting at `frame_index`, that have the same image. */
static unsigned count_held_frames(const HwJob *job, const FrameSpan *span, unsigned preset_index,
                                  unsigned frame_index) {
    uint64_t time_digest = hw_digest_time_inputs(job->renderer, (int)preset_index, get_frame(job, frame_index));
    unsigned end = frame_index + 1, max_end = MIN(span->end_index, frame_index + MAX_HELD_FRAMES);
    while (end < max_end && needs_render(job, preset_index, end) &&
           hw_digest_time_inputs(job->renderer, (int)preset_index, get_frame(job, end)) == time_digest)
        end++;
    return end - frame_index;
}

static GPtrArray *render_aov_images(HwJob *job, unsigned preset_index, int frame, GError **error) {
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_image);
    unsigned index, end;
    for (hw_get_aov_preset_range(job, preset_index, &index, &end); index < end; index++) {
        HwImage *image = hw_create_image(HW_IMAGE_RGBA16, job->width, job->height);
        g_ptr_array_add(images, image);
        if (!hw_render_image(job->renderer, (int)index, frame, image, error))
            return nullptr;
    }
    return g_steal_pointer(&images);
}

/* The request's image stays unused, and only bounds the number of pending files. On failure, it is freed. */
static bool render_drawing(RenderLoop *loop, HwWriteRequest *request, GError **error) {
    HwJob *job = loop->job;
    g_autofree char *comment = hw_format_fingerprint(&request->fingerprint);
    request->contents = hw_render_drawing(job->vector_output, job->renderer, request->target_index,
                                          get_frame(job, request->first_index), comment, error);
    record_elapsed_time(loop, &job->times.render);
    if (!request->contents)
        g_clear_pointer(&request->image, hw_free_image);
    return request->contents != nullptr;
}

static bool render_and_submit(RenderLoop *loop, const FrameSpan *span, unsigned preset_index, unsigned frame_index,
                              GError **error) {
    HwJob *job = loop->job;
    if (!hw_check_canceled(job->spec.canceled, error))
        return false;
    hw_apply_cpu_throttle(&loop->throttle);
    g_autoptr(HwImage) image = hw_acquire_pool_image(job->writer_pool);
    record_elapsed_time(loop, &job->times.wait_for_write);
    if (!job->vector_output &&
        !hw_render_image(job->renderer, (int)preset_index, get_frame(job, frame_index), image, error))
        return false;
    GPtrArray *aov_images = nullptr;
    if (job->spec.writes_aovs &&
        !(aov_images = render_aov_images(job, preset_index, get_frame(job, frame_index), error)))
        return false;
    job->render_count++;
    record_elapsed_time(loop, &job->times.render);

    unsigned frame_count = count_held_frames(job, span, preset_index, frame_index);
    loop->next_indices[preset_index] = frame_index + frame_count;
    HwWriteRequest request = {
        preset_index,
        g_steal_pointer(&image),
        frame_index,
        frame_count,
        hw_record_rendered_frames(job, preset_index, frame_index, frame_count, loop->input_digests),
        .aov_set = aov_images ? job->aov_sets->pdata[preset_index] : nullptr,
        .aov_images = aov_images};
    if (job->vector_output && !render_drawing(loop, &request, error))
        return false;
    bool succeeded = hw_submit_image(job->writer_pool, &request, error);
    record_elapsed_time(loop, &job->times.wait_for_write);
    return succeeded;
}

static bool render_span(RenderLoop *loop, const FrameSpan *span, GError **error) {
    HwJob *job = loop->job;
    if (!upload_next_frame(loop, error))
        return false;
    memset(loop->next_indices, 0, job->targets->len * sizeof *loop->next_indices);
    for (unsigned frame_index = span->first_index; frame_index < span->end_index; frame_index++)
        for (unsigned preset_index = 0; preset_index < job->targets->len; preset_index++)
            if (needs_render(job, preset_index, frame_index) && frame_index >= loop->next_indices[preset_index] &&
                !render_and_submit(loop, span, preset_index, frame_index, error))
                return false;
    return true;
}

/* On the first call, the shaders are compiled while the first frames are read. */
static bool render_spans(RenderLoop *loop, const GArray *spans, HwAsyncDevice *device, GError **error) {
    HwJob *job = loop->job;
    g_autoptr(GArray) input_frames = list_input_frames(spans);
    hw_start_prefetcher(job->spec.prefetcher, input_frames, job->spec.thread_count);
    /* While frames arrive, the adjacent ones may be incomplete. */
    if (!job->spec.follows)
        hw_digest_adjacent_frames(job);
    record_elapsed_time(loop, &job->times.wait_for_read);
    bool succeeded = job->device || start_renderer(loop, device, error);
    for (unsigned i = 0; succeeded && i < spans->len; i++)
        succeeded = render_span(loop, &g_array_index(spans, FrameSpan, i), error);
    job->times.read += hw_stop_prefetcher(job->spec.prefetcher);
    return succeeded;
}

static bool render_arriving_spans(RenderLoop *loop, const GArray *spans, HwAsyncDevice *device, GError **error) {
    const HwJobSpec *spec = &loop->job->spec;
    bool in_order = false;
    for (unsigned i = 0; i < loop->job->targets->len; i++)
        in_order |= ((const HwOutputTarget *)loop->job->targets->pdata[i])->paths->len == 1;
    g_autoptr(GArray) input_frames = list_input_frames(spans);
    g_autoptr(HwFollower) follower = hw_create_follower(
        &(HwFollowerSpec){spec->shot_spec, input_frames, in_order, spec->follow_timeout, spec->canceled}, error);
    if (!follower)
        return false;
    for (unsigned remaining_count = spans->len; remaining_count > 0;) {
        g_autoptr(GArray) indices = hw_wait_for_frames(follower, MAX_ARRIVED_FRAMES, error);
        if (!indices)
            return false;
        g_autoptr(GArray) arrived = g_array_new(false, false, sizeof(FrameSpan));
        for (unsigned i = 0; i < indices->len; i++)
            g_array_append_val(arrived, g_array_index(spans, FrameSpan, g_array_index(indices, unsigned, i)));
        loop->throttle = hw_start_cpu_throttle(spec->thread_count); /* the idle time earns no credit */
        if (!render_spans(loop, arrived, device, error))
            return false;
        remaining_count -= indices->len;
    }
    return true;
}

bool hw_run_job(HwJob *job, HwAsyncDevice *device, GError **error) {
    g_autofree uint64_t *input_digests = g_new(uint64_t, hw_count_input_digests(job->spec.prefetcher));
    g_autofree unsigned *next_indices = g_new(unsigned, job->targets->len);
    RenderLoop loop = {.job = job,
                       .input_digests = input_digests,
                       .next_indices = next_indices,
                       .interval_start_time = hw_get_monotonic_seconds(),
                       .throttle = hw_start_cpu_throttle(job->spec.thread_count)};
    g_autoptr(GArray) spans = list_spans(job);
    hw_start_writer_pool(job->writer_pool);
    bool succeeded =
        spans->len == 0 || (job->spec.follows ? render_arriving_spans : render_spans)(&loop, spans, device, error);
    succeeded &= hw_finish_writer_pool(job->writer_pool, succeeded ? error : nullptr);
    job->times.write = hw_get_write_seconds(job->writer_pool);
    record_elapsed_time(&loop, &job->times.wait_for_write);
    /* A reader that closes its stream also leaves the other presets' outputs incomplete. */
    if (error && g_error_matches(*error, HW_ERROR, HW_ERROR_CANCELED) && job->targets->len > 1 &&
        hw_check_canceled(job->spec.canceled, nullptr))
        (*error)->code = HW_ERROR_OUTPUT;
    return succeeded;
}
