/* Splits the #pragma directives of a shader file into words. shaders/README.md has their meaning. */
#pragma once

#include "core/error.h"

typedef struct {
    int first_line, line_count; /* from 1; a trailing backslash continues a directive */
    char **words;               /* after `#pragma`, with shell quoting resolved and any // comment removed */
    int word_count;
} HwPragma;

/* Returns an array of HwPragma. Errors start with `path` and the line. */
[[nodiscard]] GArray *hw_parse_pragmas(const char *text, const char *path, GError **error);

static inline bool hw_is_pragma(const HwPragma *pragma, const char *name) {
    return g_str_equal(pragma->words[0], name);
}
