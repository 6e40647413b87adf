/* Jobs render shots into image or video files, as `hatchwash render` does. Joins are `hatchwash join`.
 *
 * A text field has the syntax of the option of hatchwash(1) that its comment names. Error messages name that option. */
#ifndef HATCHWASH_JOB_H
#define HATCHWASH_JOB_H

#include <hatchwash/device.h>
#include <hatchwash/preset.h>
#include <hatchwash/shot.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { HATCHWASH_MIN_GIF_COLORS = 2, HATCHWASH_MAX_GIF_COLORS = 256, HATCHWASH_MAX_STEP = 1000 };

typedef struct {
    const char *path;                   /* --output; required */
    const char *codec;                  /* --codec */
    const char *quality;                /* --quality */
    int bits;                           /* --bits */
    const char *const *encoder_options; /* --encoder-option; NULL-terminated */
    const char *fps;                    /* --fps */
    const char *audio;                  /* --audio */
    HatchwashTransparency transparency;
    const char *format;                    /* --format; not for joins */
    int color_count;                       /* --colors */
    const char *page, *margin, *dpi, *fit; /* --page, --margin, --dpi and --fit; not for joins */
    bool plotter;                          /* --plotter; not for joins */
} HatchwashOutputSpec;

/* The JSON record of one run, successful or not. hatchwash-farm(7) lists its keys. */
typedef struct HatchwashReport HatchwashReport;

typedef struct {
    HatchwashShot *shot;             /* required; it serves one job at a time */
    HatchwashPreset *const *presets; /* required; NULL-terminated. Each frame is read once for all of them. */
    HatchwashOutputSpec output;
    const char *size;        /* --size */
    double duration;         /* --duration */
    uint32_t seed;           /* --seed */
    bool skip_existing;      /* --skip-existing */
    HatchwashReport *report; /* checks its path against the job's files, and makes the job time each shader */
    int step;                /* --step */
    const char *const *protected_inputs; /* inputs of other shots, which no output may replace; NULL-terminated */
    const char *follow_frames;           /* --frames with --follow, for a shot from hatchwash_wait_for_shot */
    double follow_timeout;               /* --follow-timeout */
    bool aovs;                           /* --aovs */
} HatchwashJobSpec;

typedef struct {
    const char *path; /* a file or a sequence pattern */
    const char *preset_name;
    unsigned skipped_frame_count; /* frames that are up to date */
} HatchwashOutputInfo;

typedef struct {
    int width, height;
    const char *frames; /* for display: a long list is abbreviated */
    unsigned frame_count;
    double fps;
    const char *format;                 /* the codec and its settings, for display */
    const HatchwashOutputInfo *outputs; /* one per preset; ends with a NULL path */
} HatchwashJobInfo;

typedef struct HatchwashJob HatchwashJob;

/* Returns the text that replaces {shot} for the `input` of a HatchwashShotSpec. Release it with free(). */
HATCHWASH_API char *hatchwash_derive_shot_name(const char *input);

/* Waits until any of `spec->frames` is completely written, and opens the shot with only that frame. `timeout` is in
 * seconds, or 0 for no limit. hatchwash_cancel ends the wait. */
HATCHWASH_API HatchwashStatus hatchwash_wait_for_shot(HatchwashContext *context, const HatchwashShotSpec *spec,
                                                      double timeout, HatchwashShot **shot);

/* Checks the fields that do not depend on input files. Ignores `shot`, `presets` and `report`. */
HATCHWASH_API HatchwashStatus hatchwash_check_job_spec(HatchwashContext *context, const HatchwashJobSpec *spec);

/* Checks the inputs and outputs, and plans the job. Needs no device and writes no output. Copies the strings of
 * `spec`. Its shot and its report must outlive the job. */
HATCHWASH_API HatchwashStatus hatchwash_create_job(HatchwashContext *context, const HatchwashJobSpec *spec,
                                                   HatchwashJob **job);
HATCHWASH_API void hatchwash_free_job(HatchwashJob *job);

/* The result is valid as long as the job. */
HATCHWASH_API const HatchwashJobInfo *hatchwash_get_job_info(const HatchwashJob *job);

/* Renders and writes the outputs, each atomically. A job runs once. If the reader closes a stream that is the
 * only output, the result is HATCHWASH_ERROR_CANCELED, provided that the process ignores SIGPIPE. */
HATCHWASH_API HatchwashStatus hatchwash_run_job(HatchwashContext *context, HatchwashJob *job, HatchwashDevice *device);

typedef struct {
    const char *path;               /* required */
    const char *const *input_paths; /* files that the report must not replace; NULL-terminated */
    bool dry_run;                   /* recorded in the report */
} HatchwashReportSpec;

/* Call first, so that every later failure can be reported. Until hatchwash_create_job has determined all inputs, a
 * report can replace only an empty file or another report. */
HATCHWASH_API HatchwashStatus hatchwash_open_report(HatchwashContext *context, const HatchwashReportSpec *spec,
                                                    HatchwashReport **report);

/* Adds the result of one of the run's shots, with the warnings since the previous one. `input` may be NULL. `job` is
 * NULL if none was created. `message` is ignored for HATCHWASH_OK. */
HATCHWASH_API void hatchwash_add_report_shot(HatchwashReport *report, const char *input, const HatchwashJob *job,
                                             HatchwashStatus status, const char *message);

/* Records the result of the run, once. Unless `job` is NULL, it is first added as a shot with the same result.
 * `message` is ignored for HATCHWASH_OK, and may be the result of hatchwash_get_error. */
HATCHWASH_API HatchwashStatus hatchwash_write_report(HatchwashContext *context, HatchwashReport *report,
                                                     const HatchwashJob *job, HatchwashStatus status,
                                                     const char *message);
HATCHWASH_API void hatchwash_free_report(HatchwashReport *report);

/* For a process that is about to call _exit: records `exit_code` and `message` in `report`, unless it is NULL, and
 * removes the temporary files of all unfinished outputs. No output can be written afterwards. May be called from any
 * thread and from a signal handler, and allocates no memory. */
HATCHWASH_API void hatchwash_abort_outputs(HatchwashReport *report, int exit_code, const char *message);

typedef struct {
    const char *const *inputs;  /* video chunks, or an image sequence's pattern or files; NULL-terminated */
    const char *frames;         /* --frames */
    HatchwashOutputSpec output; /* for video chunks, only `path` and `audio` may be set */
} HatchwashJoinSpec;

typedef struct {
    int first_frame, frame_count;
    double fps;
    bool encoded; /* false if video chunks were concatenated without re-encoding */
} HatchwashJoinResult;

/* Checks that the inputs belong to one shot, and writes them as one video. `result` may be NULL. */
HATCHWASH_API HatchwashStatus hatchwash_join_video(HatchwashContext *context, const HatchwashJoinSpec *spec,
                                                   HatchwashJoinResult *result);

#ifdef __cplusplus
}
#endif
#endif
