#include "gpu/device.h"

#include "gpu/program_cache.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <sys/mman.h>

#define MESA_ADVICE "install Mesa (Debian and Ubuntu: libegl1 libegl-mesa0 libgl1-mesa-dri libopengl0)"

/* An upper bound of the address space that loading Mesa and LLVM and creating a context take. */
constexpr size_t DRIVER_ADDRESS_SPACE_BYTES = 384 << 20;

/* The negative values of a parsed selector. The others are device indices. */
enum : int64_t { SELECT_AUTO = -1, SELECT_CPU = -2 };

struct HwGpu {
    HwDeviceInfo info;
    EGLDisplay display;
    EGLContext context;
};

static void clear_device_info(HwDeviceInfo *info) {
    g_free(info->name);
    g_free(info->version);
    g_free(info->error_message);
}

static void free_device_info(void *info) {
    clear_device_info(info);
    g_free(info);
}

/* Call after a driver failed to load: EGL reports one that does not fit into the address space as a missing one. */
static bool check_address_space(GError **error) {
    void *mapping = mmap(nullptr, DRIVER_ADDRESS_SPACE_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return hw_fail_out_of_memory(error, "loading the OpenGL driver");
    munmap(mapping, DRIVER_ADDRESS_SPACE_BYTES);
    return true;
}

/* Returns an array of EGLDeviceEXT. */
static GPtrArray *query_egl_devices(GError **error) {
    g_autoptr(GPtrArray) handles = g_ptr_array_new();
    EGLint count = 0;
    if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") &&
        eglQueryDevicesEXT(0, nullptr, &count) && count > 0) {
        g_ptr_array_set_size(handles, count);
        if (eglQueryDevicesEXT(count, handles->pdata, &count))
            return g_steal_pointer(&handles);
    }
    if (check_address_space(error))
        hw_fail(error, HW_ERROR_DEVICE, "no OpenGL driver was found; " MESA_ADVICE);
    return nullptr;
}

static bool has_device_extension(EGLDeviceEXT handle, const char *extension) {
    const char *extensions = eglQueryDeviceStringEXT(handle, EGL_EXTENSIONS);
    return extensions && epoxy_extension_in_string(extensions, extension);
}

/* This does not imply a software renderer: on WSL2 the device runs d3d12, and with GALLIUM_DRIVER it may run zink. */
static bool is_mesa_software_device(EGLDeviceEXT handle) {
    return has_device_extension(handle, "EGL_MESA_device_software");
}

static bool is_software_renderer(const char *name) {
    return g_regex_match_simple("llvmpipe|softpipe|SwiftShader|Basic Render Driver", name, 0, 0);
}

/* Returns nullptr on success, else the cause of the failure. */
static const char *create_context(HwGpu *gpu, EGLDeviceEXT handle) {
    static const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    gpu->display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, handle, nullptr);
    if (gpu->display == EGL_NO_DISPLAY || !eglInitialize(gpu->display, nullptr, nullptr))
        return "its driver failed to initialize";
    if (eglBindAPI(EGL_OPENGL_API))
        gpu->context = eglCreateContext(gpu->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (gpu->context == EGL_NO_CONTEXT)
        return "it does not support OpenGL 4.3";
    return hw_make_gpu_current(gpu, nullptr) ? nullptr : "it does not support surfaceless contexts";
}

static const char *describe_egl_device(EGLDeviceEXT handle) {
    if (is_mesa_software_device(handle))
        return "Mesa's software device";
    const char *device_file = has_device_extension(handle, "EGL_EXT_device_drm")
                                  ? eglQueryDeviceStringEXT(handle, EGL_DRM_DEVICE_FILE_EXT)
                                  : nullptr;
    return device_file ? device_file : "unknown GPU";
}

/* On failure, the result has an `info.error_message` and no usable context. */
static HwGpu *initialize_device(const GPtrArray *handles, unsigned index) {
    EGLDeviceEXT handle = handles->pdata[index];
    HwGpu *gpu = g_new0(HwGpu, 1);
    HwDeviceInfo *info = &gpu->info;
    info->index = (int)index;
    const char *cause = create_context(gpu, handle);
    if (cause) {
        info->error_message = g_strdup_printf("%s (EGL error 0x%x)", cause, (unsigned)eglGetError());
        info->name = g_strdup(describe_egl_device(handle));
        info->version = g_strdup("");
        info->software = is_mesa_software_device(handle);
        return gpu;
    }
    info->name = g_strdup((const char *)glGetString(GL_RENDERER));
    info->version = g_strdup((const char *)glGetString(GL_VERSION));
    info->software = is_software_renderer(info->name);
    info->llvmpipe = g_str_has_prefix(info->name, "llvmpipe");
    return gpu;
}

