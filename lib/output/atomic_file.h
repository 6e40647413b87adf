/* Atomic file replacement: data is written to a hidden, locked temporary file in the same directory, then renamed. */
#pragma once

#include "core/error.h"

typedef struct {
    char *path;           /* as given, for messages */
    char *resolved_path;  /* the target, if `path` is a symbolic link */
    char *temporary_path; /* null once committed */
    int fd;
    GList link; /* private: in the process's list of temporary files */
} HwAtomicFile;

/* Checks that `path` can be written, without changing the file system. */
[[nodiscard]] bool hw_check_output_path(const char *path, GError **error);

/* Creates the temporary file and any missing directories. */
[[nodiscard]] HwAtomicFile *hw_open_atomic_file(const char *path, GError **error);

[[nodiscard]] bool hw_commit_atomic_file(HwAtomicFile *file, GError **error);

/* Removes the temporary file unless it was committed. */
void hw_free_atomic_file(HwAtomicFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwAtomicFile, hw_free_atomic_file)

/* Writes all of `contents`. `path` is for messages. */
[[nodiscard]] bool hw_write_bytes(int fd, const char *path, GBytes *contents, GError **error);

/* Opens, writes and commits in one call. */
[[nodiscard]] bool hw_save_atomic_file(const char *path, GBytes *contents, GError **error);

/* Sets `error` for a write to `path` that failed with the errno value `error_number`, and returns false.
 * EPIPE counts as a cancellation by the reader. */
bool hw_fail_output(const char *path, int error_number, GError **error);

/* Removes the temporary files that killed processes left for these paths. Those of running processes are locked. */
void hw_remove_stale_temporary_files(const GPtrArray *paths);

/* Removes this process's temporary files, and blocks every thread that then opens or commits one. Call it once, just
 * before _exit. It does not allocate, and is safe in a handler for a crash or a failed allocation. */
void hw_abandon_atomic_files(void);
