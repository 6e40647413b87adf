/* Spelling suggestions for messages. */
#pragma once

#include <glib.h>

/* Returns `; did you mean "NAME"?` for the candidate with the least edit distance to `word`, naming up to `max_count`
 * that are equally near; "" if there are no candidates. Free with g_free. */
char *hw_format_suggestion(const char *word, const GPtrArray *candidates, int max_count);
