/* Random strings for the round-trip tests of parsers. */
#pragma once

#include <glib.h>

static inline int get_iteration_count(void) {
    return g_test_thorough() ? 2'000'000 : 5000;
}

/* Concatenates up to 8 random tokens. Free with g_free. */
static inline char *generate_random_text(GRand *random, const char *const *tokens, int token_count) {
    GString *text = g_string_new(nullptr);
    for (int remaining = g_rand_int_range(random, 0, 9); remaining > 0; remaining--)
        g_string_append(text, tokens[g_rand_int_range(random, 0, token_count)]);
    return g_string_free(text, false);
}
