/* A parallel loop with work stealing. Each worker iterates over a contiguous range of indices, and then steals the
 * second half of the longest remaining range, because the cost per index (such as an image row) varies widely. */
#pragma once

#include "core/error.h"

typedef struct HwWorker HwWorker;

/* Calls hw_get_next_index until it returns -1. On failure, sets `error` and returns. */
typedef void (*HwWorkerFunction)(HwWorker *worker, const void *data, GError **error);

/* Runs `function` over the indices [0, item_count) on up to `thread_count` threads, including the caller's. A stolen
 * range has at least `min_range_size` items. If several workers fail, `error` is that of the lowest index. */
[[nodiscard]] bool hw_run_parallel_for(HwWorkerFunction function, const void *data, int item_count, int min_range_size,
                                       int thread_count, GError **error);

/* Returns the worker's next index, or -1 if none remains. */
int hw_get_next_index(HwWorker *worker);
