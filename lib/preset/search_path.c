#include "preset/search_path.h"

#define PRESET_EXTENSION ".ini"

/* An empty entry does not mean the working directory. */
static void add_directories(GStrvBuilder *list, const char *const *parents, const char *subdirectory) {
    for (; *parents; parents++) {
        g_autofree char *path = g_build_filename(*parents, subdirectory, nullptr);
        g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr);
        if (**parents)
            g_strv_builder_add(list, absolute_path);
    }
}

static char **list_directories(void) {
    static const char XDG_SUBDIRECTORY[] = "hatchwash/presets";
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    const char *variable = g_getenv("HATCHWASH_PRESET_PATH");
    g_auto(GStrv) entries = g_strsplit(variable ? variable : "", G_SEARCHPATH_SEPARATOR_S, -1);
    add_directories(list, (const char *const *)entries, nullptr);
    add_directories(list, (const char *[]){g_get_user_config_dir(), g_get_user_data_dir(), nullptr}, XDG_SUBDIRECTORY);
    add_directories(list, g_get_system_config_dirs(), XDG_SUBDIRECTORY);
    add_directories(list, g_get_system_data_dirs(), XDG_SUBDIRECTORY);
    return g_strv_builder_end(list);
}

char *hw_find_preset_file(const char *name, GPtrArray *excluded_paths) {
    if (strchr(name, '/') || g_str_has_suffix(name, PRESET_EXTENSION))
        return nullptr;
    g_auto(GStrv) directories = list_directories();
    for (char **directory = directories; *directory; directory++) {
        g_autofree char *file_name = g_strconcat(name, PRESET_EXTENSION, nullptr);
        g_autofree char *path = g_build_filename(*directory, file_name, nullptr);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            !g_ptr_array_find_with_equal_func(excluded_paths, path, g_str_equal, nullptr))
            return g_steal_pointer(&path);
    }
    return nullptr;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char **hw_list_search_path_files(void) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_autoptr(GHashTable) seen_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_auto(GStrv) directories = list_directories();
    for (char **directory = directories; *directory; directory++) {
        g_autoptr(GDir) listing = g_dir_open(*directory, 0, nullptr);
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        for (const char *name; listing && (name = g_dir_read_name(listing));)
            if (name[0] != '.' && g_str_has_suffix(name, PRESET_EXTENSION))
                g_ptr_array_add(names, g_strdup(name));
        g_ptr_array_sort(names, compare_names);
        for (unsigned i = 0; i < names->len; i++) {
            g_autofree char *path = g_build_filename(*directory, names->pdata[i], nullptr);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_hash_table_add(seen_names, g_strdup(names->pdata[i])))
                g_strv_builder_add(paths, path);
        }
    }
    return g_strv_builder_end(paths);
}

char *hw_derive_preset_name(const char *path) {
    char *name = g_path_get_basename(path), *extension = strrchr(name, '.');
    if (extension && extension != name)
        *extension = '\0';
    return name;
}
