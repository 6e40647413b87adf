#include "job/resume.h"

#include "core/frame_range.h"
#include "core/parallel_for.h"
#include "job/job_fingerprint.h"
#include "shot/digest.h"

typedef enum : uint8_t {
    FILE_MISSING,
    FILE_INVALID,
    FILE_SETTINGS_CHANGED,
    FILE_INPUTS_CHANGED,
    FILE_UP_TO_DATE, /* until the inputs are compared: the settings match */
} FileStatus;

typedef struct {
    FileStatus status;
    uint64_t content_digest, shot_name_digest; /* as stored in the file */
} ExistingFile;

typedef struct {
    HwOutputTarget *target;
    ExistingFile *files;             /* one per path */
    const char *settings_difference; /* of the first file with FILE_SETTINGS_CHANGED */
    HwFingerprint last_match;        /* of the last file whose settings match */
    uint64_t *content_digests;       /* per frame, from the current inputs; 0 if they are unreadable */
} TargetState;

typedef struct {
    const HwJob *job;
    TargetState *states; /* one per target */
} Resume;

static ExistingFile *get_frame_file(const TargetState *state, unsigned frame_index) {
    return &state->files[state->target->paths->len == 1 ? 0 : frame_index];
}

static ExistingFile inspect_file(TargetState *state, const char *path) {
    const HwFingerprint *expected = &state->target->fingerprint;
    HwFingerprint actual;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return (ExistingFile){FILE_MISSING};
    if (!hw_read_file_fingerprint(path, &actual))
        return (ExistingFile){FILE_INVALID};
    const char *difference = hw_describe_settings_difference(&actual, expected);
    if (!difference &&
        (actual.timeline_digest != expected->timeline_digest || actual.frame_step != expected->frame_step))
        difference = "the frame range or the audio";
    if (difference) {
        if (!state->settings_difference)
            state->settings_difference = difference;
        return (ExistingFile){FILE_SETTINGS_CHANGED};
    }
    state->last_match = actual;
    return (ExistingFile){FILE_UP_TO_DATE, actual.content_digest, actual.shot_name_digest};
}

static bool needs_digest(const Resume *resume, unsigned frame_index) {
    for (unsigned i = 0; i < resume->job->targets->len; i++)
        if (get_frame_file(&resume->states[i], frame_index)->status == FILE_UP_TO_DATE)
            return true;
    return false;
}

/* An unreadable frame makes its outputs outdated, and is reported when the job reads it. */
static void digest_frames(HwWorker *worker, const void *data, GError **error) {
    const Resume *resume = data;
    const HwJob *job = resume->job;
    const HwShot *shot = hw_get_prefetcher_shot(job->spec.prefetcher);
    g_autofree uint64_t *input_digests = g_new(uint64_t, hw_count_input_digests(job->spec.prefetcher));
    for (int index; (index = hw_get_next_index(worker)) >= 0 && hw_check_canceled(job->spec.canceled, error);) {
        int frame = hw_get_held_frame(job, g_array_index(job->frames, int, index));
        if (!needs_digest(resume, index) || !hw_digest_shot_frame(shot, frame, input_digests, nullptr))
            continue;
        for (unsigned i = 0; i < job->targets->len; i++)
            resume->states[i].content_digests[index] = hw_digest_frame_content(job, i, index, input_digests);
    }
}

static uint64_t compute_expected_content(const HwJob *job, const TargetState *state, unsigned file_index) {
    if (job->spec.format->container->type != HW_FILE_VIDEO)
        return state->content_digests[file_index];
    HwFingerprint video = {};
    for (unsigned i = 0; i < job->frames->len; i++)
        hw_add_frame_content(&video, g_array_index(job->frames, int, i), state->content_digests[i]);
    return video.content_digest;
}

static void mark_up_to_date_frames(const HwJob *job, TargetState *state) {
    HwOutputTarget *target = state->target;
    for (unsigned i = 0; i < target->paths->len; i++) {
        ExistingFile *file = &state->files[i];
        if (file->status == FILE_UP_TO_DATE && file->content_digest != compute_expected_content(job, state, i))
            file->status = FILE_INPUTS_CHANGED;
    }
    for (unsigned i = 0; i < target->frame_count; i++) {
        const ExistingFile *file = get_frame_file(state, i);
        target->up_to_date[i] = file->status == FILE_UP_TO_DATE;
        target->skipped_count += target->up_to_date[i];
        /* The inputs may have been renamed; new frames must still join with the kept ones. */
        if (target->up_to_date[i])
            target->fingerprint.shot_name_digest = file->shot_name_digest;
    }
    if (target->paths->len == 1 && target->skipped_count > 0)
        target->fingerprint = state->last_match;
}

static void warn_about_replaced_files(const HwJob *job, const TargetState *state, FileStatus status) {
    const HwOutputTarget *target = state->target;
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(int));
    const char *path = nullptr;
    for (unsigned i = 0; i < target->paths->len; i++) {
        if (state->files[i].status == status) {
            g_array_append_val(frames, g_array_index(job->frames, int, i));
            path = target->paths->pdata[i];
        }
    }
    if (!path)
        return;
    g_autofree char *frame_list = hw_format_frames(frames);
    g_autofree char *files = frames->len == 1 ? g_strdup_printf("'%s'", path)
                                              : g_strdup_printf("frames %s of '%s'", frame_list, target->name);
    if (status == FILE_INVALID)
        hw_warn(job->spec.warnings, "replacing %s: truncated, or not written by hatchwash", files);
    else
        hw_warn(job->spec.warnings, "replacing %s: outdated by a change in %s", files,
                status == FILE_INPUTS_CHANGED ? "the input (passes, masks or camera)" : state->settings_difference);
}

bool hw_skip_up_to_date_outputs(HwJob *job, GError **error) {
    g_autofree TargetState *states = g_new(TargetState, job->targets->len);
    for (unsigned i = 0; i < job->targets->len; i++) {
        HwOutputTarget *target = job->targets->pdata[i];
        states[i] = (TargetState){target, g_new(ExistingFile, target->paths->len),
                                  .content_digests = g_new0(uint64_t, target->frame_count)};
        for (unsigned k = 0; k < target->paths->len; k++)
            states[i].files[k] = inspect_file(&states[i], target->paths->pdata[k]);
    }
    bool succeeded = hw_run_parallel_for(digest_frames, &(Resume){job, states}, (int)job->frames->len, 1,
                                         job->spec.thread_count, error);
    for (unsigned i = 0; i < job->targets->len; i++) {
        if (succeeded) {
            mark_up_to_date_frames(job, &states[i]);
            warn_about_replaced_files(job, &states[i], FILE_INVALID);
            warn_about_replaced_files(job, &states[i], FILE_SETTINGS_CHANGED);
            warn_about_replaced_files(job, &states[i], FILE_INPUTS_CHANGED);
        }
        g_free(states[i].files);
        g_free(states[i].content_digests);
    }
    return succeeded;
}
