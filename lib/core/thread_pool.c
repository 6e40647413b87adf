#include "core/thread_pool.h"

typedef enum { TASK_QUEUED, TASK_RUNNING, TASK_DONE } TaskState;

/* Reference-counted: GThreadPool keeps a task in its queue even if it fails to create a thread for it. */
struct HwTask {
    HwTaskFunction function;
    void *data;
    GMutex lock; /* guards `state` */
    GCond done;
    TaskState state;
    bool succeeded;
    GError *error;
};

static void clear_task(void *data) {
    HwTask *task = data;
    g_cond_clear(&task->done);
    g_mutex_clear(&task->lock);
}

/* Returns false, and changes nothing, unless the task is in the `expected` state. */
static bool change_state(HwTask *task, TaskState expected, TaskState next) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&task->lock);
    if (task->state != expected)
        return false;
    task->state = next;
    if (next == TASK_DONE)
        g_cond_signal(&task->done);
    return true;
}

static void run_task(void *data, void *) {
    HwTask *task = data;
    if (change_state(task, TASK_QUEUED, TASK_RUNNING)) {
        task->succeeded = task->function(task->data, &task->error);
        change_state(task, TASK_RUNNING, TASK_DONE);
    }
    g_atomic_rc_box_release_full(task, clear_task);
}

static void *create_pool(void *) {
    constexpr int UNLIMITED_THREADS = -1;
    return g_thread_pool_new(run_task, nullptr, UNLIMITED_THREADS, false, nullptr);
}

HwTask *hw_start_task(HwTaskFunction function, void *data, GError **error) {
    static GOnce pool_once = G_ONCE_INIT;
    GThreadPool *pool = g_once(&pool_once, create_pool, nullptr);
    HwTask *task = g_atomic_rc_box_new0(HwTask);
    task->function = function;
    task->data = data;
    g_mutex_init(&task->lock);
    g_cond_init(&task->done);

    /* If the push fails, a thread that became idle in the meantime may still have taken the task. */
    if (g_thread_pool_push(pool, g_atomic_rc_box_acquire(task), nullptr) || !change_state(task, TASK_QUEUED, TASK_DONE))
        return task;
    g_atomic_rc_box_release_full(task, clear_task);
    hw_fail_out_of_memory(error, "creating a thread");
    return nullptr;
}

bool hw_finish_task(HwTask **task_pointer, GError **error) {
    HwTask *task = g_steal_pointer(task_pointer);
    if (!task)
        return true;
    g_mutex_lock(&task->lock);
    while (task->state != TASK_DONE)
        g_cond_wait(&task->done, &task->lock);
    g_mutex_unlock(&task->lock);

    bool succeeded = task->succeeded;
    if (task->error)
        g_propagate_error(error, task->error);
    g_atomic_rc_box_release_full(task, clear_task);
    return succeeded;
}
