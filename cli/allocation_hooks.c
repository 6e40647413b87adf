/* Ends the run at the first failed allocation or thread creation anywhere in the process.
 *
 * Mesa, LLVM and the video encoders do not handle these failures reliably: they crash, hang, or report an unrelated
 * error. The definitions here take precedence over the C library's for all shared libraries, and forward to them, or
 * to a preloaded allocator. */
#include "process.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

/* Declares `next`, the definition of `function` that this file hides. */
#define DECLARE_NEXT(function)                                                                                         \
    static typeof(function) *_Atomic next;                                                                             \
    if (!next)                                                                                                         \
    next = (typeof(function) *)dlsym(RTLD_NEXT, #function)

static void *check_allocation(void *memory) {
    if (!memory && errno == ENOMEM)
        cli_exit_out_of_memory();
    return memory;
}

EXPORTED void *malloc(size_t size) {
    DECLARE_NEXT(malloc);
    return check_allocation(next(size));
}

EXPORTED void *calloc(size_t count, size_t size) {
    DECLARE_NEXT(calloc);
    return check_allocation(next(count, size));
}

EXPORTED void *realloc(void *memory, size_t size) {
    DECLARE_NEXT(realloc);
    return size == 0 ? next(memory, size) : check_allocation(next(memory, size));
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size) {
    DECLARE_NEXT(aligned_alloc);
    return check_allocation(next(alignment, size));
}

EXPORTED void *memalign(size_t alignment, size_t size) {
    DECLARE_NEXT(memalign);
    return check_allocation(next(alignment, size));
}

EXPORTED int posix_memalign(void **memory, size_t alignment, size_t size) {
    DECLARE_NEXT(posix_memalign);
    int result = next(memory, alignment, size);
    if (result == ENOMEM)
        cli_exit_out_of_memory();
    return result;
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                            void *argument) {
    DECLARE_NEXT(pthread_create);
    int result = next(thread, attributes, function, argument);
    if (result == EAGAIN || result == ENOMEM)
        cli_exit_out_of_threads();
    return result;
}
