#include "output/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".hatchwash-"
#define TEMPORARY_SUFFIX "-XXXXXX.part"

constexpr mode_t READ_WRITE_ALL = 0666;
constexpr mode_t READ_WRITE_OWNER = 0600;

/* Held only around system calls, never around an allocation; see hw_abandon_atomic_files. */
static GMutex temporary_files_lock;
static GQueue temporary_paths = G_QUEUE_INIT;

bool hw_fail_output(const char *path, int error_number, GError **error) {
    if (error_number == ENOMEM)
        return hw_fail_out_of_memory(error, "writing an output file");
    if (error_number == EPIPE)
        return hw_fail(error, HW_ERROR_CANCELED, "the reader of '%s' closed it before the last frame", path);
    bool disk_full = error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG;
    return hw_fail(error, HW_ERROR_OUTPUT, "cannot write output file '%s': %s; %schoose another path", path,
                   g_strerror(error_number), disk_full ? "free disk space or " : "");
}

bool hw_check_output_path(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return hw_fail(error, HW_ERROR_OUTPUT, "cannot write output file '%s': it is %s; choose another path", path,
                           S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
    } else if (errno != ENOENT) {
        return hw_fail_output(path, errno, error);
    }
    g_autofree char *ancestor = g_path_get_dirname(path);
    while (!g_file_test(ancestor, G_FILE_TEST_EXISTS) && !g_str_equal(ancestor, ".")) {
        g_autofree char *missing = ancestor;
        ancestor = g_path_get_dirname(missing);
    }
    return access(ancestor, W_OK | X_OK) == 0 || hw_fail_output(path, errno, error);
}

static char *resolve_symlink(const char *path) {
    char *target = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, nullptr) : nullptr;
    return target ? target : g_strdup(path);
}

/* The name is hashed because it may already have the maximum length, and its digits would look like a frame number. */
static char *format_temporary_stem(const char *resolved_path) {
    g_autofree char *name = g_path_get_basename(resolved_path);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    return g_strdup_printf(TEMPORARY_PREFIX "%.16s", hash);
}

/* Takes ownership of `path_template`. Returns 0 or an errno value. */
static int create_temporary_file(HwAtomicFile *file, char *path_template) {
    g_mutex_lock(&temporary_files_lock);
    file->fd = g_mkstemp_full(path_template, O_RDWR | O_CLOEXEC, READ_WRITE_ALL);
    int error_number = file->fd < 0 ? errno : 0;
    if (file->fd >= 0) {
        file->link.data = file->temporary_path = g_steal_pointer(&path_template);
        g_queue_push_head_link(&temporary_paths, &file->link);
    }
    g_mutex_unlock(&temporary_files_lock);
    g_free(path_template);
    return error_number;
}

static void discard_temporary_file(HwAtomicFile *file) {
    if (file->temporary_path) {
        g_mutex_lock(&temporary_files_lock);
        unlink(file->temporary_path);
        g_queue_unlink(&temporary_paths, &file->link);
        g_mutex_unlock(&temporary_files_lock);
        g_clear_pointer(&file->temporary_path, g_free);
    }
    if (file->fd >= 0)
        close(file->fd);
    file->fd = -1;
}

/* Returns 0 or an errno value. */
static int create_locked_temporary_file(HwAtomicFile *file) {
    g_autofree char *directory = g_path_get_dirname(file->resolved_path);
    g_autofree char *stem = format_temporary_stem(file->resolved_path);
    if (g_mkdir_with_parents(directory, ACCESSPERMS) != 0)
        return errno;
    while (true) {
        int error_number = create_temporary_file(file, g_strconcat(directory, "/", stem, TEMPORARY_SUFFIX, nullptr));
        if (error_number != 0)
            return error_number;
        /* On a file system without locks, remove_if_unlocked cannot lock the file either, and keeps it. */
        flock(file->fd, LOCK_EX);
        if (file->temporary_path && access(file->temporary_path, F_OK) == 0)
            return 0;
        discard_temporary_file(file); /* another process removed it as stale before it was locked */
    }
}

