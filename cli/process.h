/* Abnormal termination: signals, crashes and out of memory. Each removes the temporary files and writes the report. */
#pragma once

#include <hatchwash/job.h>

/* Call before any thread starts. SIGINT, SIGTERM and SIGHUP then exit with 128 + the signal's number. */
void cli_init_process(void);

/* Sets the report that an abnormal termination writes. Reset it to null before freeing the report. */
void cli_set_abort_report(HatchwashReport *report);

/* These exit with HATCHWASH_ERROR_DEVICE. They are async-signal-safe, and allocate no memory. */
[[noreturn]] void cli_exit_out_of_memory(void);
[[noreturn]] void cli_exit_out_of_threads(void);
