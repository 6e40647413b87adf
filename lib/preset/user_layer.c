#include "preset/user_layer.h"

#include "core/limits.h"
#include "core/line_reader.h"

#include <glib/gstdio.h>
#include <string.h>

constexpr unsigned MAX_FILES_PER_LAYER = 16;

static void free_source(void *data) {
    HwShaderSource *source = data;
    g_free(source->path);
    g_free(source->text);
    g_free(source);
}

/* Removes the byte order mark and trailing spaces, ends lines with LF, and moves directives to the first column. */
static char *normalize_text(char *contents, const char *path, GError **error) {
    g_autoptr(GString) text = g_string_new(nullptr);
    HwLineReader reader = hw_start_line_reader(contents);
    for (char *line; (line = hw_read_line(&reader));) {
        if (reader.line_number > HW_MAX_SHADER_LINES) {
            hw_fail(error, HW_ERROR_USAGE, "%s: a layer file can have at most %d lines", path, HW_MAX_SHADER_LINES);
            return nullptr;
        }
        const char *unindented = line + strspn(g_strchomp(line), " \t");
        g_string_append_printf(text, "%s\n", *unindented == '#' ? unindented : line);
    }
    return g_string_free(g_steal_pointer(&text), false);
}

static bool add_source(GPtrArray *sources, const char *path, GError **error) {
    for (unsigned i = 0; i < sources->len; i++)
        if (g_str_equal(((HwShaderSource *)sources->pdata[i])->path, path))
            return true;
    if (sources->len == MAX_FILES_PER_LAYER)
        return hw_fail(error, HW_ERROR_USAGE, "a layer type can consist of at most %u files", MAX_FILES_PER_LAYER);
    GStatBuf status;
    if (g_stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > HW_MAX_PRESET_BYTES))
        return hw_fail(error, HW_ERROR_USAGE, "%s: a layer file must be a regular file of at most 1 MB", path);
    g_autofree char *contents = nullptr;
    size_t length = 0;
    g_autoptr(GError) cause = nullptr;
    if (!g_file_get_contents(path, &contents, &length, &cause))
        return hw_fail(error, HW_ERROR_USAGE, "%s", cause->message);
    if (memchr(contents, 0, length))
        return hw_fail(error, HW_ERROR_USAGE, "%s: not UTF-8 text (it may be UTF-16); save it as UTF-8", path);
    char *text = normalize_text(contents, path, error);
    if (text)
        g_ptr_array_add(sources, g_memdup2(&(HwShaderSource){g_strdup(path), text}, sizeof(HwShaderSource)));
    return text != nullptr;
}

static bool add_include(GPtrArray *sources, const char *directory, const char *argument, GError **error) {
    g_autofree char *name = g_strndup(argument, strcspn(argument, "\""));
    if (g_str_has_prefix(name, HW_API_DIRECTORY))
        return true;
    if (strchr(name, '/'))
        return hw_fail(
            error, HW_ERROR_USAGE,
            "cannot include \"%s\": a layer can include only \"api/NAME.glsl\" and files in its own directory", name);
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    return add_source(sources, path, error);
}

static bool add_includes(GPtrArray *sources, const HwShaderSource *source, GError **error) {
    static const char DIRECTIVE[] = "#include \"";
    g_autofree char *directory = g_path_get_dirname(source->path);
    g_auto(GStrv) lines = g_strsplit(source->text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        if (g_str_has_prefix(lines[i], DIRECTIVE) &&
            !add_include(sources, directory, lines[i] + strlen(DIRECTIVE), error)) {
            g_prefix_error(error, "%s:%d: ", source->path, i + 1);
            return false;
        }
    }
    return true;
}

HwSectionType *hw_load_layer_type(const char *path, GError **error) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(free_source);
    if (!add_source(sources, path, error))
        return nullptr;
    for (unsigned i = 0; i < sources->len; i++)
        if (!add_includes(sources, sources->pdata[i], error))
            return nullptr;
    return hw_parse_layer_type(sources, error);
}
