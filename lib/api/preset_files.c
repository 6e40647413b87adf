/* The presets of the search path, and bundles. */
#include "context.h"
#include "job/output_check.h"
#include "output/atomic_file.h"
#include "preset.h"
#include "preset/reference.h"
#include "preset/search_path.h"

#include <hatchwash/preset_files.h>

void hatchwash_list_search_path_presets(HatchwashPresetFileCallback callback, void *user_data) {
    g_auto(GStrv) paths = hw_list_search_path_files();
    for (char **path = paths; callback && *path; path++) {
        g_autofree char *name = hw_derive_preset_name(*path), *lowercase_name = g_ascii_strdown(name, -1);
        callback(
            &(HatchwashPresetFile){name, *path, g_strv_contains(hatchwash_get_builtin_preset_names(), lowercase_name)},
            user_data);
    }
}

static char *map_to_relative_path(const char *path, void *directory) {
    return hw_compute_relative_path(path, directory);
}

HatchwashStatus hatchwash_format_relative_preset(HatchwashContext *context, HatchwashPreset *preset,
                                                 const char *directory, char **text) {
    if (text)
        *text = nullptr;
    if (!hw_begin_call(context) || !HW_REQUIRE(context, preset) || !HW_REQUIRE(context, text))
        return hw_get_call_status(context);
    g_auto(HwPresetList) list = hw_create_preset_list((HatchwashPreset *[]){preset, nullptr});
    const HwPreset *source = list.presets->pdata[0];
    g_autofree char *own_directory = g_path_get_dirname(source->sources->len > 0 ? source->sources->pdata[0] : ".");
    g_autofree char *base = g_canonicalize_filename(directory ? directory : own_directory, nullptr);
    *text = hw_format_relocated_preset(source, &(HwPathMapping){map_to_relative_path, base});
    return hw_get_call_status(context);
}

typedef struct {
    const char *preset_name;
    GHashTable *subdirectories; /* from each source directory to its counterpart in the bundle */
    GHashTable *files;          /* from each source path to its path in the bundle */
    HwWarnings *warnings;
} Bundle;

/* Files of one directory stay together, since a layer includes its neighbors. */
static char *add_bundle_file(const char *path, void *data) {
    Bundle *bundle = data;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        hw_warn(bundle->warnings, "'%s' is a sequence or is missing, so the bundle refers to it by this path", path);
        return g_strdup(path);
    }
    g_autofree char *directory = g_path_get_dirname(path), *name = g_path_get_basename(path);
    if (!g_hash_table_contains(bundle->subdirectories, directory))
        g_hash_table_insert(
            bundle->subdirectories, g_strdup(directory),
            g_strdup_printf("%s.files/%u", bundle->preset_name, g_hash_table_size(bundle->subdirectories) + 1));
    char *bundle_path = g_build_filename(g_hash_table_lookup(bundle->subdirectories, directory), name, nullptr);
    g_hash_table_insert(bundle->files, g_strdup(path), g_strdup(bundle_path));
    return bundle_path;
}

static bool copy_file(const char *source, const char *destination, GError **error) {
    g_autoptr(GError) cause = nullptr;
    g_autoptr(GMappedFile) file = g_mapped_file_new(source, false, &cause);
    if (!file)
        return hw_fail(error, HW_ERROR_INPUT, "%s", cause->message);
    g_autoptr(GBytes) contents = g_mapped_file_get_bytes(file);
    return hw_save_atomic_file(destination, contents, error);
}

/* The preset file is written last, so that it never refers to a missing copy. */
static bool write_bundle(const HwPreset *preset, const char *directory, HwWarnings *warnings, GError **error) {
    g_autoptr(GHashTable) subdirectories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Bundle bundle = {preset->name, subdirectories, files, warnings};
    g_autofree char *text = hw_format_relocated_preset(preset, &(HwPathMapping){add_bundle_file, &bundle});
    g_auto(GStrv) read_paths = hw_list_preset_files(preset);
    for (char **path = read_paths; *path; path++) {
        if (!g_file_test(*path, G_FILE_TEST_EXISTS))
            return hw_fail(error, HW_ERROR_INPUT, "the preset's file '%s' is missing; check its path", *path);
        if (!g_ptr_array_find_with_equal_func(preset->sources, *path, g_str_equal, nullptr))
            g_free(add_bundle_file(*path, &bundle));
    }

    g_autoptr(GPtrArray) inputs = g_ptr_array_new(), outputs = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, files);
    for (void *source, *destination; g_hash_table_iter_next(&iterator, &source, &destination);) {
        g_ptr_array_add(inputs, source);
        g_ptr_array_add(outputs, g_build_filename(directory, destination, nullptr));
    }
    unsigned copy_count = inputs->len;
    g_ptr_array_extend(inputs, preset->sources, nullptr, nullptr);
    g_ptr_array_add(outputs, g_strconcat(directory, "/", preset->name, ".ini", nullptr));
    if (!hw_check_outputs(outputs, inputs, error))
        return false;
    for (unsigned i = 0; i < copy_count; i++)
        if (!copy_file(inputs->pdata[i], outputs->pdata[i], error))
            return false;
    g_autoptr(GBytes) contents = g_bytes_new_static(text, strlen(text));
    return hw_save_atomic_file(outputs->pdata[copy_count], contents, error);
}

HatchwashStatus hatchwash_bundle_preset(HatchwashContext *context, HatchwashPreset *preset, const char *directory) {
    if (hw_begin_call(context) && HW_REQUIRE(context, preset) && HW_REQUIRE(context, directory) &&
        (*directory || hw_fail(&context->error, HW_ERROR_USAGE, "--bundle: the directory's name is empty"))) {
        g_auto(HwPresetList) list = hw_create_preset_list((HatchwashPreset *[]){preset, nullptr});
        (void)write_bundle(list.presets->pdata[0], directory, context->warnings, &context->error);
    }
    return hw_get_call_status(context);
}
