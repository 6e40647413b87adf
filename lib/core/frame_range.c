#include "core/frame_range.h"

#include "core/limits.h"

#include <string.h>

constexpr unsigned MAX_FORMATTED_RANGES = 20;

typedef struct {
    int first, last, step;
    bool inverted; /* selects the frames that the step skips */
} FrameRange;

/* Advances `*text` past `token` if it starts with it, ignoring case. */
static bool scan_token(const char **text, const char *token) {
    if (g_ascii_strncasecmp(*text, token, strlen(token)) != 0)
        return false;
    *text += strlen(token);
    return true;
}

bool hw_scan_frame_number(const char **text, int *frame) {
    if (!g_ascii_isdigit((*text)[**text == '-']))
        return false;
    char *end;
    int64_t number = g_ascii_strtoll(*text, &end, 10);
    if (number < -HW_MAX_FRAME_NUMBER || number > HW_MAX_FRAME_NUMBER)
        return false;
    *text = end;
    *frame = (int)number;
    return true;
}

/* The step is optional. It may be negative only in a descending range. */
static bool scan_step(const char **text, FrameRange *range) {
    range->inverted = scan_token(text, "y");
    if (!range->inverted && !scan_token(text, "x") && !scan_token(text, "step") && !scan_token(text, "by") &&
        !scan_token(text, "every"))
        return true;
    int step;
    if (!hw_scan_frame_number(text, &step))
        return false;
    range->step = ABS(step);
    return step > 0 || (step < 0 && range->last < range->first);
}

static bool parse_range(const char *text, FrameRange *range, GError **error) {
    const char *cursor = text;
    *range = (FrameRange){.step = 1};
    bool valid = hw_scan_frame_number(&cursor, &range->first);
    range->last = range->first;
    if (valid && (scan_token(&cursor, "-") || scan_token(&cursor, "..") || scan_token(&cursor, ":"))) {
        valid = hw_scan_frame_number(&cursor, &range->last);
        if (valid && *cursor == ':')
            return hw_fail(error, HW_ERROR_USAGE,
                           "frame range '%s' is ambiguous: a colon is a step in some render managers and a render "
                           "order in others; write a step as %.*sx%s",
                           text, (int)(cursor - text), text, cursor + 1);
        valid = valid && scan_step(&cursor, range);
    }
    return (valid && !*cursor) ||
           hw_fail(
               error, HW_ERROR_USAGE,
               "invalid frame range '%s'; use integers of up to nine digits, such as 7, 1-100, 1-100x2 or 1,5,10-20",
               text);
}

static int64_t count_range_frames(const FrameRange *range) {
    int64_t distance = ABS((int64_t)range->last - range->first), stepped_count = distance / range->step + 1;
    return range->inverted ? distance + 1 - stepped_count : stepped_count;
}

static void append_range(GArray *frames, GHashTable *frame_set, const FrameRange *range) {
    int64_t direction = range->last < range->first ? -1 : 1, frame_count = count_range_frames(range);
    for (int64_t i = 0; i < frame_count; i++) {
        int64_t offset = range->inverted ? i + 1 + i / (range->step - 1) : i * range->step;
        int frame = (int)(range->first + direction * offset);
        if (g_hash_table_add(frame_set, GINT_TO_POINTER(frame)))
            g_array_append_val(frames, frame);
    }
}

GArray *hw_parse_frames(const char *text, GError **error) {
    g_auto(GStrv) items = g_strsplit_set(text, ", \t\r\n", -1);
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(int));
    g_autoptr(GHashTable) frame_set = g_hash_table_new(nullptr, nullptr);
    int64_t total_count = 0;
    for (char **item = items; *item; item++) {
        FrameRange range;
        if (!**item)
            continue;
        if (!parse_range(*item, &range, error))
            return nullptr;
        total_count += count_range_frames(&range);
        if (total_count > HW_MAX_FRAMES) {
            hw_fail(error, HW_ERROR_USAGE, "frame range '%s' exceeds the limit of one million frames; split the job",
                    text);
            return nullptr;
        }
        append_range(frames, frame_set, &range);
    }
    if (frames->len == 0) {
        hw_fail(error, HW_ERROR_USAGE, "frame range '%s' contains no frame; use a range such as 1-100", text);
        return nullptr;
    }
    return g_steal_pointer(&frames);
}

int hw_parse_frame_step(const char *text) {
    g_autofree char *stripped = g_strstrip(g_strdup(text));
    FrameRange range;
    return parse_range(stripped, &range, nullptr) && !range.inverted ? range.step : 1;
}

char *hw_format_frames(const GArray *frames) {
    const int *numbers = (const int *)frames->data;
    GString *text = g_string_new(nullptr);
    for (unsigned first = 0, range_count = 0, last; first < frames->len; first = last + 1, range_count++) {
        if (range_count == MAX_FORMATTED_RANGES) {
            g_string_append_printf(text, " and %u more", frames->len - first);
            break;
        }
        int step = first + 1 < frames->len ? numbers[first + 1] - numbers[first] : 0;
        for (last = first; last + 1 < frames->len && numbers[last + 1] - numbers[last] == step;)
            last++;
        /* Two frames form a range only if they are consecutive. */
        if (step != 1 && last < first + 2)
            last = first;
        g_string_append_printf(text, "%s%d", range_count ? ", " : "", numbers[first]);
        if (last > first)
            g_string_append_printf(text, "-%d", numbers[last]);
        if (last > first && ABS(step) > 1)
            g_string_append_printf(text, "x%d", ABS(step));
    }
    return g_string_free(text, false);
}
