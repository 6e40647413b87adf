/* Limits the average CPU usage of the process. Reading, rendering and encoding each get `cpu_count` threads, so that
 * the slowest stage can use every CPU; on a larger machine their sum would exceed `cpu_count`. The queues between the
 * stages are bounded, so throttling one stage throttles all. */
#pragma once

typedef struct {
    int cpu_count;
    double start_time, start_cpu_time; /* seconds */
} HwCpuThrottle;

HwCpuThrottle hw_start_cpu_throttle(int cpu_count);

/* Sleeps until the CPU time since the start is at most `cpu_count` times the elapsed time. */
void hw_apply_cpu_throttle(HwCpuThrottle *throttle);
