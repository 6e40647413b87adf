/* Progress reporting and cancellation of long operations. */
#pragma once

#include "core/error.h"

#include <stdatomic.h>

/* Called from one thread at a time. `done_count` reaches `total_count` only after every output is committed. */
typedef void (*HwProgressCallback)(unsigned done_count, unsigned total_count, void *data);

/* Calls `callback` unless it is null. */
void hw_report_progress(HwProgressCallback callback, unsigned done_count, unsigned total_count, void *data);

/* Fails with HW_ERROR_CANCELED if `*canceled` is set. `canceled` may be null. */
[[nodiscard]] bool hw_check_canceled(const atomic_bool *canceled, GError **error);