GPtrArray *hw_list_devices(GError **error) {
    g_autoptr(GPtrArray) handles = query_egl_devices(error);
    if (!handles)
        return nullptr;
    g_autoptr(GPtrArray) devices = g_ptr_array_new_with_free_func(free_device_info);
    for (unsigned i = 0; i < handles->len; i++) {
        g_autoptr(HwGpu) gpu = initialize_device(handles, i);
        if (gpu->info.error_message && !check_address_space(error))
            return nullptr;
        g_ptr_array_add(devices, g_memdup2(&gpu->info, sizeof gpu->info));
        gpu->info = (HwDeviceInfo){};
    }
    return g_steal_pointer(&devices);
}

static HwGpu *open_by_index(const GPtrArray *handles, int64_t index, GError **error) {
    if (index >= handles->len) {
        hw_fail(error, HW_ERROR_DEVICE, "there is no device %" G_GINT64_FORMAT "; `hatchwash devices` lists %u", index,
                handles->len);
        return nullptr;
    }
    g_autoptr(HwGpu) gpu = initialize_device(handles, (unsigned)index);
    if (!gpu->info.error_message)
        return g_steal_pointer(&gpu);
    if (check_address_space(error))
        hw_fail(error, HW_ERROR_DEVICE, "cannot use device %d (%s): %s; try --device cpu", gpu->info.index,
                gpu->info.name, gpu->info.error_message);
    return nullptr;
}

/* Returns the first hardware renderer. Devices for which Mesa has no driver fall back to llvmpipe, and are skipped. */
static HwGpu *open_hardware_device(const GPtrArray *handles, HwWarnings *warnings) {
    for (unsigned i = 0; i < handles->len; i++) {
        if (is_mesa_software_device(handles->pdata[i]))
            continue;
        g_autoptr(HwGpu) gpu = initialize_device(handles, i);
        if (gpu->info.error_message)
            hw_warn(warnings, "skipped device %u (%s): %s", i, gpu->info.name, gpu->info.error_message);
        else if (!gpu->info.software)
            return g_steal_pointer(&gpu);
    }
    return nullptr;
}

static HwGpu *open_mesa_software_device(const GPtrArray *handles, bool cpu_required, GError **error) {
    unsigned index = 0;
    while (index < handles->len && !is_mesa_software_device(handles->pdata[index]))
        index++;
    g_autoptr(HwGpu) gpu = index < handles->len ? initialize_device(handles, index) : nullptr;
    if (!gpu || gpu->info.error_message) {
        if (check_address_space(error))
            hw_fail(error, HW_ERROR_DEVICE, "%s: %s; " MESA_ADVICE,
                    cpu_required ? "cannot use the software renderer" : "no GPU is usable, nor the software renderer",
                    gpu ? gpu->info.error_message : "it is not installed");
        return nullptr;
    }
    if (cpu_required && !gpu->info.software) {
        hw_fail(error, HW_ERROR_DEVICE, "Mesa's software device runs on a GPU (%s); set GALLIUM_DRIVER=llvmpipe",
                gpu->info.name);
        return nullptr;
    }
    return g_steal_pointer(&gpu);
}

static bool parse_selector(const char *selector, int64_t *selection, GError **error) {
    *selection = g_ascii_strcasecmp(selector, "auto") == 0 ? SELECT_AUTO : SELECT_CPU;
    return *selection == SELECT_AUTO || g_ascii_strcasecmp(selector, "cpu") == 0 ||
           g_ascii_string_to_signed(selector, 10, 0, G_MAXINT64, selection, nullptr) ||
           hw_fail(error, HW_ERROR_USAGE, "--device %s: expected auto, cpu or an index from `hatchwash devices`",
                   selector);
}

bool hw_check_device_selector(const char *selector, GError **error) {
    return parse_selector(selector, &(int64_t){}, error);
}

HwGpu *hw_open_gpu(const char *selector, HwWarnings *warnings, GError **error) {
    int64_t selection;
    g_autoptr(GPtrArray) handles = parse_selector(selector, &selection, error) ? query_egl_devices(error) : nullptr;
    if (!handles)
        return nullptr;
    if (selection >= 0)
        return open_by_index(handles, selection, error);
    HwGpu *gpu = selection == SELECT_AUTO ? open_hardware_device(handles, warnings) : nullptr;
    return gpu ? gpu : open_mesa_software_device(handles, selection == SELECT_CPU, error);
}

const HwDeviceInfo *hw_get_device_info(const HwGpu *gpu) {
    return &gpu->info;
}

bool hw_make_gpu_current(HwGpu *gpu, GError **error) {
    return (eglBindAPI(EGL_OPENGL_API) && eglMakeCurrent(gpu->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gpu->context)) ||
           hw_fail(error, HW_ERROR_DEVICE, "the context of device %d was lost, or is current on another thread",
                   gpu->info.index);
}

void hw_release_current_gpu(HwGpu *gpu) {
    eglMakeCurrent(gpu->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

/* The display is not terminated: all contexts of a device in this process share it, including a host program's. */
void hw_free_gpu(HwGpu *gpu) {
    if (gpu->context != EGL_NO_CONTEXT) {
        hw_clear_program_cache();
        hw_release_current_gpu(gpu);
        eglDestroyContext(gpu->display, gpu->context);
    }
    clear_device_info(&gpu->info);
    g_free(gpu);
}
