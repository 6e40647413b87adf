/* Opens a device on a pool thread, while the caller opens the input files and reads the first frame. */
#pragma once

#include "core/warnings.h"
#include "gpu/device.h"

typedef struct HwAsyncDevice HwAsyncDevice;

/* `selector` is as for hw_open_gpu. Errors are reported by hw_wait_for_device. */
HwAsyncDevice *hw_start_async_device(const char *selector, HwWarnings *warnings);

/* Waits for the device and makes its context current. All later calls must come from the same thread. */
[[nodiscard]] HwGpu *hw_wait_for_device(HwAsyncDevice *device, GError **error);

void hw_free_async_device(HwAsyncDevice *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwAsyncDevice, hw_free_async_device)
