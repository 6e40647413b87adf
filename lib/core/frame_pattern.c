#include "core/frame_pattern.h"

#include "core/frame_range.h"

#include <string.h>

constexpr int MAX_DIGITS = 32;

/* In order of precedence. */
typedef enum { MATCH_NONE, MATCH_AMBIGUOUS, MATCH_UNAMBIGUOUS } MatchType;

typedef struct {
    const char *start, *end; /* equal if there is no placeholder syntax at `start` */
    int64_t min_digits;
    bool padded; /* `##`, `@@`, `%04d` or `$F4`, which are rare in ordinary names, unlike `#`, `@`, `%d` and `$F` */
} Placeholder;

static const char *find_file_name(const char *path) {
    const char *slash = strrchr(path, G_DIR_SEPARATOR);
    return slash ? slash + 1 : path;
}

static HwFramePattern *create_pattern(const char *path, const char *start, const char *end, int64_t min_digits) {
    HwFramePattern *pattern = g_new(HwFramePattern, 1);
    *pattern = (HwFramePattern){g_strndup(path, start - path), g_strdup(end), (int)CLAMP(min_digits, 1, MAX_DIGITS)};
    return pattern;
}

static Placeholder scan_placeholder(const char *start) {
    if (*start == '#' || *start == '@') {
        size_t length = strspn(start, *start == '#' ? "#" : "@");
        return (Placeholder){start, start + length, (int64_t)length, length > 1};
    }
    bool is_printf = *start == '%';
    if (!is_printf && !g_str_has_prefix(start, "$F"))
        return (Placeholder){start, start};
    const char *width = start + strlen(is_printf ? "%" : "$F"), *width_end = width + strspn(width, "0123456789");
    int64_t min_digits = width_end > width ? g_ascii_strtoll(width, nullptr, 10) : 1;
    if (!is_printf)
        return (Placeholder){start, width_end, min_digits, width_end > width};
    /* A width without the zero flag is more often URL encoding, as in `my%20dog`. */
    return (Placeholder){start, *width_end == 'd' ? width_end + 1 : start, min_digits, *width == '0'};
}

static bool is_word_character(char character) {
    bool is_ascii = (unsigned char)character < 0x80;
    return !is_ascii || g_ascii_isalnum(character);
}

/* A placeholder is unambiguous if it is a token of its own. A padded one may also end a word, as in `frame####`. */
static MatchType classify_placeholder(const Placeholder *placeholder, const char *name) {
    if (placeholder->end == placeholder->start || g_ascii_isdigit(*placeholder->end))
        return MATCH_NONE;
    bool is_at_sign = *placeholder->start == '@';
    if (is_word_character(*placeholder->end))
        return placeholder->padded && !is_at_sign ? MATCH_AMBIGUOUS : MATCH_NONE;
    if (placeholder->padded || placeholder->start == name || !is_word_character(placeholder->start[-1]))
        return MATCH_UNAMBIGUOUS;
    return is_at_sign ? MATCH_NONE : MATCH_AMBIGUOUS;
}

HwFramePattern *hw_parse_frame_pattern(const char *path) {
    const char *name = find_file_name(path);
    Placeholder best = {};
    MatchType best_match = MATCH_NONE;
    for (const char *cursor = name; *cursor;) {
        Placeholder placeholder = scan_placeholder(cursor);
        MatchType match = classify_placeholder(&placeholder, name);
        if (match >= best_match) {
            best = placeholder;
            best_match = match;
        }
        cursor = MAX(placeholder.end, cursor + 1);
    }
    if (best_match == MATCH_NONE)
        return nullptr;
    HwFramePattern *pattern = create_pattern(path, best.start, best.end, best.min_digits);
    pattern->ambiguous = best_match == MATCH_AMBIGUOUS;
    return pattern;
}

HwFramePattern *hw_infer_frame_pattern(const char *path, int *frame) {
    const char *name = find_file_name(path), *dot = strrchr(name, '.');
    const char *end = dot ? dot : name + strlen(name), *start = end;
    while (start > name && g_ascii_isdigit(start[-1]))
        start--;
    if (start == end)
        return nullptr;
    /* A hyphen is a minus sign only where it cannot be the separator: in `s.-002`, but not in `s-002`. */
    if (start > name && start[-1] == '-' && (start - 1 == name || strchr("._- ", start[-2])))
        start--;
    const char *cursor = start;
    return hw_scan_frame_number(&cursor, frame) ? create_pattern(path, start, end, end - start) : nullptr;
}

char *hw_format_frame_path(const HwFramePattern *pattern, int frame) {
    return g_strdup_printf("%s%0*d%s", pattern->prefix, pattern->min_digits, frame, pattern->suffix);
}

bool hw_match_frame_pattern(const HwFramePattern *pattern, const char *name, int *frame) {
    const char *prefix = find_file_name(pattern->prefix);
    size_t literal_length = strlen(prefix) + strlen(pattern->suffix);
    if (strlen(name) <= literal_length || !g_str_has_prefix(name, prefix) || !g_str_has_suffix(name, pattern->suffix))
        return false;
    g_autofree char *number = g_strndup(name + strlen(prefix), strlen(name) - literal_length);
    const char *cursor = number;
    if (!hw_scan_frame_number(&cursor, frame) || *cursor || (*frame == 0 && *number == '-'))
        return false;
    int length = (int)strlen(number), sign_length = *frame < 0;
    bool padded = number[sign_length] == '0';
    return length >= pattern->min_digits && (!padded || length <= pattern->min_digits + sign_length);
}

void hw_free_frame_pattern(HwFramePattern *pattern) {
    if (!pattern)
        return;
    g_free(pattern->prefix);
    g_free(pattern->suffix);
    g_free(pattern);
}
