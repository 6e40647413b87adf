/* A context holds what the calls of the full API share: the error message, warnings, progress and cancellation.
 *
 * One thread at a time may use a context and the objects created with it. Free those objects before the context.
 * A function that creates an object sets its result to NULL on failure. Every hatchwash_free_* accepts NULL. */
#ifndef HATCHWASH_CONTEXT_H
#define HATCHWASH_CONTEXT_H

#include <hatchwash.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { HATCHWASH_MAX_THREAD_COUNT = 1024 };

/* The callbacks may run on the library's threads. Of the library's functions, they may call only hatchwash_cancel. */
typedef struct {
    void (*warning_callback)(const char *message, void *user_data); /* once per distinct message */
    /* For jobs, joins and contact sheets. `done` reaches `total` only when all output files are complete. */
    void (*progress_callback)(unsigned done, unsigned total, void *user_data);
    void *user_data;
    int thread_count; /* cores to keep busy, up to HATCHWASH_MAX_THREAD_COUNT; default: hatchwash_count_cpus() */
} HatchwashContextSpec;

typedef struct HatchwashContext HatchwashContext;

typedef void (*HatchwashPathCallback)(const char *path, void *user_data);

/* `spec` may be NULL. Never returns NULL. */
HATCHWASH_API HatchwashContext *hatchwash_create_context(const HatchwashContextSpec *spec);
HATCHWASH_API void hatchwash_free_context(HatchwashContext *context);

/* Returns the error message of the last call that returned a status, or "" if it succeeded. Valid until the next. */
HATCHWASH_API const char *hatchwash_get_error(const HatchwashContext *context);

/* May be called from any thread. The running job, join or contact sheet fails with HATCHWASH_ERROR_CANCELED at its next
 * frame and leaves no partial file. Later ones, and hatchwash_render_frame, fail until hatchwash_reset_cancellation. */
HATCHWASH_API void hatchwash_cancel(HatchwashContext *context);
HATCHWASH_API void hatchwash_reset_cancellation(HatchwashContext *context);

/* Makes warnings that have already been passed to the callback count as new, as for the next shot. */
HATCHWASH_API void hatchwash_reset_warnings(HatchwashContext *context);

/* Returns the number of cores that the affinity mask and the cgroup's CPU quota allow. */
HATCHWASH_API int hatchwash_count_cpus(void);

#ifdef __cplusplus
}
#endif
#endif
