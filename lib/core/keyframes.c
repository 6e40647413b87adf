#include "core/keyframes.h"

#include "core/digest.h"
#include "core/frame_range.h"

#include <string.h>

static const char *const INTERPOLATION_NAMES[] = {
    [HW_INTERPOLATION_LINEAR] = "linear", [HW_INTERPOLATION_SMOOTH] = "smooth", [HW_INTERPOLATION_STEP] = "step"};

bool hw_is_call(const char *text, const char *name) {
    size_t length = strlen(name);
    return g_ascii_strncasecmp(text, name, length) == 0 && text[length + strspn(text + length, " \t")] == '(';
}

char **hw_split_call(const char *text, unsigned max_count, GError **error) {
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    const char *start = strchr(text, '(') + 1;
    unsigned depth = 1, count = 0;
    bool in_quotes = false;
    for (const char *cursor = start; *cursor; cursor++) {
        if (cursor[0] == '\\' && (cursor[1] == '"' || cursor[1] == ',')) {
            cursor++;
            continue;
        }
        in_quotes ^= *cursor == '"';
        if (in_quotes)
            continue;
        depth += (*cursor == '(') - (*cursor == ')');
        if (depth > 0 && (depth > 1 || *cursor != ',' || count + 1 == max_count))
            continue;
        g_autofree char *argument = g_strstrip(g_strndup(start, cursor - start));
        g_strv_builder_add(arguments, argument);
        count++;
        start = cursor + 1;
        if (depth > 0)
            continue;
        if (!start[strspn(start, " \t")])
            return g_strv_builder_end(arguments);
        hw_fail(error, HW_ERROR_USAGE, "unexpected text after the closing parenthesis: \"%s\"", start);
        return nullptr;
    }
    hw_fail(error, HW_ERROR_USAGE, "missing closing %s", in_quotes ? "quote" : "parenthesis");
    return nullptr;
}

static int get_key_frame(const HwKeyframes *keyframes, unsigned index) {
    return g_array_index(keyframes->frames, int, index);
}

static bool parse_interpolation(const char *text, HwInterpolation *interpolation) {
    for (size_t i = 0; i < G_N_ELEMENTS(INTERPOLATION_NAMES); i++) {
        if (g_ascii_strcasecmp(text, INTERPOLATION_NAMES[i]) == 0) {
            *interpolation = (HwInterpolation)i;
            return true;
        }
    }
    return false;
}

static bool append_key(HwKeyframes *keyframes, const char *text, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    if (g_strv_length(parts) != 2)
        return hw_fail(error, HW_ERROR_USAGE,
                       "expected FRAME: VALUE, or a final linear, smooth or step, but found \"%s\"; numbers have a "
                       "decimal point, and a list needs parentheses",
                       text);
    int64_t frame = 0;
    if (!g_ascii_string_to_signed(g_strstrip(parts[0]), 10, -HW_MAX_FRAME_NUMBER, HW_MAX_FRAME_NUMBER, &frame, nullptr))
        return hw_fail(error, HW_ERROR_USAGE, "\"%s\" is not an integer frame number", parts[0]);
    unsigned count = keyframes->frames->len;
    if (count > 0 && frame <= get_key_frame(keyframes, count - 1))
        return hw_fail(error, HW_ERROR_USAGE,
                       "the key at frame %d follows that at frame %d; keys must be in ascending order", (int)frame,
                       get_key_frame(keyframes, count - 1));
    if (count > 0 && frame - get_key_frame(keyframes, 0) > HW_MAX_KEYFRAME_SPAN)
        return hw_fail(error, HW_ERROR_USAGE, "the keys span more than %d frames", HW_MAX_KEYFRAME_SPAN);
    if (count == HW_MAX_KEYFRAMES)
        return hw_fail(error, HW_ERROR_USAGE, "a value can have at most %d keys", HW_MAX_KEYFRAMES);
    g_array_append_vals(keyframes->frames, &(int){(int)frame}, 1);
    keyframes->texts[count] = g_strdup(g_strstrip(parts[1]));
    return true;
}

HwKeyframes *hw_parse_keyframes(const char *text, GError **error) {
    g_auto(GStrv) arguments = hw_split_call(text, G_MAXUINT, error);
    if (!arguments)
        return nullptr;
    unsigned key_count = g_strv_length(arguments);
    g_autoptr(HwKeyframes) keyframes = g_new(HwKeyframes, 1);
    *keyframes = (HwKeyframes){g_array_new(false, false, sizeof(int)), g_new0(char *, key_count + 1)};
    if (key_count > 1 && parse_interpolation(arguments[key_count - 1], &keyframes->interpolation))
        key_count--;
    for (unsigned i = 0; i < key_count; i++)
        if (!append_key(keyframes, arguments[i], error))
            return nullptr;
    return g_steal_pointer(&keyframes);
}

char *hw_format_keyframes(const HwKeyframes *keyframes) {
    GString *text = g_string_new("keyframes(");
    for (unsigned i = 0; i < keyframes->frames->len; i++)
        g_string_append_printf(text, "%s%d: %s", i ? ", " : "", get_key_frame(keyframes, i), keyframes->texts[i]);
    if (keyframes->interpolation != HW_INTERPOLATION_LINEAR)
        g_string_append_printf(text, ", %s", INTERPOLATION_NAMES[keyframes->interpolation]);
    return g_string_free(g_string_append_c(text, ')'), false);
}

unsigned hw_locate_keyframe(const HwKeyframes *keyframes, int frame, double *next_weight) {
    unsigned index = 0;
    for (unsigned end = keyframes->frames->len; end - index > 1;) {
        unsigned middle = (index + end) / 2;
        *(get_key_frame(keyframes, middle) <= frame ? &index : &end) = middle;
    }
    int start = get_key_frame(keyframes, index);
    *next_weight = 0;
    if (frame > start && index + 1 < keyframes->frames->len && keyframes->interpolation != HW_INTERPOLATION_STEP) {
        double t = (double)(frame - start) / (get_key_frame(keyframes, index + 1) - start);
        *next_weight = keyframes->interpolation == HW_INTERPOLATION_SMOOTH ? t * t * (3 - 2 * t) : t;
    }
    return index;
}

uint64_t hw_digest_keyframe_timing(uint64_t digest, const HwKeyframes *keyframes) {
    digest = hw_digest_bytes(digest, keyframes->frames->data, keyframes->frames->len * sizeof(int));
    return hw_digest_string(digest, INTERPOLATION_NAMES[keyframes->interpolation]);
}

void hw_free_keyframes(HwKeyframes *keyframes) {
    g_array_unref(keyframes->frames);
    g_strfreev(keyframes->texts);
    g_free(keyframes);
}
