#include "job/writer_pool.h"

#include "core/clock.h"
#include "core/thread_pool.h"
#include "output/atomic_file.h"
#include "output/audio.h"
#include "output/image_encoder.h"
#include "output/stream.h"
#include "output/video_encoder.h"

#include <unistd.h>

constexpr int MAX_IMAGE_ENCODERS = 16;
/* While one request of an image sequence is encoded, another may wait for the disk. */
constexpr int SLOTS_PER_IMAGE_ENCODER = 2;

/* A slot runs one request at a time. Each video has its own slot, which keeps its frames in order; image sequences
 * use all slots in rotation. */
typedef struct {
    HwWriterPool *pool;
    HwVideoEncoder *video_encoder; /* null for images */
    HwTask *task;
    HwWriteRequest request;
    double write_seconds;
} Slot;

/* Images are encoded in parallel, and then wait for their turn to be written to a stream. */
typedef struct {
    int fd;              /* -1 before the first image */
    unsigned next_index; /* of the frame to write */
    bool has_failed;
} ImageStream;

struct HwWriterPool {
    HwWriterPoolSpec spec;
    GAsyncQueue *free_images;
    Slot *slots;
    unsigned slot_count, request_count;

    ImageStream *image_streams; /* one per target */
    GMutex stream_lock;         /* guards their `next_index` */
    GCond stream_advanced;

    GMutex progress_lock; /* guards the rest, and the targets' `written_count` */
    unsigned done_count, total_count;
};

static bool writes_video(const HwWriterPool *pool) {
    return pool->spec.format->container->type == HW_FILE_VIDEO;
}

static void add_progress(HwWriterPool *pool, HwOutputTarget *target, unsigned encoded_count, unsigned committed_count) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->progress_lock);
    target->written_count += committed_count;
    pool->done_count += encoded_count;
    hw_report_progress(pool->spec.progress_callback, pool->done_count, pool->total_count, pool->spec.progress_data);
}

static void recycle_image(Slot *slot) {
    g_clear_pointer(&slot->request.aov_images, g_ptr_array_unref);
    g_async_queue_push(slot->pool->free_images, g_steal_pointer(&slot->request.image));
}

static bool write_stream_frames(Slot *slot, HwOutputTarget *target, ImageStream *stream, GBytes *contents,
                                GError **error) {
    if (stream->fd < 0)
        stream->fd = hw_open_stream(target->name, error);
    for (unsigned i = 0; i < slot->request.frame_count; i++) {
        if (stream->fd < 0 || !hw_write_bytes(stream->fd, target->name, contents, error))
            return false;
        add_progress(slot->pool, target, 1, 1);
    }
    return true;
}

/* `contents` is null if encoding failed. After a failure, later images are dropped without another error. */
static bool write_to_stream(Slot *slot, HwOutputTarget *target, GBytes *contents, GError **error) {
    HwWriterPool *pool = slot->pool;
    ImageStream *stream = &pool->image_streams[slot->request.target_index];
    g_mutex_lock(&pool->stream_lock);
    while (stream->next_index != slot->request.first_index)
        g_cond_wait(&pool->stream_advanced, &pool->stream_lock);
    g_mutex_unlock(&pool->stream_lock);

    bool succeeded = contents && (stream->has_failed || write_stream_frames(slot, target, stream, contents, error));
    stream->has_failed |= !succeeded;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->stream_lock);
    stream->next_index += slot->request.frame_count;
    g_cond_broadcast(&pool->stream_advanced);
    return succeeded;
}

static bool write_image_files(Slot *slot, HwOutputTarget *target, GError **error) {
    const HwWriteRequest *request = &slot->request;
    g_autofree char *comment = hw_format_fingerprint(&request->fingerprint);
    g_autoptr(GBytes) contents = request->contents ? request->contents
                                 : request->aov_set
                                     ? hw_encode_aovs(request->aov_set, request->image, request->aov_images,
                                                      slot->pool->spec.format, comment, error)
                                     : hw_encode_image(request->image, slot->pool->spec.format, comment, error);
    recycle_image(slot);
    if (target->is_stream)
        return write_to_stream(slot, target, contents, error);
    if (!contents)
        return false;
    for (unsigned i = 0; i < request->frame_count; i++) {
        if (!hw_save_atomic_file(target->paths->pdata[request->first_index + i], contents, error))
            return false;
        add_progress(slot->pool, target, 1, 1);
    }
    return true;
}

static bool write_video_frames(Slot *slot, HwOutputTarget *target, GError **error) {
    const HwWriteRequest *request = &slot->request;
    HwVideoEncoder *encoder = slot->video_encoder;
    bool is_first = request->first_index == 0;
    bool is_last = request->first_index + request->frame_count == target->frame_count;
    const HwWriterPoolSpec *spec = &slot->pool->spec;
    HwMuxerSpec output = {target->name, spec->format->container, &request->fingerprint, spec->audio_path,
                          spec->audio_start_seconds};
    bool succeeded = (!is_first || hw_start_video_encoder(encoder, &output, error)) &&
                     hw_encode_video_frame(encoder, request->image, (int)request->frame_count, error) &&
                     (!is_last || hw_commit_video_encoder(encoder, &request->fingerprint, error));
    recycle_image(slot);
    if (succeeded)
        add_progress(slot->pool, target, request->frame_count, is_last ? target->frame_count : 0);
    return succeeded;
}

