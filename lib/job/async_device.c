#include "job/async_device.h"

#include "core/thread_pool.h"

struct HwAsyncDevice {
    char *selector;
    HwWarnings *warnings;
    HwTask *task; /* null after the first wait */
    HwGpu *gpu;
    GError *error;
};

static bool open_device(void *data, GError **error) {
    HwAsyncDevice *device = data;
    device->gpu = hw_open_gpu(device->selector, device->warnings, error);
    if (device->gpu)
        hw_release_current_gpu(device->gpu);
    return device->gpu != nullptr;
}

HwAsyncDevice *hw_start_async_device(const char *selector, HwWarnings *warnings) {
    HwAsyncDevice *device = g_new(HwAsyncDevice, 1);
    *device = (HwAsyncDevice){g_strdup(selector), warnings};
    device->task = hw_start_task(open_device, device, &device->error);
    return device;
}

HwGpu *hw_wait_for_device(HwAsyncDevice *device, GError **error) {
    if (device->task && hw_finish_task(&device->task, &device->error))
        (void)hw_make_gpu_current(device->gpu, &device->error);
    if (!device->error)
        return device->gpu;
    g_propagate_error(error, g_error_copy(device->error));
    return nullptr;
}

void hw_free_async_device(HwAsyncDevice *device) {
    (void)hw_wait_for_device(device, nullptr);
    g_clear_pointer(&device->gpu, hw_free_gpu);
    g_clear_error(&device->error);
    g_free(device->selector);
    g_free(device);
}
