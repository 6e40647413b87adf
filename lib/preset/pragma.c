#include "preset/pragma.h"

#include <string.h>

static const char PRAGMA_PREFIX[] = "#pragma ";

static void clear_pragma(void *data) {
    g_strfreev(((HwPragma *)data)->words);
}

/* Returns the newline or NUL that ends the line, after any continuation lines, which it adds to `line_count`. */
static const char *find_logical_line_end(const char *line, int *line_count) {
    const char *end = strchrnul(line, '\n');
    for (; *end && end > line && end[-1] == '\\'; ++*line_count)
        end = strchrnul(end + 1, '\n');
    return end;
}

static bool split_words(const char *start, const char *end, HwPragma *pragma, GError **error) {
    g_autofree char *text = g_strndup(start, end - start);
    char *comment = strstr(text, " //");
    if (comment)
        *comment = '\0';
    g_autoptr(GError) cause = nullptr;
    return g_shell_parse_argv(text, &pragma->word_count, &pragma->words, &cause) ||
           hw_fail(error, HW_ERROR_INTERNAL, "%s", cause->message);
}

GArray *hw_parse_pragmas(const char *text, const char *path, GError **error) {
    g_autoptr(GArray) pragmas = g_array_new(false, false, sizeof(HwPragma));
    g_array_set_clear_func(pragmas, clear_pragma);
    for (int line_number = 1; *text;) {
        HwPragma pragma = {.first_line = line_number, .line_count = 1};
        const char *end = find_logical_line_end(text, &pragma.line_count);
        if (strncmp(text, PRAGMA_PREFIX, strlen(PRAGMA_PREFIX)) == 0) {
            if (!split_words(text + strlen(PRAGMA_PREFIX), end, &pragma, error)) {
                g_prefix_error(error, "%s:%d: ", path, line_number);
                return nullptr;
            }
            g_array_append_val(pragmas, pragma);
        }
        line_number += pragma.line_count;
        text = *end ? end + 1 : end;
    }
    return g_steal_pointer(&pragmas);
}
