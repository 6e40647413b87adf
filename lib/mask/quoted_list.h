/* Lists whose items may be quoted: selector terms and file names.
 *
 * Double quotes protect separators and spaces, and may enclose any part of an item. `\"` and `\,` stand for the
 * character itself. Any other backslash is kept. */
#pragma once

#include "core/error.h"

/* Splits `text` at each unquoted character of `separators`. Items are trimmed, and empty ones are dropped. They keep
 * their quotes and escapes. Fails with HW_ERROR_USAGE if a quote is not closed. Free with g_strfreev. */
[[nodiscard]] char **hw_tokenize_quoted_list(const char *text, const char *separators, GError **error);

/* Removes the double quotes and escapes of one token. Free with g_free. */
char *hw_unquote_list_item(const char *token);

/* Tokenizes `text`, and unquotes each item. */
[[nodiscard]] char **hw_split_quoted_list(const char *text, const char *separators, GError **error);

/* Appends `item` in double quotes, so that hw_unquote_list_item restores it. */
void hw_append_quoted_item(GString *text, const char *item);

/* Joins `items` with commas, quoting those that contain separators or comment characters. Free with g_free. */
char *hw_join_quoted_list(const char *const *items);

/* Trims `text`. If one pair of quotes (single or double, straight or typographic) encloses all of it, removes that
 * pair. Free with g_free. */
char *hw_strip_outer_quotes(const char *text);
