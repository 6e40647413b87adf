/* The number of CPUs that the process may use. */
#pragma once

/* Returns the minimum of the affinity mask's size and the CPU quotas of the process's cgroups. */
int hw_count_available_cpus(void);

/* Returns the cgroup quota in CPUs, rounded up, or INT_MAX if there is none. `cgroup_list` is the text of
 * /proc/self/cgroup, and `mount_point` is the root of the cgroup file system. */
int hw_read_cpu_quota(const char *cgroup_list, const char *mount_point);
