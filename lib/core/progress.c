#include "core/progress.h"

void hw_report_progress(HwProgressCallback callback, unsigned done_count, unsigned total_count, void *data) {
    if (callback)
        callback(done_count, total_count, data);
}

bool hw_check_canceled(const atomic_bool *canceled, GError **error) {
    return !canceled || !atomic_load(canceled) || hw_fail(error, HW_ERROR_CANCELED, "the job was canceled");
}
