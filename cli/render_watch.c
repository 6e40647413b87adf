/* hatchwash render --watch. */
#include "console.h"
#include "file_watcher.h"
#include "render_job.h"

constexpr int POLLS_PER_SECOND = 20;
/* Checks that reopen the input run only at every nth poll. */
constexpr int POLLS_PER_RESCAN = 10;

/* What persists from one job to the next. */
typedef struct {
    CliSession *session;
    const HatchwashJobSpec *spec;
    HatchwashShot *shot;
    CliFileWatcher *preset_watcher, *shot_watcher;
} WatchState;

static void clear_watch_state(WatchState *state) {
    hatchwash_free_shot(state->shot);
    g_clear_pointer(&state->preset_watcher, cli_free_file_watcher);
    g_clear_pointer(&state->shot_watcher, cli_free_file_watcher);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WatchState, clear_watch_state)

static void watch_preset_files(WatchState *state, const GPtrArray *presets) {
    g_clear_pointer(&state->preset_watcher, cli_free_file_watcher);
    state->preset_watcher = cli_create_file_watcher();
    for (unsigned i = 0; i < presets->len; i++)
        hatchwash_list_preset_files(presets->pdata[i], cli_watch_file, state->preset_watcher);
}

static void watch_shot_files(WatchState *state) {
    g_clear_pointer(&state->shot_watcher, cli_free_file_watcher);
    state->shot_watcher = cli_create_file_watcher();
    hatchwash_list_shot_files(state->shot, cli_watch_file, state->shot_watcher);
}

static bool open_shot(WatchState *state, GError **error) {
    state->shot = cli_open_render_shot(state->session, state->spec, state->session->arguments.operands[0], error);
    if (state->shot)
        watch_shot_files(state);
    return state->shot != nullptr;
}

static HatchwashJob *create_job(WatchState *state, GError **error) {
    g_autoptr(GPtrArray) presets = cli_load_render_presets(state->session, error);
    if (!presets)
        return nullptr;
    watch_preset_files(state, presets);
    if (!state->shot && !open_shot(state, error))
        return nullptr;
    HatchwashJob *job = cli_create_job(state->session, *state->spec, state->shot, presets, error);
    /* The presets' masks may have added files. After a change, the old state is kept, so that the next poll sees it. */
    if (!cli_poll_file_watcher(state->shot_watcher))
        watch_shot_files(state);
    return job;
}

/* Whether frames were added to the sequence or removed from it. */
static bool has_frame_count_changed(const WatchState *state) {
    const HatchwashShotInfo *info = hatchwash_get_shot_info(state->shot);
    HatchwashShotSpec spec = cli_get_shot_spec(state->session);
    g_autoptr(HatchwashShot) current = nullptr;
    return !info->still && !spec.frames &&
           hatchwash_open_shot(state->session->context, &spec, &current) == HATCHWASH_OK &&
           hatchwash_get_shot_info(current)->frame_count != info->frame_count;
}

/* If no job could be created, the files that it depends on are unknown, so this returns at the next rescan. */
static void wait_for_change(WatchState *state, bool job_created) {
    for (int poll_count = 1;; poll_count++) {
        g_usleep(G_USEC_PER_SEC / POLLS_PER_SECOND);
        bool rescan = poll_count % POLLS_PER_RESCAN == 0;
        if (state->shot && (cli_poll_file_watcher(state->shot_watcher) || (rescan && has_frame_count_changed(state)))) {
            g_clear_pointer(&state->shot, hatchwash_free_shot);
            return;
        }
        if (job_created ? cli_poll_file_watcher(state->preset_watcher) : rescan)
            return;
    }
}

bool cli_watch_and_render(CliSession *session, const HatchwashJobSpec *spec, GError **error) {
    g_auto(WatchState) state = {.session = session, .spec = spec};
    g_autoptr(GError) shot_error = nullptr;
    if (!open_shot(&state, &shot_error) && shot_error->code == HATCHWASH_ERROR_USAGE) {
        g_propagate_error(error, g_steal_pointer(&shot_error));
        return false;
    }
    if (!cli_check_status(session->context, hatchwash_wait_for_device(session->context, session->device, nullptr),
                          error))
        return false;
    cli_print_message("watching the presets and the input; press Ctrl+C to stop");
    g_autofree char *previous_message = nullptr;
    while (cli_open_report(session, error)) {
        double start_time = cli_get_time();
        g_autoptr(GError) job_error = nullptr;
        HatchwashJob *job = create_job(&state, &job_error);
        bool job_created = job != nullptr;
        if (job_created)
            (void)cli_execute_job(session, job, start_time, &job_error);
        cli_report_shot(session, session->arguments.operands[0], job, job_error);
        cli_write_report(session, &job_error);
        hatchwash_free_job(job);
        if (job_error && (job_created || g_strcmp0(job_error->message, previous_message) != 0))
            cli_print_message("%s", job_error->message);
        g_free(previous_message);
        previous_message = job_error ? g_strdup(job_error->message) : nullptr;
        wait_for_change(&state, job_created);
    }
    return false;
}
