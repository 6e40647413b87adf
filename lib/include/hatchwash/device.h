/* GPUs and software renderers. */
#ifndef HATCHWASH_DEVICE_H
#define HATCHWASH_DEVICE_H

#include <hatchwash/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int index;
    const char *name;    /* GL_RENDERER */
    const char *version; /* GL_VERSION */
    bool software;
    const char *error_message; /* why the device is unusable; NULL if it is usable */
} HatchwashDeviceInfo;

typedef void (*HatchwashDeviceCallback)(const HatchwashDeviceInfo *info, void *user_data);

/* Initializes every EGL device, and passes each to `callback`. `info` is valid during the callback. */
HATCHWASH_API HatchwashStatus hatchwash_list_devices(HatchwashContext *context, HatchwashDeviceCallback callback,
                                                     void *user_data);

/* An OpenGL context and the thread that owns it. The calling thread's OpenGL context is never affected. */
typedef struct HatchwashDevice HatchwashDevice;

/* `selector` is "auto" (also for NULL), "cpu" or a device index. With a NULL `device`, only checks the selector's
 * syntax. The driver loads in the background, so its errors are reported by the first call that uses the device. */
HATCHWASH_API HatchwashStatus hatchwash_open_device(HatchwashContext *context, const char *selector,
                                                    HatchwashDevice **device);

/* Waits until the driver has loaded. `info` may be NULL; its strings are valid as long as the device. */
HATCHWASH_API HatchwashStatus hatchwash_wait_for_device(HatchwashContext *context, HatchwashDevice *device,
                                                        HatchwashDeviceInfo *info);

/* Free the device's renderers, and the jobs that ran on it, first. */
HATCHWASH_API void hatchwash_free_device(HatchwashDevice *device);

#ifdef __cplusplus
}
#endif
#endif
