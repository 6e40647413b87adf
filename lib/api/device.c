#include "device.h"

#include "context.h"

struct HatchwashDevice {
    HwAsyncDevice *async_device;
    GThread *thread;
    GAsyncQueue *requests, *replies; /* of Request; at most one is in flight */
};

typedef struct {
    HwDeviceFunction function; /* nullptr ends the thread */
    void *data;
    GError **error;
} Request;

static void *serve_requests(void *data) {
    HatchwashDevice *device = data;
    for (Request *request; (request = g_async_queue_pop(device->requests))->function;) {
        request->function(device->async_device, request->data, request->error);
        g_async_queue_push(device->replies, request);
    }
    hw_free_async_device(device->async_device);
    return nullptr;
}

void hw_run_on_device(HatchwashDevice *device, HwDeviceFunction function, void *data, GError **error) {
    Request request = {function, data, error};
    g_async_queue_push(device->requests, &request);
    g_async_queue_pop(device->replies);
}

static GThread *start_thread(GThreadFunc function, void *data, GError **error) {
    GThread *thread = g_thread_try_new("device", function, data, nullptr);
    if (!thread)
        hw_fail_out_of_memory(error, "starting a thread");
    return thread;
}

static HatchwashDeviceInfo export_device_info(const HwDeviceInfo *info) {
    return (HatchwashDeviceInfo){info->index, info->name, info->version, info->software, info->error_message};
}

static void *list_devices(void *error) {
    return hw_list_devices(error);
}

HatchwashStatus hatchwash_list_devices(HatchwashContext *context, HatchwashDeviceCallback callback, void *user_data) {
    if (!hw_begin_threaded_call(context) || !HW_REQUIRE(context, callback))
        return hw_get_call_status(context);
    GThread *thread = start_thread(list_devices, &context->error, &context->error);
    g_autoptr(GPtrArray) devices = thread ? g_thread_join(thread) : nullptr;
    for (unsigned i = 0; devices && i < devices->len; i++) {
        HatchwashDeviceInfo info = export_device_info(devices->pdata[i]);
        callback(&info, user_data);
    }
    return hw_get_call_status(context);
}

static void free_queues(HatchwashDevice *device) {
    g_async_queue_unref(device->requests);
    g_async_queue_unref(device->replies);
}

static HatchwashDevice *start_device(HatchwashContext *context, const char *selector) {
    g_autofree HatchwashDevice *device = g_new(HatchwashDevice, 1);
    *device = (HatchwashDevice){.requests = g_async_queue_new(), .replies = g_async_queue_new()};
    device->thread = start_thread(serve_requests, device, &context->error);
    if (!device->thread) {
        free_queues(device);
        return nullptr;
    }
    device->async_device = hw_start_async_device(selector, context->warnings);
    return g_steal_pointer(&device);
}

HatchwashStatus hatchwash_open_device(HatchwashContext *context, const char *selector, HatchwashDevice **device) {
    if (device)
        *device = nullptr;
    selector = selector ? selector : "auto";
    if (hw_begin_threaded_call(context) && hw_check_device_selector(selector, &context->error) && device)
        *device = start_device(context, selector);
    return hw_get_call_status(context);
}

static void get_device_info(HwAsyncDevice *device, void *info, GError **error) {
    HwGpu *gpu = hw_wait_for_device(device, error);
    if (gpu && info)
        *(HatchwashDeviceInfo *)info = export_device_info(hw_get_device_info(gpu));
}

HatchwashStatus hatchwash_wait_for_device(HatchwashContext *context, HatchwashDevice *device,
                                          HatchwashDeviceInfo *info) {
    if (hw_begin_threaded_call(context) && HW_REQUIRE(context, device))
        hw_run_on_device(device, get_device_info, info, &context->error);
    return hw_get_call_status(context);
}

void hatchwash_free_device(HatchwashDevice *device) {
    if (!device || hw_is_forked_child())
        return;
    Request stop = {};
    g_async_queue_push(device->requests, &stop);
    g_thread_join(device->thread);
    free_queues(device);
    g_free(device);
}
