/* Headless OpenGL 4.3 contexts on EGL devices. */
#pragma once

#include "core/error.h"
#include "core/warnings.h"

typedef struct {
    int index;           /* in EGL's device list */
    char *name;          /* GL_RENDERER; without a context, a description or the DRM device file */
    char *version;       /* GL_VERSION; empty without a context */
    bool software;       /* renders on the CPU */
    bool llvmpipe;       /* Mesa's llvmpipe itself, and not a driver layered on it, such as zink */
    char *error_message; /* why no context could be created; nullptr if one was */
} HwDeviceInfo;

/* Creates a context on each device in turn. Returns an array that owns its HwDeviceInfo elements. Fails if no driver
 * is installed. */
[[nodiscard]] GPtrArray *hw_list_devices(GError **error);

/* Fails unless `selector` is "auto", "cpu" or a device index. Does not load a driver. */
[[nodiscard]] bool hw_check_device_selector(const char *selector, GError **error);

typedef struct HwGpu HwGpu;

/* Creates a context and makes it current on the calling thread. "auto" selects the first hardware renderer, else a
 * software one. Mesa reads llvmpipe's thread count from LP_NUM_THREADS, which the caller may set beforehand. */
[[nodiscard]] HwGpu *hw_open_gpu(const char *selector, HwWarnings *warnings, GError **error);
const HwDeviceInfo *hw_get_device_info(const HwGpu *gpu);

/* A context is current on at most one thread: release it there before making it current on another. */
[[nodiscard]] bool hw_make_gpu_current(HwGpu *gpu, GError **error);
void hw_release_current_gpu(HwGpu *gpu);

void hw_free_gpu(HwGpu *gpu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwGpu, hw_free_gpu)
