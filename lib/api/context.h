/* The context, and the prologue and epilogue that every public function shares. */
#pragma once

#include "core/error.h"
#include "core/warnings.h"

#include <hatchwash/context.h>
#include <stdatomic.h>

struct HatchwashContext {
    HatchwashContextSpec spec; /* `thread_count` is positive */
    HwWarnings *warnings;
    GError *error; /* of the last call */
    atomic_bool canceled;
};

/* Clears the context's error. Returns false if `context` is null. */
[[nodiscard]] bool hw_begin_call(HatchwashContext *context);

/* The same, for a call that uses threads or a driver. Also fails if hw_is_forked_child. */
[[nodiscard]] bool hw_begin_threaded_call(HatchwashContext *context);

/* The same, for a call that reads or writes media files. Also limits FFmpeg's log, which is process-wide, to errors. */
[[nodiscard]] bool hw_begin_media_call(HatchwashContext *context);

/* Returns the status that corresponds to the context's error. `context` may be null. */
HatchwashStatus hw_get_call_status(const HatchwashContext *context);

/* Whether the process was forked after the library started threads. They do not exist in the child, so objects that
 * depend on them can be neither used nor freed. */
bool hw_is_forked_child(void);

/* Fails with a usage error that names `argument` if it is null. */
#define HW_REQUIRE(context, argument)                                                                                  \
    ((argument) || hw_fail(&(context)->error, HW_ERROR_USAGE, "%s: %s is NULL", __func__, #argument))

/* Passes each of the null-terminated `paths` to `callback`, and frees them. */
void hw_consume_paths(char **paths, HatchwashPathCallback callback, void *user_data);
