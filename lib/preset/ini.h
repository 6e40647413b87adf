/* The syntax of a preset file, without its meaning. */
#pragma once

#include "core/error.h"

/* A section header or a key. Names are in lowercase. */
typedef struct {
    int number;
    char *section_type, *section_name; /* of a header; the name defaults to the type */
    char *key, *value;                 /* of a key; the value keeps its quotes */
} HwIniLine;

/* Returns HwIniLines, without comments and empty lines. Errors start with `path` and the line number. */
[[nodiscard]] GArray *hw_parse_ini(const char *text, size_t length, const char *path, GError **error);

/* Returns what must follow `key =` so that hw_strip_outer_quotes restores `text`. Free with g_free. */
char *hw_quote_ini_value(const char *text);
