#include "driver_environment.h"

#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The cache holds executable code, so no other user may have write access to it. */
static bool create_private_directory(const char *path) {
    struct stat status;
    mkdir(path, 0700);
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH)) && access(path, W_OK) == 0;
}

/* Hosts that share a home directory get one cache each, because two Mesa versions crash on a shared one. */
static char *create_shader_cache_directory(void) {
    mkdir(g_get_user_cache_dir(), 0700);
    g_autofree char *parent = g_build_filename(g_get_user_cache_dir(), "hatchwash", nullptr);
    g_autofree char *directory = g_build_filename(parent, g_get_host_name(), nullptr);
    if (create_private_directory(parent) && create_private_directory(directory))
        return g_steal_pointer(&directory);
    g_autofree char *fallback = g_strdup_printf("%s/hatchwash-cache-%u", g_get_tmp_dir(), geteuid());
    return create_private_directory(fallback) ? g_steal_pointer(&fallback) : nullptr;
}

void cli_set_driver_environment(const char *device_selector, int thread_count) {
    g_autofree char *count = g_strdup_printf("%d", thread_count);
    g_setenv("LP_NUM_THREADS", count, true);
    /* On WSL2, Mesa's software device would otherwise run d3d12 on the GPU. */
    if (device_selector && g_ascii_strcasecmp(device_selector, "cpu") == 0)
        g_setenv("GALLIUM_DRIVER", "llvmpipe", true);
    if (g_getenv("MESA_SHADER_CACHE_DIR"))
        return;
    g_autofree char *directory = create_shader_cache_directory();
    if (directory) {
        g_setenv("MESA_SHADER_CACHE_DIR", directory, true);
        g_setenv("__GL_SHADER_DISK_CACHE_PATH", directory, false);
    } else {
        g_setenv("MESA_SHADER_CACHE_DISABLE", "true", false);
    }
}
