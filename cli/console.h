/* Results go to standard output and messages to standard error. Names in both may come from untrusted files. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Replaces control characters and invalid UTF-8 with C escapes, so that `text` can neither start a line nor control a
 * terminal. Free with g_free. */
char *cli_escape_text(const char *text);

/* The same, in double quotes if `name` could not otherwise be told from its neighbors in a list. Free with g_free. */
char *cli_quote_name(const char *name);

/* Prints to standard output, without escaping. cli_flush_results reports a failure. */
void cli_print_result(const char *format, ...) G_GNUC_PRINTF(1, 2);
void cli_print_json(const json_t *value);
[[nodiscard]] bool cli_flush_results(GError **error);

/* Prints an escaped line to standard error, after the program's name. Thread-safe. */
void cli_print_message(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints the message of an error that ends the run. */
void cli_print_error(const GError *error);

/* The same for a message that needs no escaping. Async-signal-safe, and allocates no memory. */
void cli_print_fatal_error(const char *message);

/* Makes the two functions above also print `prefix` and the message as a progress line. */
void cli_set_failure_prefix(const char *prefix);

/* Prints a line for a farm manager, without escaping. It goes to standard output, unless that carries the images. */
void cli_print_progress_line(const char *prefix, const char *text);
void cli_redirect_progress_to_stderr(void);

/* Shows `text` on the terminal's current line until the next message or status replaces it. */
void cli_show_status(const char *text);

/* Erases the status line, if there is one. Async-signal-safe. */
void cli_clear_status(void);
