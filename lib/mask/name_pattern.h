/* Object names with the wildcards `*` and `?`. A backslash makes the next wildcard, bracket or backslash literal. */
#pragma once

#include <glib.h>

GPatternSpec *hw_compile_name_pattern(const char *pattern);

/* `name` must be valid UTF-8. */
bool hw_match_name_pattern(GPatternSpec *pattern, const char *name);

/* Returns `pattern` without its escapes. Free with g_free. */
char *hw_unescape_name_pattern(const char *pattern);
