#include "preset/loader.h"

#include "core/limits.h"
#include "core/number.h"
#include "core/suggestion.h"
#include "embedded/embedded.h"
#include "mask/quoted_list.h"
#include "preset/ini.h"
#include "preset/override.h"
#include "preset/search_path.h"
#include "preset/validation.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

constexpr int FORMAT_VERSION = 1;

/* One level of the `extends` chain. */
typedef struct {
    const char *text;
    size_t length;
    const char *path;      /* for messages */
    const char *directory; /* where its relative paths start */
    bool is_builtin;
    int depth;
} Source;

char **hw_list_builtin_presets(void) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const HwEmbeddedFile *file = hw_embedded_files; file->path; file++) {
        if (!g_str_has_prefix(file->path, HW_PRESET_DIRECTORY))
            continue;
        g_autofree char *name = g_path_get_basename(file->path);
        *strrchr(name, '.') = '\0';
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static const char *find_builtin_preset(const char *name) {
    g_autofree char *lowercase_name = g_ascii_strdown(name, -1);
    g_autofree char *path = g_strconcat(HW_PRESET_DIRECTORY, lowercase_name, ".ini", nullptr);
    return hw_find_embedded_file(path);
}

static bool apply_lines(HwPreset *preset, const GArray *lines, const Source *source, GError **error) {
    g_autoptr(GHashTable) seen_sections = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) seen_keys = g_hash_table_new(g_str_hash, g_str_equal);
    HwSection *section = nullptr;
    for (unsigned i = 0; i < lines->len; i++) {
        const HwIniLine *line = &g_array_index(lines, HwIniLine, i);
        g_autofree char *origin = g_strdup_printf("%s:%d", source->path, line->number);
        bool applied = false;
        if (line->section_type) {
            g_hash_table_remove_all(seen_keys);
            section = hw_open_section(preset, line->section_type, line->section_name, error);
            applied = section && (g_hash_table_add(seen_sections, section) ||
                                  hw_fail(error, HW_ERROR_USAGE,
                                          "duplicate section \"%s\"; merge the two, or name one, as in [TYPE NAME]",
                                          line->section_name));
        } else if (!section) {
            hw_fail(error, HW_ERROR_USAGE, "the key \"%s\" comes before the first [section]", line->key);
        } else if (!g_hash_table_add(seen_keys, line->key)) {
            hw_fail(error, HW_ERROR_USAGE, "duplicate key \"%s\" in [%s]; keep one", line->key, section->name);
        } else {
            HwAssignment assignment = {line->key, line->value, source->directory,
                                       source->is_builtin ? nullptr : origin};
            applied = hw_set_value(preset, section, &assignment, error);
        }
        if (!applied) {
            g_prefix_error(error, "%s: ", origin);
            return false;
        }
    }
    return true;
}

/* Returns the line of a key in [preset], or null. */
static const HwIniLine *find_header_line(const GArray *lines, const char *key) {
    bool in_header = false;
    for (unsigned i = 0; i < lines->len; i++) {
        const HwIniLine *line = &g_array_index(lines, HwIniLine, i);
        if (line->section_type)
            in_header = g_str_equal(line->section_type, "preset");
        else if (in_header && g_str_equal(line->key, key))
            return line;
    }
    return nullptr;
}

/* Returns the unquoted value of a key in [preset], or null. Free with g_free. */
static char *find_header_value(const GArray *lines, const char *key, int *line_number) {
    const HwIniLine *line = find_header_line(lines, key);
    *line_number = line ? line->number : 0;
    return line ? hw_strip_outer_quotes(line->value) : nullptr;
}

/* Runs before any key is validated, since a later format may have other keys. */
static bool check_format_version(const GArray *lines, const char *path, GError **error) {
    int line_number = 0;
    g_autofree char *text = find_header_value(lines, "format", &line_number);
    double version;
    return !text || !hw_parse_number(text, &version) || version <= FORMAT_VERSION ||
           hw_fail(error, HW_ERROR_USAGE, "%s:%d: format %s needs a newer hatchwash; this one reads format %d", path,
                   line_number, text, FORMAT_VERSION);
}

/* Runs before the sections are opened, so that [preset] can be anywhere in the file. */
static bool load_layer_types(HwPreset *preset, const GArray *lines, const Source *source, GError **error) {
    const HwIniLine *line = find_header_line(lines, "layers");
    if (!line || hw_set_value(preset, hw_find_section(preset, "preset"),
                              &(HwAssignment){line->key, line->value, source->directory}, error))
        return true;
    g_prefix_error(error, "%s:%d: ", source->path, line->number);
    return false;
}

static bool fail_unknown_preset(const char *name, GError **error) {
    g_auto(GStrv) builtin_names = hw_list_builtin_presets();
    g_auto(GStrv) paths = hw_list_search_path_files();
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(g_free);
    for (char **candidate = builtin_names; *candidate; candidate++)
        g_ptr_array_add(candidates, g_strdup(*candidate));
    for (char **path = paths; *path; path++)
        g_ptr_array_add(candidates, hw_derive_preset_name(*path));
    g_autofree char *suggestion = hw_format_suggestion(name, candidates, 1);
    return hw_fail(error, HW_ERROR_USAGE, "\"%s\" is neither a file nor a preset that `hatchwash presets` lists%s",
                   name, suggestion);
}

