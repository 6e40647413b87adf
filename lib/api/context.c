#include "context.h"

#include "core/cpu_count.h"

#include <fcntl.h>
#include <libavutil/log.h>
#include <pthread.h>
#include <unistd.h>

static_assert((HwError)HATCHWASH_ERROR_INTERNAL == HW_ERROR_INTERNAL &&
              (HwError)HATCHWASH_ERROR_USAGE == HW_ERROR_USAGE && (HwError)HATCHWASH_ERROR_INPUT == HW_ERROR_INPUT &&
              (HwError)HATCHWASH_ERROR_DEVICE == HW_ERROR_DEVICE &&
              (HwError)HATCHWASH_ERROR_OUTPUT == HW_ERROR_OUTPUT &&
              (HwError)HATCHWASH_ERROR_CANCELED == HW_ERROR_CANCELED);

static bool forked_child;

/* If a file got a closed descriptor from 0 to 2, text for the standard streams would be written into it. Reading or
 * writing an O_PATH descriptor fails with EBADF, so the streams still behave as closed ones. */
static void reserve_standard_descriptors(void) {
    int fd;
    do {
        fd = open("/", O_PATH | O_CLOEXEC);
    } while (fd >= 0 && fd <= STDERR_FILENO);
    if (fd >= 0)
        close(fd);
}

static void mark_forked_child(void) {
    forked_child = true;
}

static void register_fork_handler(void) {
    pthread_atfork(nullptr, nullptr, mark_forked_child);
}

bool hw_is_forked_child(void) {
    return forked_child;
}

bool hw_begin_call(HatchwashContext *context) {
    if (!context)
        return false;
    g_clear_error(&context->error);
    reserve_standard_descriptors();
    return true;
}

bool hw_begin_threaded_call(HatchwashContext *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_fork_handler);
    return hw_begin_call(context) &&
           (!forked_child || hw_fail(&context->error, HW_ERROR_USAGE,
                                     "the library's threads and OpenGL contexts do not survive fork(); fork before "
                                     "the first use of a device or a shot, or call exec in the child"));
}

bool hw_begin_media_call(HatchwashContext *context) {
    av_log_set_level(MIN(av_log_get_level(), AV_LOG_ERROR));
    return hw_begin_threaded_call(context);
}

HatchwashStatus hw_get_call_status(const HatchwashContext *context) {
    if (!context)
        return HATCHWASH_ERROR_USAGE;
    if (!context->error)
        return HATCHWASH_OK;
    return context->error->domain == HW_ERROR ? (HatchwashStatus)context->error->code : HATCHWASH_ERROR_INTERNAL;
}

void hw_consume_paths(char **paths, HatchwashPathCallback callback, void *user_data) {
    for (char **path = paths; *path; path++)
        callback(*path, user_data);
    g_strfreev(paths);
}

HatchwashContext *hatchwash_create_context(const HatchwashContextSpec *spec) {
    reserve_standard_descriptors();
    HatchwashContext *context = g_new0(HatchwashContext, 1);
    HatchwashContextSpec *resolved = &context->spec;
    if (spec)
        *resolved = *spec;
    if (resolved->thread_count <= 0)
        resolved->thread_count = hw_count_available_cpus();
    resolved->thread_count = MIN(resolved->thread_count, HATCHWASH_MAX_THREAD_COUNT);
    context->warnings = hw_create_warnings(resolved->warning_callback, resolved->user_data);
    return context;
}

void hatchwash_free_context(HatchwashContext *context) {
    if (!context)
        return;
    hw_free_warnings(context->warnings);
    g_clear_error(&context->error);
    g_free(context);
}

const char *hatchwash_get_error(const HatchwashContext *context) {
    if (!context)
        return "the handle is NULL";
    return context->error ? context->error->message : "";
}

void hatchwash_cancel(HatchwashContext *context) {
    if (context)
        context->canceled = true;
}

void hatchwash_reset_cancellation(HatchwashContext *context) {
    if (context)
        context->canceled = false;
}

void hatchwash_reset_warnings(HatchwashContext *context) {
    if (context)
        hw_reset_warning_filter(context->warnings);
}

int hatchwash_count_cpus(void) {
    return hw_count_available_cpus();
}

const char *hatchwash_version(void) {
    return HW_VERSION;
}
