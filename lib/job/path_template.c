#include "job/path_template.h"

#include "core/frame_pattern.h"

#define PRESET_PLACEHOLDER "{preset}"
#define SHOT_PLACEHOLDER "{shot}"
#define DEFAULT_SHOT_NAME "shot"
#define NAME_SEPARATORS "._- "

static bool is_in_existing_directory(const char *path, const char *position) {
    const char *slash = strchr(position, '/');
    g_autofree char *directory = slash ? g_strndup(path, slash - path) : nullptr;
    return directory && g_file_test(directory, G_FILE_TEST_IS_DIR);
}

bool hw_check_path_template(const char *path, GError **error) {
    for (const char *start = path; (start = strchr(start, '{')); start++) {
        int length = (int)strspn(start + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-:");
        if (length > 0 && start[1 + length] == '}' && !g_str_has_prefix(start, PRESET_PLACEHOLDER) &&
            !g_str_has_prefix(start, SHOT_PLACEHOLDER) && !is_in_existing_directory(path, start))
            return hw_fail(error, HW_ERROR_USAGE,
                           "unknown placeholder {%.*s} in '%s'; use {shot}, {preset}, or #### for the frame number",
                           length, start + 1, path);
    }
    return true;
}

char *hw_expand_path_template(const char *text, const char *preset_name, const char *shot_name) {
    GString *result = g_string_new(nullptr);
    while (*text) {
        const char *name = g_str_has_prefix(text, PRESET_PLACEHOLDER) ? preset_name
                           : g_str_has_prefix(text, SHOT_PLACEHOLDER) ? shot_name
                                                                      : nullptr;
        if (name) {
            g_string_append(result, name);
            text = strchr(text, '}') + 1;
        } else {
            g_string_append_c(result, *text++);
        }
    }
    return g_string_free(result, false);
}

/* Also removes the separators before the placeholder, or after it if it starts the name. */
static char *remove_frame_placeholder(const char *name) {
    g_autoptr(HwFramePattern) pattern = hw_parse_frame_pattern(name);
    if (!pattern)
        return g_strdup(name);
    char *prefix = pattern->prefix;
    for (size_t length = strlen(prefix); length > 0 && strchr(NAME_SEPARATORS, prefix[length - 1]);)
        prefix[--length] = '\0';
    const char *suffix = pattern->suffix;
    while (!*prefix && *suffix && strchr(NAME_SEPARATORS, *suffix) && strchr(suffix + 1, '.'))
        suffix++;
    return g_strconcat(prefix, suffix, nullptr);
}

char *hw_derive_shot_name(const char *input) {
    if (!input)
        return g_strdup(DEFAULT_SHOT_NAME);
    g_autofree char *path = g_canonicalize_filename(input, nullptr), *file_name = g_path_get_basename(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&file_name);
    g_autofree char *name =
        g_file_test(path, G_FILE_TEST_EXISTS) ? g_strdup(file_name) : remove_frame_placeholder(file_name);
    char *extension = strrchr(name, '.');
    if (extension)
        *extension = '\0';
    /* Only dots would name a parent directory. */
    if (name[strspn(name, ".")])
        return g_steal_pointer(&name);
    g_autofree char *directory = g_path_get_dirname(path);
    return g_path_get_basename(directory);
}
