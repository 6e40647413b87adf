#include "gpu/program_cache.h"

#include <epoxy/gl.h>
#include <glib.h>

/* Enough for a few presets. With llvmpipe, each program holds megabytes of intermediate and machine code. */
constexpr unsigned MAX_PROGRAM_COUNT = 128;

typedef struct {
    char *source;
    GLuint program;
} Entry;

static thread_local GQueue entries; /* the most recently used first */

static GLuint free_entry(Entry *entry) {
    GLuint program = entry->program;
    g_free(entry->source);
    g_free(entry);
    return program;
}

unsigned hw_take_cached_program(const char *source) {
    for (GList *link = entries.head; link; link = link->next) {
        Entry *entry = link->data;
        if (g_str_equal(entry->source, source)) {
            g_queue_delete_link(&entries, link);
            return free_entry(entry);
        }
    }
    return 0;
}

void hw_cache_program(char *source, unsigned program) {
    Entry *entry = g_new(Entry, 1);
    entry->source = source;
    entry->program = program;
    g_queue_push_head(&entries, entry);
    if (entries.length > MAX_PROGRAM_COUNT)
        glDeleteProgram(free_entry(g_queue_pop_tail(&entries)));
}

void hw_clear_program_cache(void) {
    while (entries.length > 0)
        free_entry(g_queue_pop_head(&entries));
}
