#include "file_watcher.h"

#include <stdint.h>
#include <sys/stat.h>

constexpr gulong DEBOUNCE_MICROSECONDS = 40'000;

struct CliFileWatcher {
    GPtrArray *paths;
    GString *state; /* one line per path */
};

static void append_file_state(GString *state, const char *path) {
    struct stat status = {};
    stat(path, &status);
    g_string_append_printf(state, "%ju %jd %jd.%ld\n", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                           (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

static char *read_state(const GPtrArray *paths) {
    GString *state = g_string_new(nullptr);
    for (unsigned i = 0; i < paths->len; i++)
        append_file_state(state, paths->pdata[i]);
    return g_string_free(state, false);
}

CliFileWatcher *cli_create_file_watcher(void) {
    CliFileWatcher *watcher = g_new(CliFileWatcher, 1);
    *watcher = (CliFileWatcher){g_ptr_array_new_with_free_func(g_free), g_string_new(nullptr)};
    return watcher;
}

void cli_watch_file(const char *path, void *data) {
    CliFileWatcher *watcher = data;
    g_ptr_array_add(watcher->paths, g_strdup(path));
    append_file_state(watcher->state, path);
}

bool cli_poll_file_watcher(const CliFileWatcher *watcher) {
    g_autofree char *state = read_state(watcher->paths);
    if (g_str_equal(state, watcher->state->str))
        return false;
    for (;;) {
        g_usleep(DEBOUNCE_MICROSECONDS);
        g_autofree char *previous_state = state;
        state = read_state(watcher->paths);
        if (g_str_equal(state, previous_state))
            return true;
    }
}

void cli_free_file_watcher(CliFileWatcher *watcher) {
    g_ptr_array_unref(watcher->paths);
    g_string_free(watcher->state, true);
    g_free(watcher);
}
