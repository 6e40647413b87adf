/* A render job: renders a shot with one or more presets into files. setup.c creates it, and run.c runs it. */
#pragma once

#include "job/async_device.h"
#include "job/frame_rate.h"
#include "job/output_size.h"
#include "job/prefetcher.h"
#include "job/vector_output.h"
#include "job/writer_pool.h"

/* Zero or null selects the default. The referenced objects must outlive the job. */
typedef struct {
    HwPrefetcher *prefetcher;
    const HwShotSpec *shot_spec;         /* the prefetcher's */
    const char *const *protected_inputs; /* see hw_check_protected_inputs; read only by hw_create_job */
    const GPtrArray *presets;            /* HwPreset */
    const char *output_path;
    const HwFormat *format;
    const char *audio_path;     /* or HW_NO_AUDIO */
    double audio_start_seconds; /* set by hw_resolve_job_audio */
    const char *report_path;    /* checked like an output, and enables pass timing; the caller writes the file */
    const GArray *frames;       /* those of `shot_spec`, unless `follows` is set */
    int frame_step;             /* from hw_parse_frame_step */
    bool follows;               /* each frame is rendered when it arrives on disk */
    double follow_timeout;      /* seconds */
    int step;                   /* the number of frames that show each image */
    HwSize size;
    AVRational frame_rate;
    double duration; /* seconds */
    uint32_t seed;
    HwTransparency transparency;
    bool skip_existing;
    bool writes_aovs;
    int thread_count;
    HwProgressCallback progress_callback;
    void *progress_data;
    const atomic_bool *canceled; /* checked before each image */
    HwWarnings *warnings;
} HwJobSpec;

/* In seconds. `read` and `write` are summed over pool threads; the others are spent on the calling thread. */
typedef struct {
    double setup, device, compile, upload, render;
    double wait_for_read, wait_for_write;
    double read, write;
} HwJobTimes;

typedef struct {
    HwJobSpec spec;
    double start_time; /* from hw_get_monotonic_seconds */
    GArray *frames;
    int min_frame; /* of the shot */
    int width, height;
    AVRational frame_rate;
    GPtrArray *targets;            /* HwOutputTarget, one per preset */
    GPtrArray *aov_sets;           /* HwAovSet, one per preset; empty without `writes_aovs` */
    GPtrArray *render_presets;     /* those of the spec, then those of each AOV set */
    HwVectorOutput *vector_output; /* null unless the output is SVG or PDF */
    HwRenderer *renderer;
    HwWriterPool *writer_pool;

    const HwDeviceInfo *device; /* null unless an image was rendered */
    HwJobTimes times;
    unsigned read_count;   /* G-buffers */
    unsigned render_count; /* images */
} HwJob;

/* Returns the frame whose image `frame` shows: the first of its step. Steps start at frame 1. */
int hw_get_held_frame(const HwJob *job, int frame);

/* Sets the range of `render_presets` that a preset's AOVs need. It is empty without `writes_aovs`. */
void hw_get_aov_preset_range(const HwJob *job, unsigned preset_index, unsigned *first, unsigned *end);

/* Returns the paths of all files that the shot and the presets read. Either argument may be null. */
GPtrArray *hw_list_job_inputs(const HwPrefetcher *prefetcher, const GPtrArray *presets);

/* Validates the inputs and outputs, and finds the outputs that are up to date. Writes no file. */
[[nodiscard]] HwJob *hw_create_job(const HwJobSpec *spec, GError **error);

/* May be called once per job. */
[[nodiscard]] bool hw_run_job(HwJob *job, HwAsyncDevice *device, GError **error);

/* Call it on the thread that ran the job, before the device is freed. */
void hw_free_job(HwJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwJob, hw_free_job)
