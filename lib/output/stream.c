#include "output/stream.h"

#include "output/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool hw_is_stream_path(const char *path) {
    struct stat status;
    return g_str_equal(path, HW_STANDARD_OUTPUT_PATH) ||
           (stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)));
}

int hw_open_stream(const char *path, GError **error) {
    int fd = g_str_equal(path, HW_STANDARD_OUTPUT_PATH)
                 ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                 : (int)TEMP_FAILURE_RETRY(open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY));
    if (fd < 0) {
        hw_fail_output(path, errno, error);
        return -1;
    }
    if (!isatty(fd))
        return fd;
    close(fd);
    hw_fail(error, HW_ERROR_USAGE, "the output '%s' is a terminal; pipe it into a program, or name a file", path);
    return -1;
}
