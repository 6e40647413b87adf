#include "core/suggestion.h"

#include <string.h>

/* Levenshtein distance of the first MAX_LENGTH bytes, ignoring ASCII case. */
static int compute_edit_distance(const char *a, const char *b) {
    enum { MAX_LENGTH = 64 };
    int row[MAX_LENGTH + 1], length = (int)strnlen(b, MAX_LENGTH);
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 0; a[i] && i < MAX_LENGTH; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int substitution = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(substitution, 1 + MIN(row[j], row[j - 1]));
        }
    }
    return row[length];
}

char *hw_format_suggestion(const char *word, const GPtrArray *candidates, int max_count) {
    int min_distance = G_MAXINT, count = 0;
    for (unsigned i = 0; i < candidates->len; i++)
        min_distance = MIN(min_distance, compute_edit_distance(word, candidates->pdata[i]));
    GString *text = g_string_new(nullptr);
    for (unsigned i = 0; i < candidates->len && count < max_count; i++)
        if (compute_edit_distance(word, candidates->pdata[i]) == min_distance)
            g_string_append_printf(text, "%s \"%s\"", count++ ? " or" : "; did you mean", (char *)candidates->pdata[i]);
    return g_string_free(g_string_append(text, count ? "?" : ""), false);
}
