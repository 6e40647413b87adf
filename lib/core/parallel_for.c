#include "core/parallel_for.h"

#include "core/thread_pool.h"

typedef struct {
    HwWorkerFunction function;
    const void *data;
    int min_range_size, worker_count;
    GMutex lock; /* guards the workers' ranges */
    HwWorker *workers;
} ParallelLoop;

struct HwWorker {
    ParallelLoop *loop;
    HwTask *task;
    int next_index, end_index;
    GError *error;
};

static int count_remaining_items(const HwWorker *worker) {
    return worker->end_index - worker->next_index;
}

static void steal_range(HwWorker *worker) {
    const ParallelLoop *loop = worker->loop;
    HwWorker *victim = worker;
    for (int i = 0; i < loop->worker_count; i++)
        if (count_remaining_items(&loop->workers[i]) > count_remaining_items(victim))
            victim = &loop->workers[i];
    int stolen_count = count_remaining_items(victim) / 2;
    if (stolen_count < loop->min_range_size)
        return;
    worker->end_index = victim->end_index;
    victim->end_index -= stolen_count;
    worker->next_index = victim->end_index;
}

int hw_get_next_index(HwWorker *worker) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->loop->lock);
    if (count_remaining_items(worker) == 0)
        steal_range(worker);
    return count_remaining_items(worker) > 0 ? worker->next_index++ : -1;
}

/* The error stays in the worker until all workers have finished and their indices can be compared. */
static bool run_worker(void *data, GError **) {
    HwWorker *worker = data;
    worker->loop->function(worker, worker->loop->data, &worker->error);
    return true;
}

static bool propagate_first_error(const ParallelLoop *loop, GError **error) {
    HwWorker *failed = nullptr;
    for (int i = 0; i < loop->worker_count; i++)
        if (loop->workers[i].error && (!failed || loop->workers[i].next_index < failed->next_index))
            failed = &loop->workers[i];
    if (failed)
        g_propagate_error(error, g_steal_pointer(&failed->error));
    for (int i = 0; i < loop->worker_count; i++)
        g_clear_error(&loop->workers[i].error);
    return !failed;
}

bool hw_run_parallel_for(HwWorkerFunction function, const void *data, int item_count, int min_range_size,
                         int thread_count, GError **error) {
    int worker_count = CLAMP(item_count / min_range_size, 1, MAX(thread_count, 1));
    g_autofree HwWorker *workers = g_new(HwWorker, worker_count);
    ParallelLoop loop = {function, data, min_range_size, worker_count, .workers = workers};
    g_mutex_init(&loop.lock);
    for (int i = 0; i < worker_count; i++)
        workers[i] = (HwWorker){&loop, .next_index = (int)((int64_t)item_count * i / worker_count),
                                .end_index = (int)((int64_t)item_count * (i + 1) / worker_count)};

    /* The calling thread runs the first worker, and any worker for which no thread can be created. */
    for (int i = 1; i < worker_count; i++)
        workers[i].task = hw_start_task(run_worker, &workers[i], nullptr);
    for (int i = 0; i < worker_count; i++)
        if (!workers[i].task)
            run_worker(&workers[i], nullptr);
    for (int i = 1; i < worker_count; i++)
        (void)hw_finish_task(&workers[i].task, nullptr);
    g_mutex_clear(&loop.lock);
    return propagate_first_error(&loop, error);
}
