#include "shot/json_stream.h"

#include <string.h>

static constexpr size_t MAX_VALUE_BYTES = 1'000'000;
static constexpr size_t READ_BYTES = 256; /* small, since what Jansson reads past a value is read again */
static constexpr int MAX_SKIPPED_DEPTH = 64;

/* Fails at the current position of `file`. */
static bool fail_syntax(FILE *file, const char *cause, GError **error) {
    long position = ftell(file), line = 1;
    if (fseek(file, 0, SEEK_SET) == 0)
        for (int byte; position-- > 0 && (byte = getc(file)) != EOF;)
            line += byte == '\n';
    return hw_fail(error, HW_ERROR_INPUT, "line %ld: expected JSON in UTF-8: %s", line, cause);
}

/* Skips white space, and returns the next byte without consuming it. */
static int peek_token(FILE *file) {
    int byte;
    do
        byte = getc(file);
    while (byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r');
    return ungetc(byte, file);
}

static bool accept_token(FILE *file, char token) {
    return peek_token(file) == token && getc(file) == token;
}

static bool expect_token(FILE *file, char token, GError **error) {
    if (accept_token(file, token))
        return true;
    g_autofree char *cause = g_strdup_printf("missing '%c'", token);
    return fail_syntax(file, cause, error);
}

typedef struct {
    FILE *file;
    size_t byte_count;
} ValueReader;

static size_t read_value_bytes(void *buffer, size_t size, void *data) {
    ValueReader *reader = data;
    size_t count = reader->byte_count > MAX_VALUE_BYTES ? 0 : fread(buffer, 1, MIN(size, READ_BYTES), reader->file);
    reader->byte_count += count;
    return count;
}

json_t *hw_read_json_value(FILE *file, GError **error) {
    ValueReader reader = {file};
    json_error_t status;
    json_auto_t *value = json_load_callback(read_value_bytes, &reader,
                                            JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &status);
    bool is_repositioned = fseek(file, MAX(status.position, 0) - (long)reader.byte_count, SEEK_CUR) == 0;
    if (value && is_repositioned)
        return g_steal_pointer(&value);
    fail_syntax(file, reader.byte_count > MAX_VALUE_BYTES ? "the value is larger than 1 MB" : status.text, error);
    return nullptr;
}

bool hw_is_json_object_next(FILE *file) {
    return peek_token(file) == '{';
}

bool hw_read_json_members(FILE *file, HwJsonMemberCallback callback, void *data, GError **error) {
    if (!expect_token(file, '{', error))
        return false;
    if (accept_token(file, '}'))
        return true;
    do {
        if (peek_token(file) == '}')
            return fail_syntax(file, "a comma is not allowed before '}'", error);
        if (peek_token(file) != '"')
            return fail_syntax(file, "missing a key in double quotes", error);
        json_auto_t *key = hw_read_json_value(file, error);
        if (!key || !expect_token(file, ':', error) || !callback(file, json_string_value(key), data, error))
            return false;
    } while (accept_token(file, ','));
    return accept_token(file, '}') || fail_syntax(file, "missing ',' or '}'", error);
}

/* `data` points to the nesting depth. */
// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_SKIPPED_DEPTH
static bool skip_value(FILE *file, const char *, void *data, GError **error) {
    int depth = *(const int *)data + 1;
    if (depth > MAX_SKIPPED_DEPTH)
        return fail_syntax(file, "values are nested too deeply", error);
    if (hw_is_json_object_next(file))
        return hw_read_json_members(file, skip_value, &depth, error);
    if (!accept_token(file, '[')) {
        json_auto_t *value = hw_read_json_value(file, error);
        return value != nullptr;
    }
    if (accept_token(file, ']'))
        return true;
    do {
        if (!skip_value(file, nullptr, &depth, error))
            return false;
    } while (accept_token(file, ','));
    return accept_token(file, ']') || fail_syntax(file, "missing ',' or ']'", error);
}

bool hw_skip_json_value(FILE *file, GError **error) {
    return skip_value(file, nullptr, &(int){0}, error);
}

bool hw_read_json_document(FILE *file, HwJsonMemberCallback callback, void *data, GError **error) {
    static const char byte_order_mark[] = {'\xef', '\xbb', '\xbf'};
    char start[sizeof byte_order_mark];
    bool has_mark = fread(start, sizeof start, 1, file) == 1 && memcmp(start, byte_order_mark, sizeof start) == 0;
    if (!has_mark && fseek(file, 0, SEEK_SET) != 0)
        return hw_fail(error, HW_ERROR_INPUT, "cannot seek in the file");
    if (!hw_is_json_object_next(file))
        return fail_syntax(file, "the file must start with '{', without comments or other text", error);
    return hw_read_json_members(file, callback, data, error) &&
           (peek_token(file) == EOF || fail_syntax(file, "text after the end of the object", error));
}
