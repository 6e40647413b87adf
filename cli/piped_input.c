#include "piped_input.h"

#include "error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define STANDARD_INPUT_PATH "/dev/stdin"

constexpr size_t COPY_BUFFER_BYTES = 1 << 20;
/* The copy leaves the rest of the free space to the outputs and to other programs. */
constexpr double MAX_FREE_SPACE_FRACTION = 0.75;

bool cli_is_piped_input(const char *input) {
    struct stat status;
    return input && (g_str_equal(input, "-") || (stat(input, &status) == 0 && S_ISFIFO(status.st_mode)));
}

static bool fail_temporary_file(int error_number, GError **error) {
    return cli_fail(error, HATCHWASH_ERROR_OUTPUT,
                    "cannot copy the piped input to %s: %s; set TMPDIR to a writable directory with more free space",
                    g_get_tmp_dir(), g_strerror(error_number));
}

static bool copy_pipe(int source, int destination, const char *input, GError **error) {
    struct statvfs space = {};
    fstatvfs(destination, &space);
    double max_size = MAX_FREE_SPACE_FRACTION * (double)space.f_bavail * (double)space.f_frsize, size = 0;
    g_autofree char *buffer = g_malloc(COPY_BUFFER_BYTES);
    for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(source, buffer, COPY_BUFFER_BYTES))) != 0;) {
        if (count < 0)
            return cli_fail(error, HATCHWASH_ERROR_INPUT, "cannot read the input '%s': %s", input, g_strerror(errno));
        size += (double)count;
        if (size > max_size)
            return fail_temporary_file(ENOSPC, error);
        for (ssize_t offset = 0, written_count; offset < count; offset += written_count)
            if ((written_count = TEMP_FAILURE_RETRY(write(destination, buffer + offset, count - offset))) < 0)
                return fail_temporary_file(errno, error);
    }
    return size > 0 || cli_fail(error, HATCHWASH_ERROR_INPUT,
                                "the input '%s' is empty; check the program that writes to it", input);
}

static bool replace_standard_input(int source, const char *input, GError **error) {
    if (isatty(source))
        return cli_fail(error, HATCHWASH_ERROR_USAGE,
                        "the input '%s' is a terminal; pipe a video into it, or name a file", input);
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "hatchwash-input-XXXXXX", nullptr);
    int file = g_mkstemp(path);
    if (file < 0)
        return fail_temporary_file(errno, error);
    unlink(path);
    bool succeeded =
        copy_pipe(source, file, input, error) && (dup2(file, STDIN_FILENO) >= 0 || fail_temporary_file(errno, error));
    close(file);
    return succeeded;
}

bool cli_resolve_input(const char *input, const char **path, GError **error) {
    *path = cli_is_piped_input(input) ? STANDARD_INPUT_PATH : input;
    if (*path == input)
        return true;
    if (g_str_equal(input, "-"))
        return g_file_test(STANDARD_INPUT_PATH, G_FILE_TEST_IS_REGULAR) ||
               replace_standard_input(STDIN_FILENO, input, error);
    int fifo = (int)TEMP_FAILURE_RETRY(open(input, O_RDONLY | O_CLOEXEC));
    if (fifo < 0)
        return cli_fail(error, HATCHWASH_ERROR_INPUT, "cannot open the input '%s': %s", input, g_strerror(errno));
    bool succeeded = replace_standard_input(fifo, input, error);
    close(fifo);
    return succeeded;
}
