#include "color/ocio_plugin.h"

#include <dlfcn.h>
#include <link.h>

static const char PLUGIN_NAME[] = "libhatchwash-ocio.so";

/* The plugin is beside the program or library that holds this code or, for an installed program, with the libraries. */
static char *find_plugin(void) {
    Dl_info info;
    struct link_map *map;
    dladdr1(PLUGIN_NAME, &info, (void **)&map, RTLD_DL_LINKMAP);
    g_autofree char *binary = *map->l_name ? g_strdup(map->l_name) : g_file_read_link("/proc/self/exe", nullptr);
    g_autofree char *directory = g_path_get_dirname(binary ? binary : info.dli_fname);
    g_autofree char *sibling = g_build_filename(directory, PLUGIN_NAME, nullptr);
    return g_file_test(sibling, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&sibling)
               : g_build_filename(directory, HW_PLUGIN_DIRECTORY, PLUGIN_NAME, nullptr);
}

const HwOcioAdapter *hw_load_ocio(GError **error) {
    g_autofree char *path = find_plugin();
    void *plugin = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const HwOcioAdapter *adapter = plugin ? dlsym(plugin, "hw_ocio_adapter") : nullptr;
    if (!adapter)
        hw_fail(error, HW_ERROR_USAGE, "cannot load the OpenColorIO plugin: %s; install it with the program",
                dlerror());
    return adapter;
}

bool hw_fail_with_ocio_message(GError **error, char *message) {
    hw_fail(error, HW_ERROR_USAGE, "%s", g_strstrip(g_strdelimit(message, "\n\r\t", ' ')));
    g_free(message);
    return false;
}
