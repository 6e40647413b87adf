/* Detects changes to files by polling, which unlike inotify also works on network file systems. */
#pragma once

#include <glib.h>

typedef struct CliFileWatcher CliFileWatcher;

CliFileWatcher *cli_create_file_watcher(void);

/* Records the current state of `path`, which need not exist. A HatchwashPathCallback whose `data` is the watcher. */
void cli_watch_file(const char *path, void *data);

/* Returns whether a file differs from its recorded state. If so, first waits until the files have stopped changing. */
bool cli_poll_file_watcher(const CliFileWatcher *watcher);

void cli_free_file_watcher(CliFileWatcher *watcher);
