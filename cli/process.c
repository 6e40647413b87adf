#include "process.h"

#include "console.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

constexpr int SIGNAL_EXIT_BASE = 128;

/* allocation_hooks.c catches failed allocations. What remains are small direct mappings: JIT code, shared libraries
 * and stack growth. A crash is attributed to one of those if not even this much can be mapped. */
constexpr size_t MIN_FREE_ADDRESS_SPACE_BYTES = 16 << 20;

/* This thread starts before the report is open. With the default of 8 MB, it could fail without leaving one. */
constexpr size_t SIGNAL_THREAD_STACK_BYTES = 1 << 20;

static sigset_t stop_signals;
static atomic_bool terminating;
static HatchwashReport *_Atomic abort_report;

[[noreturn]] static void wait_for_exit(void) {
    for (;;)
        pause();
}

/* Only the first thread returns from this function. If it fails while cleaning up, it exits. */
static void abort_outputs(int exit_code, const char *message) {
    static thread_local bool entered;
    if (entered)
        _exit(exit_code);
    entered = true;
    if (atomic_exchange(&terminating, true))
        wait_for_exit();
    hatchwash_abort_outputs(abort_report, exit_code, message);
}

void cli_set_abort_report(HatchwashReport *report) {
    abort_report = report;
    if (terminating)
        wait_for_exit(); /* another thread may be writing the previous report */
}

[[noreturn]] static void exit_with_error(int exit_code, const char *message) {
    abort_outputs(exit_code, message);
    cli_print_fatal_error(message);
    _exit(exit_code);
}

void cli_exit_out_of_memory(void) {
    exit_with_error(HATCHWASH_ERROR_DEVICE,
                    "out of memory; raise the memory limit (ulimit -v), or reduce --size or --threads");
}

void cli_exit_out_of_threads(void) {
    exit_with_error(HATCHWASH_ERROR_DEVICE, "cannot start a thread: out of memory, or at the process limit; raise the "
                                            "limit (ulimit -v or -u), or reduce --threads");
}

static void *wait_for_stop_signal(void *) {
    int number = 0;
    sigwait(&stop_signals, &number);
    abort_outputs(SIGNAL_EXIT_BASE + number, "stopped by a signal");
    cli_clear_status();
    _exit(SIGNAL_EXIT_BASE + number);
}

static void handle_stop_signals(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    sigemptyset(&stop_signals);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], nullptr, &action) == 0 && action.sa_handler != SIG_IGN) /* nohup ignores SIGHUP */
            sigaddset(&stop_signals, numbers[i]);
    }
    pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SIGNAL_THREAD_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (pthread_create(&(pthread_t){}, &attributes, wait_for_stop_signal, nullptr) != 0)
        cli_exit_out_of_threads();
    pthread_attr_destroy(&attributes);
}

static bool is_address_space_exhausted(void) {
    return mmap(nullptr, MIN_FREE_ADDRESS_SPACE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
           MAP_FAILED;
}

static void handle_crash(int number, siginfo_t *info, void *) {
    bool sent_by_other_process = info->si_code <= 0 && info->si_pid != getpid();
    if (!sent_by_other_process && is_address_space_exhausted())
        cli_exit_out_of_memory();
    const char *message = sent_by_other_process ? "killed by a signal from another process"
                                                : "crashed; this is a bug in hatchwash, a library or the driver";
    abort_outputs(SIGNAL_EXIT_BASE + number, message);
    cli_print_fatal_error(message);
    /* The default action runs when this handler returns, and leaves a core dump. */
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void handle_crash_signals(void) {
    /* Under an address space limit, the main thread's stack may be unable to grow. */
    static char handler_stack[64 << 10];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, nullptr);
    const int numbers[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], nullptr, &action) == 0 && action.sa_handler == SIG_DFL) /* else a sanitizer's */
            sigaction(numbers[i],
                      &(struct sigaction){.sa_sigaction = handle_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK}, nullptr);
    }
}

/* Turns g_error, which would raise SIGTRAP, into an exit code. */
static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, size_t count, void *data) {
    GLogWriterOutput result = g_log_writer_default(level & ~G_LOG_FLAG_FATAL, fields, count, data);
    if (level & G_LOG_LEVEL_ERROR)
        exit_with_error(HATCHWASH_ERROR_INTERNAL, "internal error; this is a bug in hatchwash");
    return result;
}

/* glibc reserves 64 MB of address space per malloc arena, and by default gives most threads an arena of their own. */
static void limit_malloc_arenas(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
}

void cli_init_process(void) {
    /* With these ignored, the write fails with an errno instead. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    limit_malloc_arenas();
    handle_crash_signals();
    handle_stop_signals();
    g_log_set_writer_func(write_log, nullptr, nullptr);
}
