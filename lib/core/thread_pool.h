/* The process-wide thread pool. A task starts at once, on an idle thread or a new one, so tasks may wait for each
 * other without deadlock. Callers bound the concurrency by the number of tasks that they keep running. */
#pragma once

#include "core/error.h"

typedef struct HwTask HwTask;

/* Returns false and sets `error` on failure. */
typedef bool (*HwTaskFunction)(void *data, GError **error);

/* Fails with an out-of-memory error if no thread can be created; `function` is then never called. */
[[nodiscard]] HwTask *hw_start_task(HwTaskFunction function, void *data, GError **error);

/* Waits for the task, frees it, clears the pointer, and returns the function's result; true for a null task. */
[[nodiscard]] bool hw_finish_task(HwTask **task_pointer, GError **error);
