#include "progress.h"

#include "console.h"
#include "error.h"

#include <math.h>
#include <stdint.h>
#include <unistd.h>

/* The bar and JSON formats also print when the percentage is unchanged, but at most this often. */
constexpr double MIN_UPDATE_INTERVAL_SECONDS = 0.1;
constexpr int BAR_WIDTH = 24;

typedef enum { STYLE_BAR, STYLE_LINES, STYLE_JSON } Style;

struct CliProgressFormat {
    const char *name;
    Style style;
    const char *prefix, *suffix; /* around the percentage */
    const char *failure_prefix;  /* for a farm manager that takes the error message from standard output */
};

static const struct CliProgressFormat formats[] = {
    {"bar", STYLE_BAR},
    {"json", STYLE_JSON},
    {"lines", STYLE_LINES, "Progress: ", "%"},
    {"deadline", STYLE_LINES, "Progress: ", "%"},
    {"tractor", STYLE_LINES, "TR_PROGRESS ", "%"},
    {"openjd", STYLE_LINES, "openjd_progress: ", "", "openjd_fail: "},
};

double cli_get_time(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

bool cli_init_progress(CliProgress *progress, const char *format_name, GError **error) {
    *progress = (CliProgress){};
    if (!format_name || g_str_equal(format_name, "auto"))
        format_name = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 ? "bar" : "none";
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_str_equal(format_name, formats[i].name)) {
            progress->format = &formats[i];
            cli_set_failure_prefix(formats[i].failure_prefix);
        }
    }
    return progress->format || g_str_equal(format_name, "none") ||
           cli_fail(error, HATCHWASH_ERROR_USAGE,
                    "--progress %s: expected auto, none, bar, lines, deadline, tractor, openjd or json", format_name);
}

typedef struct {
    unsigned done, total; /* frames of the current shot */
    int percent;          /* of the run; all shots have the same weight */
    double seconds;
    double seconds_left; /* negative if it is unknown */
    const char *shot_name;
} Update;

static void print_bar(const Update *update) {
    g_autofree char *filled = g_strnfill(update->percent * BAR_WIDTH / 100, '#');
    g_autoptr(GString) line = g_string_new(nullptr);
    g_string_printf(line, "[%-*s] %3d%%  %u/%u", BAR_WIDTH, filled, update->percent, update->done, update->total);
    long seconds_left = lround(update->seconds_left);
    if (update->seconds_left >= 0)
        g_string_append_printf(line, "  %ld:%02ld left", seconds_left / 60, seconds_left % 60);
    cli_show_status(update->done < update->total ? line->str : "");
}

static void print_json(const Update *update) {
    json_auto_t *line = json_pack("{si si si sf so}", "done", update->done, "total", update->total, "percent",
                                  update->percent, "seconds", update->seconds, "seconds_left",
                                  update->seconds_left >= 0 ? json_real(update->seconds_left) : json_null());
    g_autofree char *shot_name = update->shot_name ? g_utf8_make_valid(update->shot_name, -1) : nullptr;
    if (shot_name)
        json_object_set_new(line, "shot", json_string(shot_name));
    g_autofree char *text = json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(5));
    cli_print_progress_line("", text);
}

/* Progress is not a result: a run succeeds even if it cannot be written. */
void cli_update_progress(unsigned done, unsigned total, void *data) {
    CliProgress *progress = data;
    const struct CliProgressFormat *format = progress->format;
    if (!format)
        return;
    double now = cli_get_time();
    uint64_t shot_units = MAX(total, 1), run_units = shot_units * MAX(progress->shot_count, 1);
    uint64_t done_units = progress->shot_index * shot_units + (total > 0 ? done : 1);
    int percent = (int)(100 * done_units / run_units);
    if (done == 0 && (progress->shot_index == 0 || progress->start_time == 0))
        progress->start_time = now;
    else if (percent == progress->percent &&
             (format->style == STYLE_LINES || now - progress->update_time < MIN_UPDATE_INTERVAL_SECONDS))
        return;
    progress->percent = percent;
    progress->update_time = now;
    Update update = {done, total, percent, now - progress->start_time, -1, progress->shot_name};
    if (done > 0 || progress->shot_index > 0)
        update.seconds_left = update.seconds * (double)(run_units - done_units) / (double)done_units;
    if (format->style == STYLE_BAR) {
        print_bar(&update);
    } else if (format->style == STYLE_JSON) {
        print_json(&update);
    } else {
        g_autofree char *text = g_strdup_printf("%d%s", percent, format->suffix);
        cli_print_progress_line(format->prefix, text);
    }
}
