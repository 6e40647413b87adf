/* A device's thread. All OpenGL calls run on it, so the context of a host program's thread stays current. */
#pragma once

#include "job/async_device.h"

#include <hatchwash/device.h>

typedef void (*HwDeviceFunction)(HwAsyncDevice *device, void *data, GError **error);

/* Runs `function` on the device's thread, and waits for it. */
void hw_run_on_device(HatchwashDevice *device, HwDeviceFunction function, void *data, GError **error);
