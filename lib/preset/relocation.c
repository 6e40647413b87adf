#include "preset/relocation.h"

#include "mask/quoted_list.h"
#include "mask/selector.h"

static char *format_files(char **files, const HwPathMapping *mapping) {
    g_auto(GStrv) paths = g_new0(char *, g_strv_length(files) + 1);
    for (size_t i = 0; files[i]; i++)
        paths[i] =
            g_str_has_prefix(files[i], HW_BUILTIN_PREFIX) ? g_strdup(files[i]) : mapping->map(files[i], mapping->data);
    return hw_join_quoted_list((const char *const *)paths);
}

static char *format_terms(const GArray *terms, const HwPathMapping *mapping) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) mapped_terms = g_array_new(false, false, sizeof(HwSelectorTerm));
    for (unsigned i = 0; i < terms->len; i++) {
        HwSelectorTerm term = g_array_index(terms, HwSelectorTerm, i);
        if (term.type == HW_TERM_IMAGE) {
            term.text = mapping->map(term.text, mapping->data);
            g_ptr_array_add(paths, term.text);
        }
        g_array_append_val(mapped_terms, term);
    }
    return hw_format_selector(mapped_terms);
}

char *hw_format_relocated_value(const HwValue *value, const HwPathMapping *mapping) {
    if (value->files)
        return format_files(value->files, mapping);
    if (value->terms)
        return format_terms(value->terms, mapping);
    g_autofree char *original = hw_format_value(value);
    GString *text = g_string_new(original);
    /* A selector is the last argument of mix(). */
    for (unsigned i = 0; value->operands && i < value->masks->len; i++) {
        const HwValue *mask = value->masks->pdata[i];
        g_autofree char *selector = format_terms(mask->terms, mapping);
        g_autofree char *old_argument = g_strconcat(mask->text, ")", nullptr),
                        *new_argument = g_strconcat(selector, ")", nullptr);
        g_string_replace(text, old_argument, new_argument, 0);
    }
    return g_string_free(text, false);
}

char *hw_compute_relative_path(const char *path, const char *directory) {
    g_autofree char *ancestor = g_strconcat(directory, "/", nullptr);
    g_autoptr(GString) result = g_string_new(nullptr);
    while (strlen(ancestor) > 1 && !g_str_has_prefix(path, ancestor)) {
        *strrchr(ancestor, '/') = '\0';
        strrchr(ancestor, '/')[1] = '\0';
        g_string_append(result, "../");
    }
    return strlen(ancestor) > 1 ? g_strconcat(result->str, path + strlen(ancestor), nullptr) : g_strdup(path);
}
