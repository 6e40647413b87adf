#include "console.h"

#include "error.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

#define MESSAGE_PREFIX "hatchwash: "
#define ERASE_LINE "\r\033[K"

static GMutex stderr_lock;
static atomic_bool status_visible;
static const char *_Atomic failure_prefix;
static atomic_int progress_fd = STDOUT_FILENO;
static int stdout_errno; /* of the first failed write of a result */

/* Control characters, line separators, and the bidirectional controls, which reorder the text that follows them. */
static bool needs_escape(gunichar character) {
    GUnicodeType type = g_unichar_type(character);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR ||
           (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

/* Each of the `special_characters` gets a backslash. */
static char *escape_text(const char *text, const char *special_characters) {
    GString *result = g_string_new(nullptr);
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        bool valid = g_unichar_validate(character);
        const char *end = valid ? g_utf8_next_char(text) : text + 1;
        bool escaped = !valid || needs_escape(character);
        for (; text < end; text++) {
            if (*text == '\n' || *text == '\t')
                g_string_append(result, *text == '\n' ? "\\n" : "\\t");
            else if (escaped)
                g_string_append_printf(result, "\\x%02x", (unsigned char)*text);
            else
                g_string_append_printf(result, "%s%c", strchr(special_characters, *text) ? "\\" : "", *text);
        }
    }
    return g_string_free(result, false);
}

char *cli_escape_text(const char *text) {
    return escape_text(text, "");
}

char *cli_quote_name(const char *name) {
    g_autofree char *escaped = escape_text(name, "\"\\");
    bool plain =
        *name && g_str_equal(escaped, name) && !strpbrk(name, ",:") && name[0] != ' ' && !g_str_has_suffix(name, " ");
    return plain ? g_steal_pointer(&escaped) : g_strdup_printf("\"%s\"", escaped);
}

void cli_print_result(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (fputs(text, stdout) == EOF && !stdout_errno)
        stdout_errno = errno;
}

void cli_print_json(const json_t *value) {
    g_autofree char *text = json_dumps(value, JSON_INDENT(2));
    cli_print_result("%s\n", text);
}

/* EPIPE means that a reader such as `head` needs no more. */
bool cli_flush_results(GError **error) {
    if (fflush(stdout) != 0 && !stdout_errno)
        stdout_errno = errno;
    return !stdout_errno || stdout_errno == EPIPE ||
           cli_fail(error, HATCHWASH_ERROR_OUTPUT, "cannot write to standard output: %s", g_strerror(stdout_errno));
}

/* One system call, so that other output cannot interleave. A failure has nowhere to be reported. */
static void write_strings(int fd, const char *prefix, const char *text, const char *suffix) {
    const struct iovec parts[] = {
        {(void *)prefix, strlen(prefix)}, {(void *)text, strlen(text)}, {(void *)suffix, strlen(suffix)}};
    [[maybe_unused]] ssize_t count = writev(fd, parts, G_N_ELEMENTS(parts));
}

void cli_clear_status(void) {
    if (atomic_exchange(&status_visible, false))
        write_strings(STDERR_FILENO, ERASE_LINE, "", "");
}

void cli_show_status(const char *text) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stderr_lock);
    write_strings(STDERR_FILENO, atomic_exchange(&status_visible, *text != 0) ? ERASE_LINE : "", text, "");
}

static void print_line(const char *prefix, const char *text) {
    g_autofree char *escaped = cli_escape_text(text);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stderr_lock);
    cli_clear_status();
    write_strings(STDERR_FILENO, prefix, escaped, "\n");
}

void cli_print_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_line(MESSAGE_PREFIX, text);
}

void cli_redirect_progress_to_stderr(void) {
    progress_fd = STDERR_FILENO;
}

void cli_print_progress_line(const char *prefix, const char *text) {
    (void)fflush(stdout);
    write_strings(progress_fd, prefix, text, "\n");
}

void cli_print_error(const GError *error) {
    /* These errors may end with a shader compiler's log, whose lines are kept and indented. */
    bool multiline = error->code == HATCHWASH_ERROR_INTERNAL || error->code == HATCHWASH_ERROR_DEVICE;
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", multiline ? -1 : 1);
    for (int i = 0; lines[i]; i++)
        print_line(i == 0 ? MESSAGE_PREFIX : "    ", lines[i]);
    if (!failure_prefix)
        return;
    g_autofree char *joined = g_strdelimit(g_strdup(error->message), "\n", ' '), *escaped = cli_escape_text(joined);
    cli_print_progress_line(failure_prefix, escaped);
}

void cli_print_fatal_error(const char *message) {
    cli_clear_status();
    write_strings(STDERR_FILENO, MESSAGE_PREFIX, message, "\n");
    if (failure_prefix)
        write_strings(progress_fd, failure_prefix, message, "\n");
}

void cli_set_failure_prefix(const char *prefix) {
    failure_prefix = prefix;
}
