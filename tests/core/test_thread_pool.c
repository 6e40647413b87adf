#include "core/parallel_for.h"
#include "core/thread_pool.h"

#include <pthread.h>
#include <stdatomic.h>

constexpr int ITEM_COUNT = 1000;

static bool wait_at_barrier(void *barrier, GError **) {
    pthread_barrier_wait(barrier);
    return true;
}

static void test_all_tasks_run_concurrently(void) {
    HwTask *tasks[20];
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, nullptr, G_N_ELEMENTS(tasks));
    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++)
        tasks[i] = hw_start_task(wait_at_barrier, &barrier, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++) {
        g_assert_nonnull(tasks[i]);
        g_assert_true(hw_finish_task(&tasks[i], nullptr));
        g_assert_null(tasks[i]);
    }
    pthread_barrier_destroy(&barrier);
}

static bool fail_task(void *, GError **error) {
    return hw_fail(error, HW_ERROR_INPUT, "failed");
}

static void test_task_error_is_propagated(void) {
    g_autoptr(GError) error = nullptr;
    HwTask *task = hw_start_task(fail_task, nullptr, nullptr);
    g_assert_false(hw_finish_task(&task, &error));
    g_assert_error(error, HW_ERROR, HW_ERROR_INPUT);
}

static void count_visits(HwWorker *worker, const void *data, GError **) {
    atomic_int *visit_counts = (atomic_int *)data;
    for (int index; (index = hw_get_next_index(worker)) >= 0;)
        visit_counts[index]++;
}

static void assert_each_index_is_visited_once(int thread_count) {
    atomic_int visit_counts[ITEM_COUNT] = {};
    g_assert_true(hw_run_parallel_for(count_visits, visit_counts, ITEM_COUNT, 3, thread_count, nullptr));
    for (int i = 0; i < ITEM_COUNT; i++)
        g_assert_cmpint(visit_counts[i], ==, 1);
}

static void test_parallel_for_visits_each_index_once(void) {
    for (int thread_count = 1; thread_count <= 8; thread_count++)
        assert_each_index_is_visited_once(thread_count);
}

static void fail_at_every_hundredth_index(HwWorker *worker, const void *, GError **error) {
    for (int index; (index = hw_get_next_index(worker)) >= 0;) {
        if (index % 100 == 99) {
            hw_fail(error, HW_ERROR_INPUT, "%d", index);
            return;
        }
    }
}

static void test_parallel_for_reports_the_lowest_failed_index(void) {
    g_autoptr(GError) error = nullptr;
    g_assert_false(hw_run_parallel_for(fail_at_every_hundredth_index, nullptr, ITEM_COUNT, 1, 4, &error));
    g_assert_cmpstr(error->message, ==, "99");
}

/* Runs in a new process, which has no idle threads. */
static void test_thread_creation_failure(void) {
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(nullptr, 0, G_TEST_SUBPROCESS_DEFAULT);
        g_test_trap_assert_passed();
        return;
    }
    /* Recent GLib versions start a helper thread with the first pool, and abort if that fails. */
    g_thread_pool_free(g_thread_pool_new((GFunc)(void *)g_free, nullptr, 1, false, nullptr), false, true);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SIZE_MAX / 4);
    g_assert_cmpint(pthread_setattr_default_np(&attributes), ==, 0);
    pthread_attr_destroy(&attributes);

    g_autoptr(GError) error = nullptr;
    g_assert_null(hw_start_task(fail_task, nullptr, &error));
    g_assert_error(error, HW_ERROR, HW_ERROR_DEVICE);
    assert_each_index_is_visited_once(4);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/thread-pool/concurrency", test_all_tasks_run_concurrently);
    g_test_add_func("/thread-pool/error", test_task_error_is_propagated);
    g_test_add_func("/thread-pool/thread-creation-failure", test_thread_creation_failure);
    g_test_add_func("/parallel-for/indices", test_parallel_for_visits_each_index_once);
    g_test_add_func("/parallel-for/error", test_parallel_for_reports_the_lowest_failed_index);
    return g_test_run();
}