/* Reads at most one byte past the size limit, so that a pipe or a device works and stays bounded. */
static char *read_preset_file(const char *path, const char *name, size_t *length, GError **error) {
    FILE *file = fopen(path, "rbe");
    g_autofree char *text = g_malloc(HW_MAX_PRESET_BYTES + 1);
    *length = file ? fread(text, 1, HW_MAX_PRESET_BYTES + 1, file) : 0;
    int error_number = !file || ferror(file) ? errno : 0;
    if (file)
        (void)fclose(file);
    if (error_number == 0)
        return g_steal_pointer(&text);
    if (error_number == ENOENT && !strpbrk(name, "./"))
        fail_unknown_preset(name, error);
    else
        hw_fail(error, HW_ERROR_USAGE, "%s: cannot read the preset: %s", path, g_strerror(error_number));
    return nullptr;
}

static GArray *parse_source(const Source *source, GError **error) {
    if (source->length > HW_MAX_PRESET_BYTES) {
        hw_fail(error, HW_ERROR_USAGE, "%s: a preset can be at most 1 MB; is this the right file?", source->path);
        return nullptr;
    }
    g_autoptr(GArray) lines = hw_parse_ini(source->text, source->length, source->path, error);
    return lines && check_format_version(lines, source->path, error) ? g_steal_pointer(&lines) : nullptr;
}

// NOLINTBEGIN(misc-no-recursion): bounded by HW_MAX_EXTENDS

static bool apply_named_preset(HwPreset *preset, const char *name, const Source *child, GError **error);

static bool apply_source(HwPreset *preset, const Source *source, GError **error) {
    g_autoptr(GArray) lines = parse_source(source, error);
    if (!lines)
        return false;
    int line_number = 0;
    g_autofree char *parent_name = find_header_value(lines, "extends", &line_number);
    if (parent_name && *parent_name) {
        if (source->depth == HW_MAX_EXTENDS)
            return hw_fail(error, HW_ERROR_USAGE, "%s: more than %d levels of extends; merge some files", source->path,
                           HW_MAX_EXTENDS);
        if (!apply_named_preset(preset, parent_name, source, error)) {
            if (source->depth == 0)
                g_prefix_error(error, "%s:%d: extends: ", source->path, line_number);
            return false;
        }
    }
    return load_layer_types(preset, lines, source, error) && apply_lines(preset, lines, source, error);
}

/* `child` is the source that extends this preset, or null. */
static bool apply_named_preset(HwPreset *preset, const char *name, const Source *child, GError **error) {
    Source source = {.text = find_builtin_preset(name), .path = name, .depth = child ? child->depth + 1 : 0};
    if (source.text) {
        source.length = strlen(source.text);
        source.is_builtin = true;
        return apply_source(preset, &source, error);
    }
    g_autofree char *local_path = g_canonicalize_filename(name, child ? child->directory : nullptr);
    bool is_local = g_file_test(local_path, G_FILE_TEST_EXISTS) && !g_file_test(local_path, G_FILE_TEST_IS_DIR);
    g_autofree char *found_path = is_local ? nullptr : hw_find_preset_file(name, preset->sources);
    const char *absolute_path = found_path ? found_path : local_path;
    source.path = child || found_path ? absolute_path : name;
    if (g_ptr_array_find_with_equal_func(preset->sources, absolute_path, g_str_equal, nullptr))
        return hw_fail(error, HW_ERROR_USAGE, "%s extends itself, in a cycle; extend another preset", source.path);
    g_ptr_array_add(preset->sources, g_strdup(absolute_path));
    g_autofree char *directory = g_path_get_dirname(absolute_path);
    g_autofree char *text = read_preset_file(source.path, name, &source.length, error);
    source.directory = directory;
    source.text = text;
    return text && apply_source(preset, &source, error);
}

// NOLINTEND(misc-no-recursion)

HwPreset *hw_load_preset(const char *name, GError **error) {
    g_autofree char *stem = find_builtin_preset(name) ? g_ascii_strdown(name, -1) : hw_derive_preset_name(name);
    g_autoptr(HwPreset) preset = hw_create_preset(stem);
    return apply_named_preset(preset, name, nullptr, error) && hw_validate_preset(preset, error)
               ? g_steal_pointer(&preset)
               : nullptr;
}

HwPreset *hw_parse_preset(const char *text, const char *name, const char *directory, GError **error) {
    g_autofree char *absolute_directory = g_canonicalize_filename(directory ? directory : ".", nullptr);
    g_autoptr(HwPreset) preset = hw_create_preset(name);
    Source source = {text, strlen(text), name, absolute_directory};
    return apply_source(preset, &source, error) && hw_validate_preset(preset, error) ? g_steal_pointer(&preset)
                                                                                     : nullptr;
}

bool hw_apply_override_file(GPtrArray *presets, const char *path, HwWarnings *warnings, GError **error) {
    g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr),
                    *directory = g_path_get_dirname(absolute_path);
    Source source = {.path = path, .directory = directory};
    g_autofree char *text = read_preset_file(path, absolute_path, &source.length, error);
    source.text = text;
    g_autoptr(GArray) lines = text ? parse_source(&source, error) : nullptr;
    if (!lines)
        return false;
    const HwIniLine *parent = find_header_line(lines, "extends");
    if (parent)
        return hw_fail(error, HW_ERROR_USAGE, "%s:%d: an override cannot extend a preset; select that with -p", path,
                       parent->number);
    for (unsigned i = 0; i < presets->len; i++) {
        HwPreset *preset = presets->pdata[i];
        g_ptr_array_add(preset->sources, g_strdup(absolute_path));
        if (!load_layer_types(preset, lines, &source, error))
            return false;
        g_autoptr(GArray) selected_lines = hw_select_override_lines(preset, lines);
        if (!apply_lines(preset, selected_lines, &source, error) || !hw_validate_preset(preset, error))
            return false;
    }
    return hw_check_override_sections(presets, lines, path, warnings, error);
}
