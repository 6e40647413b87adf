#include "mask/name_pattern.h"

#include <string.h>

/* GPatternSpec has no escapes, so a literal wildcard becomes a control character, in both the pattern and the name. */
static char encode_literal(char character) {
    return (char)(character == '*' ? '\1' : character == '?' ? '\2' : character);
}

static char *remove_escapes(const char *pattern, bool encode_literals) {
    GString *text = g_string_new(nullptr);
    for (const char *cursor = pattern; *cursor; cursor++) {
        bool is_escaped = *cursor == '\\' && cursor[1] && strchr("*?[]\\", cursor[1]);
        cursor += is_escaped;
        g_string_append_c(text, is_escaped && encode_literals ? encode_literal(*cursor) : *cursor);
    }
    return g_string_free(text, false);
}

GPatternSpec *hw_compile_name_pattern(const char *pattern) {
    g_autofree char *valid = g_utf8_make_valid(pattern, -1), *encoded = remove_escapes(valid, true);
    return g_pattern_spec_new(encoded);
}

bool hw_match_name_pattern(GPatternSpec *pattern, const char *name) {
    g_autofree char *encoded = g_strdup(name);
    for (char *cursor = encoded; *cursor; cursor++)
        *cursor = encode_literal(*cursor);
    return g_pattern_spec_match_string(pattern, encoded);
}

char *hw_unescape_name_pattern(const char *pattern) {
    return remove_escapes(pattern, false);
}
