/* Encodes and writes rendered images on pool threads. A fixed number of reusable images bounds the memory. */
#pragma once

#include "core/progress.h"
#include "core/warnings.h"
#include "job/aovs.h"
#include "job/output_target.h"

/* The referenced objects must outlive the pool. */
typedef struct {
    const GPtrArray *targets; /* HwOutputTarget; the pool updates their `written_count` */
    const HwFormat *format;
    int width, height;
    const char *audio_path; /* may be null */
    double audio_start_seconds;
    int thread_count;
    HwProgressCallback progress_callback; /* may be null */
    void *progress_data;
    HwWarnings *warnings;
} HwWriterPoolSpec;

/* Writes `image` as the frames [first_index, first_index + frame_count) of a target. */
typedef struct {
    unsigned target_index;
    HwImage *image; /* from hw_acquire_pool_image */
    unsigned first_index, frame_count;
    HwFingerprint fingerprint; /* of the image files; for a video, final in the request with its last frame */
    const HwAovSet *aov_set;   /* null without --aovs */
    GPtrArray *aov_images;     /* see hw_encode_aovs */
    GBytes *contents;          /* of a vector file, which is written in place of the image; otherwise null */
} HwWriteRequest;

typedef struct HwWriterPool HwWriterPool;

/* Opens the video encoders and validates the audio file. Creates no file. */
[[nodiscard]] HwWriterPool *hw_create_writer_pool(const HwWriterPoolSpec *spec, GError **error);

/* Removes the targets' stale temporary files, and reports a progress of 0. */
void hw_start_writer_pool(HwWriterPool *pool);

/* Waits for a free image. The caller submits it, or else frees it and acquires no more. */
HwImage *hw_acquire_pool_image(HwWriterPool *pool);

/* Takes the images, also on failure. The error may be that of an earlier request. A video's requests must be in order;
 * it is committed after its last frame. */
[[nodiscard]] bool hw_submit_image(HwWriterPool *pool, const HwWriteRequest *request, GError **error);

/* Waits for all requests, and discards the videos that are incomplete. */
[[nodiscard]] bool hw_finish_writer_pool(HwWriterPool *pool, GError **error);

/* Returns the write time, summed over threads. Call it after hw_finish_writer_pool. */
double hw_get_write_seconds(const HwWriterPool *pool);

void hw_free_writer_pool(HwWriterPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwWriterPool, hw_free_writer_pool)
