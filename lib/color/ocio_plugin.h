/* Loads the OpenColorIO plugin on first use. */
#pragma once

#include "color/ocio_adapter.h"
#include "core/error.h"

/* Thread-safe. The plugin is never unloaded. */
[[nodiscard]] const HwOcioAdapter *hw_load_ocio(GError **error);

/* Fails with the adapter's `message`, and frees it. */
bool hw_fail_with_ocio_message(GError **error, char *message);
