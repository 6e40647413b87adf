#include "core/cpu_count.h"

#include "core/number.h"

#include <glib.h>
#include <math.h>
#include <sched.h>

/* Returns the number at `index` in the file, or 0 if it is missing or "max". */
static double read_number(const char *directory, const char *name, int index) {
    g_autofree char *path = g_build_filename(directory, name, nullptr), *text = nullptr;
    const char *cursor = g_file_get_contents(path, &text, nullptr, nullptr) ? text : "";
    double number = 0;
    for (int i = 0; i <= index; i++)
        if (!hw_scan_number(&cursor, &number))
            return 0;
    return number;
}

static double divide_quota(double quota, double period) {
    return quota > 0 && period > 0 ? quota / period : INT_MAX;
}

/* Reads the files of cgroup v2 and of cgroup v1. */
static double read_cgroup_quota(const char *directory) {
    return fmin(
        divide_quota(read_number(directory, "cpu.max", 0), read_number(directory, "cpu.max", 1)),
        divide_quota(read_number(directory, "cpu.cfs_quota_us", 0), read_number(directory, "cpu.cfs_period_us", 0)));
}

int hw_read_cpu_quota(const char *cgroup_list, const char *mount_point) {
    double quota = INT_MAX;
    g_auto(GStrv) lines = g_strsplit(cgroup_list, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) != 3)
            continue;
        char *controllers = fields[1], *cgroup_path = fields[2];
        /* The quotas of all ancestors apply, and a container has its own cgroup mounted as the root. */
        for (char *end = strchr(cgroup_path, '\0'); end; end = strrchr(cgroup_path, '/')) {
            *end = '\0';
            g_autofree char *directory = g_build_filename(mount_point, controllers, cgroup_path, nullptr);
            quota = fmin(quota, read_cgroup_quota(directory));
        }
    }
    return (int)ceil(quota);
}

int hw_count_available_cpus(void) {
    cpu_set_t mask;
    int cpu_count = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : (int)g_get_num_processors();
    g_autofree char *cgroup_list = nullptr;
    if (!g_file_get_contents("/proc/self/cgroup", &cgroup_list, nullptr, nullptr))
        return cpu_count;
    int quota = hw_read_cpu_quota(cgroup_list, "/sys/fs/cgroup");
    return MIN(cpu_count, quota);
}
