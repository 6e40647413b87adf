#include "preset/ini.h"

#include "core/line_reader.h"
#include "mask/quoted_list.h"

/* Returns the end of the quoted string that starts at `text`; null if none starts there, or if it is not closed. */
static const char *skip_quoted_string(const char *text) {
    static const char *const QUOTE_PAIRS[][2] = {{"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};
    for (size_t i = 0; i < G_N_ELEMENTS(QUOTE_PAIRS); i++) {
        const char *opening = QUOTE_PAIRS[i][0], *closing = QUOTE_PAIRS[i][1];
        if (!g_str_has_prefix(text, opening))
            continue;
        const char *first_end = strstr(text + strlen(opening), closing), *end = first_end;
        while (end && *end == '"' && end[-1] == '\\')
            end = strchr(end + 1, '"');
        end = end ? end : first_end;
        return end ? end + strlen(closing) : nullptr;
    }
    return nullptr;
}

static bool is_hex_color(const char *hash_sign) {
    size_t digit_count = strspn(hash_sign + 1, "0123456789abcdefABCDEF");
    return (digit_count == 3 || digit_count == 6) && strchr(" \t,;)~", hash_sign[1 + digit_count]);
}

/* `#` also starts colors and frame patterns, so it starts a comment only after a separator, and if it is neither. */
static size_t find_comment_start(const char *value) {
    const char *first = value + strspn(value, " \t"), *cursor = first;
    while (*cursor && *cursor != ';') {
        bool starts_word = cursor == first || strchr(" \t,", cursor[-1]);
        if (*cursor == '#' && starts_word && (strchr(" \t", cursor[1]) || (cursor != first && !is_hex_color(cursor))))
            break;
        const char *quoted_end = starts_word ? skip_quoted_string(cursor) : nullptr;
        cursor = quoted_end ? quoted_end : cursor + 1;
    }
    return cursor - value;
}

char *hw_quote_ini_value(const char *text) {
    g_autofree char *unquoted = hw_strip_outer_quotes(text);
    if (find_comment_start(text) == strlen(text) && g_str_equal(unquoted, text))
        return g_strdup(text);
    const char *quote = strchr(text, '"') ? "'" : "\"";
    return g_strconcat(quote, text, quote, nullptr);
}

static char *parse_name(const char *start, const char *end) {
    g_autofree char *name = g_ascii_strdown(start, end - start);
    return hw_strip_outer_quotes(name);
}

static bool parse_header(const char *text, HwIniLine *line, GError **error) {
    const char *end = strchr(text, ']');
    if (!end || !strchr(";#", end[1 + strspn(end + 1, " \t")]))
        return hw_fail(error, HW_ERROR_USAGE, "a section header must be [TYPE] or [TYPE NAME]");
    const char *type = text + 1 + strspn(text + 1, " \t"), *type_end = type + strcspn(type, " \t]");
    const char *name = type_end + strspn(type_end, " \t");
    line->section_type = parse_name(type, type_end);
    line->section_name = name < end ? parse_name(name, end) : g_strdup(line->section_type);
    return true;
}

static bool parse_assignment(const char *text, HwIniLine *line, GError **error) {
    const char *equals = text + strcspn(text, "=;");
    if (*equals != '=')
        return hw_fail(error, HW_ERROR_USAGE, "expected `key = value`, a [section] or a ; comment");
    line->key = parse_name(text, equals);
    line->value = g_strndup(equals + 1, find_comment_start(equals + 1));
    return true;
}

static void clear_line(void *data) {
    HwIniLine *line = data;
    g_free(line->section_type);
    g_free(line->section_name);
    g_free(line->key);
    g_free(line->value);
}

GArray *hw_parse_ini(const char *text, size_t length, const char *path, GError **error) {
    if (memchr(text, 0, length)) {
        hw_fail(error, HW_ERROR_USAGE, "%s: not UTF-8 text (it may be UTF-16); save it as UTF-8", path);
        return nullptr;
    }
    g_autoptr(GArray) lines = g_array_new(false, true, sizeof(HwIniLine));
    g_array_set_clear_func(lines, clear_line);
    g_autoptr(GString) copy = g_string_new_len(text, (ptrdiff_t)length);
    g_string_replace(copy, "\u00a0", " ", 0); /* text from a web page has no-break spaces */

    HwLineReader reader = hw_start_line_reader(copy->str);
    for (char *line_text; (line_text = hw_read_line(&reader));) {
        if (strchr(";#", *g_strstrip(line_text)))
            continue;
        HwIniLine line = {reader.line_number};
        if (!(*line_text == '[' ? parse_header : parse_assignment)(line_text, &line, error)) {
            g_prefix_error(error, "%s:%d: ", path, line.number);
            return nullptr;
        }
        g_array_append_val(lines, line);
    }
    if (lines->len > 0)
        return g_steal_pointer(&lines);
    hw_fail(error, HW_ERROR_USAGE, "%s: the preset is empty; `hatchwash presets ink` prints one to start from", path);
    return nullptr;
}
