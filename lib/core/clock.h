/* Wall-clock and CPU time, in seconds. */
#pragma once

double hw_get_monotonic_seconds(void);

/* Returns the CPU time of all threads of the process. */
double hw_get_cpu_seconds(void);