HwAtomicFile *hw_open_atomic_file(const char *path, GError **error) {
    if (!hw_check_output_path(path, error))
        return nullptr;
    g_autoptr(HwAtomicFile) file = g_new(HwAtomicFile, 1);
    *file = (HwAtomicFile){.path = g_strdup(path), .resolved_path = resolve_symlink(path), .fd = -1};
    int error_number = create_locked_temporary_file(file);
    if (error_number != 0) {
        hw_fail_output(path, error_number, error);
        return nullptr;
    }
    /* Keep the permissions of the replaced file, so that a private file stays private. */
    struct stat replaced;
    if (stat(path, &replaced) == 0)
        fchmod(file->fd, (replaced.st_mode & READ_WRITE_ALL) | READ_WRITE_OWNER);
    return g_steal_pointer(&file);
}

bool hw_commit_atomic_file(HwAtomicFile *file, GError **error) {
    /* Network file systems report a full disk only here, and a power loss must not leave a renamed, empty file. */
    if (fdatasync(file->fd) != 0 && errno != EINVAL)
        return hw_fail_output(file->path, errno, error);
    g_mutex_lock(&temporary_files_lock);
    int error_number = rename(file->temporary_path, file->resolved_path) == 0 ? 0 : errno;
    if (error_number == 0)
        g_queue_unlink(&temporary_paths, &file->link);
    g_mutex_unlock(&temporary_files_lock);
    if (error_number != 0)
        return hw_fail_output(file->path, error_number, error);
    g_clear_pointer(&file->temporary_path, g_free);
    return true;
}

void hw_free_atomic_file(HwAtomicFile *file) {
    discard_temporary_file(file);
    g_free(file->path);
    g_free(file->resolved_path);
    g_free(file);
}

bool hw_write_bytes(int fd, const char *path, GBytes *contents, GError **error) {
    size_t size;
    const char *bytes = g_bytes_get_data(contents, &size);
    for (size_t offset = 0; offset < size;) {
        ssize_t written_size = TEMP_FAILURE_RETRY(write(fd, bytes + offset, size - offset));
        if (written_size < 0)
            return hw_fail_output(path, errno, error);
        offset += written_size;
    }
    return true;
}

bool hw_save_atomic_file(const char *path, GBytes *contents, GError **error) {
    g_autoptr(HwAtomicFile) file = hw_open_atomic_file(path, error);
    return file && hw_write_bytes(file->fd, path, contents, error) && hw_commit_atomic_file(file, error);
}

static void remove_if_unlocked(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return;
    if (flock(fd, LOCK_SH | LOCK_NB) == 0)
        unlink(path);
    close(fd);
}

static void remove_stale_files_in_directory(void *directory, void *stem_set, void *) {
    g_autoptr(GDir) listing = g_dir_open(directory, 0, nullptr);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, TEMPORARY_PREFIX) || strlen(name) < strlen(TEMPORARY_SUFFIX))
            continue;
        g_autofree char *stem = g_strndup(name, strlen(name) - strlen(TEMPORARY_SUFFIX));
        g_autofree char *path = g_build_filename(directory, name, nullptr);
        if (g_hash_table_contains(stem_set, stem))
            remove_if_unlocked(path);
    }
}

void hw_remove_stale_temporary_files(const GPtrArray *paths) {
    g_autoptr(GHashTable) stems_by_directory =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *resolved_path = resolve_symlink(paths->pdata[i]);
        g_autofree char *directory = g_path_get_dirname(resolved_path);
        GHashTable *stem_set = g_hash_table_lookup(stems_by_directory, directory);
        if (!stem_set) {
            stem_set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
            g_hash_table_insert(stems_by_directory, g_steal_pointer(&directory), stem_set);
        }
        g_hash_table_add(stem_set, format_temporary_stem(resolved_path));
    }
    g_hash_table_foreach(stems_by_directory, remove_stale_files_in_directory, nullptr);
}

void hw_abandon_atomic_files(void) {
    g_mutex_lock(&temporary_files_lock);
    for (GList *link = temporary_paths.head; link; link = link->next)
        unlink(link->data);
}
