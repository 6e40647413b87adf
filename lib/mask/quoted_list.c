#include "mask/quoted_list.h"

#include <string.h>

static bool is_escape_sequence(const char *text) {
    return text[0] == '\\' && (text[1] == '"' || text[1] == ',');
}

char **hw_tokenize_quoted_list(const char *text, const char *separators, GError **error) {
    g_autoptr(GStrvBuilder) tokens = g_strv_builder_new();
    bool in_quotes = false;
    for (const char *start = text, *cursor = text;; cursor++) {
        if (is_escape_sequence(cursor)) {
            cursor++;
            continue;
        }
        in_quotes ^= *cursor == '"';
        if (*cursor && (in_quotes || !strchr(separators, *cursor)))
            continue;
        if (in_quotes) {
            hw_fail(error, HW_ERROR_USAGE, "missing closing quote; write a literal quote as \\\"");
            return nullptr;
        }
        g_autofree char *token = g_strstrip(g_strndup(start, (size_t)(cursor - start)));
        if (*token)
            g_strv_builder_add(tokens, token);
        if (!*cursor)
            return g_strv_builder_end(tokens);
        start = cursor + 1;
    }
}

char *hw_unquote_list_item(const char *token) {
    GString *item = g_string_new(nullptr);
    for (const char *cursor = token; *cursor; cursor++) {
        if (is_escape_sequence(cursor))
            g_string_append_c(item, *++cursor);
        else if (*cursor != '"')
            g_string_append_c(item, *cursor);
    }
    return g_string_free(item, false);
}

char **hw_split_quoted_list(const char *text, const char *separators, GError **error) {
    char **items = hw_tokenize_quoted_list(text, separators, error);
    for (char **item = items; item && *item; item++) {
        g_autofree char *token = *item;
        *item = hw_unquote_list_item(token);
    }
    return items;
}

void hw_append_quoted_item(GString *text, const char *item) {
    size_t length = strlen(item);
    while (length > 0 && item[length - 1] == '\\')
        length--;
    g_string_append_c(text, '"');
    for (size_t i = 0; i < length; i++) {
        if (item[i] == '"' || (item[i] == ',' && i > 0 && item[i - 1] == '\\'))
            g_string_append_c(text, '\\');
        g_string_append_c(text, item[i]);
    }
    g_string_append_c(text, '"');
    /* A trailing backslash would escape the closing quote or, without the space, the next comma. */
    if (item[length])
        g_string_append_printf(text, "%s ", item + length);
}

char *hw_join_quoted_list(const char *const *items) {
    GString *text = g_string_new(nullptr);
    for (const char *const *item = items; *item; item++) {
        if (item != items)
            g_string_append(text, ", ");
        if (g_regex_match_simple("^$|^[^\\w/.]|[\\s,;\"\\\\]", *item, G_REGEX_RAW, 0))
            hw_append_quoted_item(text, *item);
        else
            g_string_append(text, *item);
    }
    return g_string_free(text, false);
}

char *hw_strip_outer_quotes(const char *text) {
    static const struct {
        const char *opening, *closing;
    } quote_pairs[] = {{"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};

    char *trimmed = g_strstrip(g_strdup(text));
    for (size_t i = 0; i < G_N_ELEMENTS(quote_pairs); i++) {
        if (!g_str_has_prefix(trimmed, quote_pairs[i].opening))
            continue;
        const char *content = trimmed + strlen(quote_pairs[i].opening);
        char *closing = strstr(content, quote_pairs[i].closing);
        if (!closing || closing[strlen(quote_pairs[i].closing)])
            break;
        *closing = '\0';
        return memmove(trimmed, content, strlen(content) + 1);
    }
    return trimmed;
}
