/* Reads a JSON file one object member at a time, so that memory does not grow with the file's size. Jansson parses
 * the keys and values. Syntax errors are HW_ERROR_INPUT, and give the line number. */
#pragma once

#include "core/error.h"

#include <jansson.h>
#include <stdio.h>

/* Must consume the member's value from `file`. */
typedef bool (*HwJsonMemberCallback)(FILE *file, const char *key, void *data, GError **error);

/* Reads a whole file that holds one object, after an optional UTF-8 byte order mark. `file` must be seekable. */
[[nodiscard]] bool hw_read_json_document(FILE *file, HwJsonMemberCallback callback, void *data, GError **error);

/* Whether the next value is an object. */
bool hw_is_json_object_next(FILE *file);

/* Calls `callback` for each member of the next value, which must be an object. */
[[nodiscard]] bool hw_read_json_members(FILE *file, HwJsonMemberCallback callback, void *data, GError **error);

/* Parses the next value, which is refused if it is larger than 1 MB. */
[[nodiscard]] json_t *hw_read_json_value(FILE *file, GError **error);

/* Checks the syntax of the next value, of any size, and discards it. */
[[nodiscard]] bool hw_skip_json_value(FILE *file, GError **error);
