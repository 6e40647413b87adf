/* The GError domain of all modules. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

#define HW_ERROR hw_error_quark()
GQuark hw_error_quark(void);

/* The values are the program's exit codes. */
typedef enum : int {
    HW_ERROR_INTERNAL = 1,
    HW_ERROR_USAGE = 2, /* also an invalid preset */
    HW_ERROR_INPUT = 3,
    HW_ERROR_DEVICE = 4, /* also out of memory: both are retryable on another node */
    HW_ERROR_OUTPUT = 5,
    HW_ERROR_CANCELED = 6, /* by the library's caller; never an exit code */
} HwError;

/* Sets `error` and returns false. */
bool hw_fail(GError **error, HwError code, const char *format, ...) G_GNUC_PRINTF(3, 4);
#ifdef __clang_analyzer__
#define hw_fail(...) (hw_fail(__VA_ARGS__), false) /* the analyzer does not see the definition */
#endif

/* Fails with HW_ERROR_DEVICE. `activity` completes "out of memory while", as in "encoding the video". */
bool hw_fail_out_of_memory(GError **error, const char *activity);

G_END_DECLS
