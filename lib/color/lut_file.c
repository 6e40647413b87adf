#include "color/lut_file.h"

#include "core/line_reader.h"

#include <glib/gstdio.h>

constexpr int MAX_FILE_BYTES = 128 << 20;
constexpr int MAX_GRID_SIZE = 129;

/* OpenColorIO reads a number only up to a decimal comma, accepts NaN, and allocates before it checks the size. */
static bool check_cube_line(const char *line, bool is_in_header, GError **error) {
    static const char SIZE_KEYWORD[] = "LUT_3D_SIZE";
    if (strchr(line, ','))
        return hw_fail(error, HW_ERROR_USAGE, "found a comma; use decimal points, and spaces as separators");
    if (g_ascii_strncasecmp(line, SIZE_KEYWORD, strlen(SIZE_KEYWORD)) == 0 &&
        !g_ascii_string_to_unsigned(line + strlen(SIZE_KEYWORD) + strspn(line + strlen(SIZE_KEYWORD), " \t"), 10, 2,
                                    MAX_GRID_SIZE, nullptr, nullptr))
        return hw_fail(error, HW_ERROR_USAGE, "the size must be an integer from 2 to %d", MAX_GRID_SIZE);
    return is_in_header || !line[strspn(line, G_CSET_DIGITS ".+-eE \t")] ||
           hw_fail(error, HW_ERROR_USAGE, "expected 3 numbers");
}

/* Returns a .cube file without what OpenColorIO refuses but other programs write: a byte order mark, CR line endings,
 * trailing comments and unknown keywords. Keeps the line numbers. */
static GString *normalize_cube(char *text, GError **error) {
    static const char *const keywords[] = {"LUT_1D_SIZE",        "LUT_3D_SIZE", "LUT_1D_INPUT_RANGE",
                                           "LUT_3D_INPUT_RANGE", "DOMAIN_MIN",  "DOMAIN_MAX"};
    g_autoptr(GString) result = g_string_new(nullptr);
    bool is_in_header = true;
    HwLineReader reader = hw_start_line_reader(text);
    for (char *line; (line = hw_read_line(&reader)); g_string_append_c(result, '\n')) {
        line[strcspn(line, "#")] = '\0';
        is_in_header &= !*g_strstrip(line) || g_ascii_isalpha(*line);
        bool is_kept = !is_in_header;
        for (size_t i = 0; !is_kept && i < G_N_ELEMENTS(keywords); i++)
            is_kept = g_ascii_strncasecmp(line, keywords[i], strlen(keywords[i])) == 0;
        if (is_kept && !check_cube_line(line, is_in_header, error)) {
            g_prefix_error(error, "line %d: ", reader.line_number);
            return nullptr;
        }
        g_string_append(result, is_kept ? line : "");
    }
    return g_steal_pointer(&result);
}

/* OpenColorIO reads only from a path, and expands `$` and `%` in it. Returns that of a temporary copy, which has the
 * same extension. */
static char *write_temporary_copy(const char *path, GError **error) {
    g_autofree char *text = nullptr;
    size_t length;
    if (!g_file_get_contents(path, &text, &length, error))
        return nullptr;
    g_autofree char *name = g_ascii_strdown(path, -1);
    const char *extension = strrchr(name, '.');
    bool has_extension = extension && !extension[1 + strspn(extension + 1, G_CSET_a_2_z G_CSET_DIGITS)];
    g_autofree char *pattern = g_strconcat("hatchwash-XXXXXX", has_extension ? extension : ".cube", nullptr);
    g_autoptr(GString) content =
        g_str_has_suffix(pattern, ".cube") ? normalize_cube(text, error) : g_string_new_len(text, (gssize)length);
    g_autofree char *copy = nullptr;
    int descriptor = content ? g_file_open_tmp(pattern, &copy, error) : -1;
    if (descriptor < 0)
        return nullptr;
    g_close(descriptor, nullptr);
    if (g_file_set_contents_full(copy, content->str, (gssize)content->len, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return g_steal_pointer(&copy);
    g_unlink(copy);
    return nullptr;
}

bool hw_read_lut_file(const char *path, HwColorTransform *curves, HwColorTransform *table, int *grid_size,
                      GError **error) {
    GStatBuf status;
    if (g_stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > MAX_FILE_BYTES))
        return hw_fail(error, HW_ERROR_USAGE, "%s: a LUT must be a regular file of at most %d MB", path,
                       MAX_FILE_BYTES >> 20);
    g_autoptr(GError) cause = nullptr;
    g_autofree char *copy = write_temporary_copy(path, &cause);
    if (!copy)
        return hw_fail(error, HW_ERROR_USAGE, "cannot read the LUT %s: %s", path, cause->message);
    g_autofree char *message = nullptr;
    bool is_read = curves->ocio->append_file(curves->chain, table->chain, copy, grid_size, &message);
    g_unlink(copy);
    if (is_read)
        return true;
    GString *text = g_string_new(message);
    g_string_replace(text, copy, path, 0);
    return hw_fail_with_ocio_message(error, g_string_free(text, false));
}
