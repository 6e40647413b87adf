/* Prints progress as a bar on a terminal, or as lines for a render farm manager. */
#pragma once

#include <glib.h>

typedef struct {
    const struct CliProgressFormat *format; /* null for none */
    double start_time, update_time;         /* in monotonic seconds */
    int percent;                            /* at `update_time` */

    /* Set while one of several shots is rendered. */
    unsigned shot_index, shot_count;
    const char *shot_name;
} CliProgress;

/* `format_name` is the value of --progress, or null. */
[[nodiscard]] bool cli_init_progress(CliProgress *progress, const char *format_name, GError **error);

/* A progress callback whose `data` is a CliProgress. */
void cli_update_progress(unsigned done, unsigned total, void *data);

/* Returns monotonic seconds. */
double cli_get_time(void);
