/* Outputs that are written in order instead of being replaced: standard output, FIFOs and character devices. */
#pragma once

#include "core/error.h"

#define HW_STANDARD_OUTPUT_PATH "-"

bool hw_is_stream_path(const char *path);

/* Returns a descriptor for the caller to close, or -1. For a FIFO, waits until it has a reader. */
[[nodiscard]] int hw_open_stream(const char *path, GError **error);