static bool run_request(void *data, GError **error) {
    Slot *slot = data;
    HwOutputTarget *target = slot->pool->spec.targets->pdata[slot->request.target_index];
    double start_time = hw_get_monotonic_seconds();
    bool succeeded = (slot->video_encoder ? write_video_frames : write_image_files)(slot, target, error);
    slot->write_seconds += hw_get_monotonic_seconds() - start_time;
    return succeeded;
}

static bool check_audio(const HwWriterPoolSpec *spec, GError **error) {
    if (!spec->audio_path)
        return true;
    g_autoptr(HwAudio) audio = hw_open_audio(spec->audio_path, spec->format->container, 0, 0, error);
    return audio != nullptr;
}

static bool create_video_encoders(HwWriterPool *pool, GError **error) {
    const HwWriterPoolSpec *spec = &pool->spec;
    int target_count = (int)spec->targets->len, threads_per_video = (spec->thread_count - 1) / target_count + 1;
    for (int i = 0; i < target_count; i++) {
        const HwOutputTarget *target = spec->targets->pdata[i];
        if (target->skipped_count > 0)
            continue;
        pool->slots[i].video_encoder = hw_create_video_encoder(
            &(HwVideoEncoderSpec){spec->format, spec->width, spec->height, hw_get_playback_rate(&target->fingerprint),
                                  threads_per_video, spec->warnings},
            error);
        if (!pool->slots[i].video_encoder)
            return false;
    }
    return true;
}

HwWriterPool *hw_create_writer_pool(const HwWriterPoolSpec *spec, GError **error) {
    if (!check_audio(spec, error))
        return nullptr;
    g_autoptr(HwWriterPool) pool = g_new(HwWriterPool, 1);
    *pool = (HwWriterPool){*spec, g_async_queue_new_full((GDestroyNotify)hw_free_image)};
    g_mutex_init(&pool->progress_lock);
    g_mutex_init(&pool->stream_lock);
    g_cond_init(&pool->stream_advanced);
    pool->image_streams = g_new(ImageStream, spec->targets->len);
    for (unsigned i = 0; i < spec->targets->len; i++)
        pool->image_streams[i] = (ImageStream){.fd = -1};
    unsigned encoder_count =
        writes_video(pool) ? spec->targets->len : (unsigned)MIN(spec->thread_count, MAX_IMAGE_ENCODERS);
    pool->slot_count = writes_video(pool) ? encoder_count : SLOTS_PER_IMAGE_ENCODER * encoder_count;
    pool->slots = g_new0(Slot, pool->slot_count);
    if (writes_video(pool) && !create_video_encoders(pool, error))
        return nullptr;
    for (unsigned i = 0; i < spec->targets->len; i++) {
        const HwOutputTarget *target = spec->targets->pdata[i];
        pool->total_count += target->frame_count - target->skipped_count;
    }
    /* One image per encoder, and one for the renderer. */
    for (unsigned i = 0; i < MIN(encoder_count + 1, pool->total_count); i++)
        g_async_queue_push(pool->free_images, hw_create_image(spec->format->image_format, spec->width, spec->height));
    return g_steal_pointer(&pool);
}

void hw_start_writer_pool(HwWriterPool *pool) {
    for (unsigned i = 0; i < pool->spec.targets->len; i++)
        hw_remove_stale_temporary_files(((const HwOutputTarget *)pool->spec.targets->pdata[i])->paths);
    hw_report_progress(pool->spec.progress_callback, 0, pool->total_count, pool->spec.progress_data);
}

HwImage *hw_acquire_pool_image(HwWriterPool *pool) {
    return g_async_queue_pop(pool->free_images);
}

bool hw_submit_image(HwWriterPool *pool, const HwWriteRequest *request, GError **error) {
    Slot *slot = &pool->slots[writes_video(pool) ? request->target_index : pool->request_count++ % pool->slot_count];
    if (hw_finish_task(&slot->task, error)) {
        slot->pool = pool;
        slot->request = *request;
        slot->task = hw_start_task(run_request, slot, error);
    }
    if (!slot->task && request->aov_images)
        g_ptr_array_unref(request->aov_images);
    if (!slot->task && request->contents)
        g_bytes_unref(request->contents);
    if (!slot->task)
        g_async_queue_push(pool->free_images, request->image);
    return slot->task != nullptr;
}

bool hw_finish_writer_pool(HwWriterPool *pool, GError **error) {
    bool succeeded = true;
    for (unsigned i = 0; i < pool->slot_count; i++) {
        Slot *slot = &pool->slots[(pool->request_count + i) % pool->slot_count]; /* the oldest request first */
        succeeded &= hw_finish_task(&slot->task, succeeded ? error : nullptr);
        g_clear_pointer(&slot->video_encoder, hw_free_video_encoder);
    }
    for (unsigned i = 0; i < pool->spec.targets->len; i++) {
        if (pool->image_streams[i].fd >= 0)
            close(pool->image_streams[i].fd);
        pool->image_streams[i].fd = -1;
    }
    return succeeded;
}

double hw_get_write_seconds(const HwWriterPool *pool) {
    double seconds = 0;
    for (unsigned i = 0; i < pool->slot_count; i++)
        seconds += pool->slots[i].write_seconds;
    return seconds;
}

void hw_free_writer_pool(HwWriterPool *pool) {
    (void)hw_finish_writer_pool(pool, nullptr);
    g_async_queue_unref(pool->free_images);
    g_mutex_clear(&pool->progress_lock);
    g_mutex_clear(&pool->stream_lock);
    g_cond_clear(&pool->stream_advanced);
    g_free(pool->image_streams);
    g_free(pool->slots);
    g_free(pool);
}
