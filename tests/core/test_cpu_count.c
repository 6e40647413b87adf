#include "core/cpu_count.h"

#include <glib.h>

/* G_TEST_OPTION_ISOLATE_DIRS gives each test its own, empty cache directory, which serves as the cgroup mount point. */
static void write_cgroup_file(const char *cgroup, const char *name, const char *text) {
    g_autofree char *directory = g_build_filename(g_get_user_cache_dir(), cgroup, nullptr);
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    g_mkdir_with_parents(directory, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, nullptr));
}

static int read_quota(const char *cgroup_list) {
    return hw_read_cpu_quota(cgroup_list, g_get_user_cache_dir());
}

static void test_cgroup_v2(void) {
    write_cgroup_file("farm/job", "cpu.max", "max 100000\n");
    g_assert_cmpint(read_quota("0::/farm/job\n"), ==, INT_MAX);
    write_cgroup_file("farm", "cpu.max", "250000 100000\n");
    g_assert_cmpint(read_quota("0::/farm/job\n"), ==, 3);
    write_cgroup_file("", "cpu.max", "20000 100000\n");
    g_assert_cmpint(read_quota("0::/\n"), ==, 1);
    g_assert_cmpint(read_quota("0::/not/mounted/here\n"), ==, 1);
}

static void test_cgroup_v1(void) {
    const char *cgroup_list = "5:memory:/job\n4:cpu,cpuacct:/job\n";
    write_cgroup_file("cpu,cpuacct/job", "cpu.cfs_period_us", "50000\n");
    write_cgroup_file("cpu,cpuacct/job", "cpu.cfs_quota_us", "-1\n");
    g_assert_cmpint(read_quota(cgroup_list), ==, INT_MAX);
    write_cgroup_file("cpu,cpuacct/job", "cpu.cfs_quota_us", "200000\n");
    g_assert_cmpint(read_quota(cgroup_list), ==, 4);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, nullptr);
    g_test_add_func("/cpu-count/cgroup-v2", test_cgroup_v2);
    g_test_add_func("/cpu-count/cgroup-v1", test_cgroup_v1);
    return g_test_run();
}
