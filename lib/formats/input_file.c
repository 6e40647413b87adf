/* A file's digest is the sum of the digests of its fixed-size blocks, each combined with its index. Since the order
 * does not matter, the blocks that a decoder reads are digested while they are in the CPU cache, and are read once. */
#include "formats/input_file.h"

#include "core/digest.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

/* Small enough that a read of one EXR chunk consists mostly of complete blocks. The digest depends on it. */
constexpr int64_t BLOCK_SIZE = 16 << 10;
/* The remaining blocks are read in batches that fit the L2 cache. */
constexpr int64_t MAX_BATCH_BLOCK_COUNT = 8;
/* Not an errno value: those are positive. */
constexpr int FILE_MODIFIED = -1;

struct HwInputFile {
    char *path;
    int descriptor;
    struct stat initial_status;
    atomic_int read_error; /* 0, an errno value or FILE_MODIFIED */

    GMutex block_mutex;       /* guards the next two members */
    uint8_t *digested_blocks; /* a bit for each block */
    uint64_t block_digest_sum;

    GMutex completion_mutex; /* held while the remaining blocks are read */
    bool is_digest_complete;
};

static int64_t get_block_count(const HwInputFile *file) {
    return (hw_get_input_file_size(file) + BLOCK_SIZE - 1) / BLOCK_SIZE;
}

HwInputFile *hw_open_input_file(const char *path, GError **error) {
    g_autoptr(HwInputFile) file = g_atomic_rc_box_new0(HwInputFile);
    g_mutex_init(&file->block_mutex);
    g_mutex_init(&file->completion_mutex);
    file->path = g_strdup(path);
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* opening a FIFO must not block */
    if (file->descriptor < 0 || fstat(file->descriptor, &file->initial_status) != 0)
        hw_fail(error, HW_ERROR_INPUT, "%s; check the path", g_strerror(errno));
    else if (!S_ISREG(file->initial_status.st_mode))
        hw_fail(error, HW_ERROR_INPUT, "this is not a regular file; check the path");
    else if (!(file->digested_blocks = g_try_malloc0(get_block_count(file) / CHAR_BIT + 1)))
        hw_fail_out_of_memory(error, "opening the file");
    else
        return g_steal_pointer(&file);
    return nullptr;
}

const char *hw_get_input_file_path(const HwInputFile *file) {
    return file->path;
}

int64_t hw_get_input_file_size(const HwInputFile *file) {
    return file->initial_status.st_size;
}

/* Ignores ctime, which also changes when another file is renamed over this one and the content stays readable. */
static bool is_modified(const struct stat *before, const struct stat *after) {
    return before->st_size != after->st_size || before->st_mtim.tv_sec != after->st_mtim.tv_sec ||
           before->st_mtim.tv_nsec != after->st_mtim.tv_nsec;
}

static int64_t record_read_error(HwInputFile *file, int read_error) {
    file->read_error = read_error;
    return -1;
}

static bool is_block_digested(HwInputFile *file, int64_t index) {
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&file->block_mutex);
    return file->digested_blocks[index / CHAR_BIT] & 1 << index % CHAR_BIT;
}

/* Another thread may have added the same block meanwhile. */
static void add_block_digest(HwInputFile *file, int64_t index, uint64_t digest) {
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&file->block_mutex);
    uint8_t *byte = &file->digested_blocks[index / CHAR_BIT], mask = 1 << index % CHAR_BIT;
    if (!(*byte & mask))
        file->block_digest_sum += hw_digest_bytes(digest, &index, sizeof index);
    *byte |= mask;
}

/* Digests the blocks that lie completely within `bytes`, which were read from `offset`. */
static void digest_blocks(HwInputFile *file, const uint8_t *bytes, int64_t size, int64_t offset) {
    for (int64_t index = (offset + BLOCK_SIZE - 1) / BLOCK_SIZE; index < get_block_count(file); index++) {
        int64_t start = index * BLOCK_SIZE, end = MIN(start + BLOCK_SIZE, hw_get_input_file_size(file));
        if (end > offset + size)
            break;
        if (!is_block_digested(file, index))
            add_block_digest(file, index, hw_digest_bytes(0, bytes + (start - offset), end - start));
    }
}

int64_t hw_read_input_file(HwInputFile *file, void *buffer, size_t size, int64_t offset) {
    size = offset < 0 ? 0 : MIN(size, (size_t)MAX(hw_get_input_file_size(file) - offset, 0));
    size_t total = 0;
    while (total < size) {
        ssize_t count = pread(file->descriptor, (char *)buffer + total, size - total, offset + (off_t)total);
        if (count == 0)
            break;
        if (count > 0)
            total += count;
        else if (errno != EINTR)
            return record_read_error(file, errno);
    }
    /* A write updates mtime before the data, so an unchanged mtime after the read proves that the data is original. */
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return record_read_error(file, errno);
    if (total < size || is_modified(&file->initial_status, &status))
        return record_read_error(file, FILE_MODIFIED);
    if (total > 0)
        digest_blocks(file, buffer, (int64_t)total, offset);
    return (int64_t)total;
}

bool hw_check_input_file(const HwInputFile *file, GError **error) {
    int read_error = file->read_error;
    if (read_error == FILE_MODIFIED)
        return hw_fail(error, HW_ERROR_INPUT, "the file was modified while it was read; run again when it is complete");
    if (read_error == ENOMEM)
        return hw_fail_out_of_memory(error, "reading the file");
    return read_error == 0 ||
           hw_fail(error, HW_ERROR_INPUT, "cannot read the file: %s; check its storage", g_strerror(read_error));
}

static bool read_remaining_blocks(HwInputFile *file, GError **error) {
    g_autofree uint8_t *buffer = g_try_malloc(MAX_BATCH_BLOCK_COUNT * BLOCK_SIZE);
    if (!buffer)
        return hw_fail_out_of_memory(error, "reading the file");
    for (int64_t first = 0; first < get_block_count(file);) {
        int64_t count = 0;
        while (count < MAX_BATCH_BLOCK_COUNT && first + count < get_block_count(file) &&
               !is_block_digested(file, first + count))
            count++;
        if (count > 0 && hw_read_input_file(file, buffer, count * BLOCK_SIZE, first * BLOCK_SIZE) < 0)
            return hw_check_input_file(file, error);
        first += MAX(count, 1);
    }
    return true;
}

bool hw_digest_input_file(HwInputFile *file, uint64_t *digest, GError **error) {
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&file->completion_mutex);
    if (!file->is_digest_complete && !read_remaining_blocks(file, error))
        return false;
    file->is_digest_complete = true;
    *digest = file->block_digest_sum; /* constant, now that every block is in it */
    return true;
}

bool hw_digest_file(const char *path, uint64_t *digest, GError **error) {
    g_autoptr(HwInputFile) file = hw_open_input_file(path, error);
    if (file && hw_digest_input_file(file, digest, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

HwInputFile *hw_ref_input_file(HwInputFile *file) {
    return g_atomic_rc_box_acquire(file);
}

static void clear_input_file(void *data) {
    HwInputFile *file = data;
    if (file->descriptor >= 0)
        close(file->descriptor);
    g_mutex_clear(&file->block_mutex);
    g_mutex_clear(&file->completion_mutex);
    g_free(file->digested_blocks);
    g_free(file->path);
}

void hw_unref_input_file(HwInputFile *file) {
    if (file)
        g_atomic_rc_box_release_full(file, clear_input_file);
}
