#include "core/cpu_throttle.h"

#include "core/clock.h"

#include <glib.h>

/* Idle time beyond this is discarded, which bounds the burst that follows it. */
constexpr double MAX_CREDIT_SECONDS = 0.5;

HwCpuThrottle hw_start_cpu_throttle(int cpu_count) {
    return (HwCpuThrottle){cpu_count, hw_get_monotonic_seconds(), hw_get_cpu_seconds()};
}

void hw_apply_cpu_throttle(HwCpuThrottle *throttle) {
    double used_seconds = (hw_get_cpu_seconds() - throttle->start_cpu_time) / throttle->cpu_count;
    double credit_seconds = hw_get_monotonic_seconds() - throttle->start_time - used_seconds;
    if (credit_seconds < 0)
        g_usleep((gulong)(-credit_seconds * G_USEC_PER_SEC));
    else if (credit_seconds > MAX_CREDIT_SECONDS)
        throttle->start_time += credit_seconds - MAX_CREDIT_SECONDS;
}
