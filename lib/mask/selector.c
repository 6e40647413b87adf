#include "mask/selector.h"

#include "core/digest.h"
#include "core/number.h"
#include "mask/quoted_list.h"

#include <math.h>
#include <string.h>

static const char *const TERM_PREFIXES[] = {
    [HW_TERM_ID] = "id",           [HW_TERM_DEPTH] = "depth",         [HW_TERM_PASS] = "pass",
    [HW_TERM_IMAGE] = "picture",   [HW_TERM_ALBEDO_ALPHA] = "albedo", [HW_TERM_BACKGROUND] = "sky",
    [HW_TERM_NAMED_MASK] = "mask", [HW_TERM_COLOR] = "color",         [HW_TERM_HUE] = "hue",
    [HW_TERM_LUMA] = "luma",       [HW_TERM_FACING] = "facing",       [HW_TERM_FOLIAGE] = "foliage",
};

constexpr int MAX_SHADER_TERMS = 16;

/* A distance in Oklab. */
constexpr double DEFAULT_COLOR_TOLERANCE = 0.06;

const char *hw_get_term_prefix(HwSelectorTermType type) {
    return TERM_PREFIXES[type];
}

static bool takes_argument(HwSelectorTermType type) {
    return type != HW_TERM_BACKGROUND && type != HW_TERM_FOLIAGE;
}

static void clear_term(void *data) {
    g_free(((HwSelectorTerm *)data)->text);
}

/* Returns the type that the token's unquoted prefix selects, and sets `argument` to the text after its colon. */
static HwSelectorTermType match_prefix(const char *token, const char **argument) {
    for (HwSelectorTermType type = HW_TERM_ID; type < HW_TERM_TYPE_COUNT; type++) {
        size_t length = strlen(TERM_PREFIXES[type]);
        if (g_ascii_strncasecmp(token, TERM_PREFIXES[type], length) != 0)
            continue;
        const char *colon = token + length + strspn(token + length, " \t");
        if (*colon != ':')
            continue;
        *argument = colon + 1 + strspn(colon + 1, " \t");
        /* `sky:` takes no argument, so `sky:dome` can only be a name with a namespace. */
        if (takes_argument(type) || !**argument)
            return type;
    }
    *argument = token;
    return HW_TERM_NAME;
}

/* Leaves `bound` unchanged if `text` is empty. */
static bool parse_bound(char *text, double *bound) {
    return !*g_strstrip(text) || hw_parse_number_or_infinity(text, bound);
}

/* Parses MIN..MAX, where either bound may be omitted, or a single id. */
static bool parse_range(const char *text, HwSelectorTerm *term) {
    g_auto(GStrv) bounds = g_strsplit(text, "..", 2);
    bool is_range = g_strv_length(bounds) == 2;
    term->min = -INFINITY;
    term->max = INFINITY;
    return *text && (is_range || term->type == HW_TERM_ID) && parse_bound(bounds[0], &term->min) &&
           parse_bound(bounds[is_range], &term->max) && (term->min <= term->max || term->type == HW_TERM_HUE);
}

/* Parses a range whose bounds are omitted, or are from 0 to `limit`. */
static bool parse_limited_range(const char *text, double limit, HwSelectorTerm *term) {
    return parse_range(text, term) && (term->min == -INFINITY || (term->min >= 0 && term->min <= limit)) &&
           (term->max == INFINITY || (term->max >= 0 && term->max <= limit));
}

static bool parse_color(const char *text, HwSelectorTerm *term) {
    const char *digits = text + (*text == '#');
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (length != 3 && length != 6)
        return false;
    for (size_t i = 0; i < 6; i++)
        term->color = term->color << 4 | g_ascii_xdigit_value(digits[i * length / 6]);
    const char *suffix = digits + length + strspn(digits + length, " \t");
    term->max = DEFAULT_COLOR_TOLERANCE;
    return !*suffix || (*suffix == '~' && hw_parse_number(suffix + 1, &term->max) && term->max > 0 && term->max <= 1);
}

static bool parse_direction(const char *text, HwSelectorTerm *term) {
    g_autofree char *direction = g_ascii_strdown(text, -1);
    if (g_strv_contains((const char *[]){"up", "down", "side", "camera", nullptr}, direction))
        term->text = g_steal_pointer(&direction);
    return term->text != nullptr;
}

static bool fail_term(const char *token, const char *expected, GError **error) {
    return hw_fail(error, HW_ERROR_USAGE, "invalid term '%s': expected %s; if it is a name, put it in double quotes",
                   token, expected);
}

static bool parse_term(const char *token, HwSelectorTerm *term, GError **error) {
    const char *raw_argument;
    *term = (HwSelectorTerm){.type = match_prefix(token, &raw_argument)};
    /* A path may also be in single or typographic quotes, like other paths in a preset. */
    bool has_other_quotes = term->type == HW_TERM_IMAGE && *raw_argument != '"';
    g_autofree char *stripped = has_other_quotes ? hw_strip_outer_quotes(raw_argument) : nullptr;
    g_autofree char *argument = hw_unquote_list_item(stripped ? stripped : raw_argument);
    switch (term->type) {
    case HW_TERM_ID:
        return parse_range(argument, term) || fail_term(token, "id:3 or id:3..7", error);
    case HW_TERM_DEPTH:
        return parse_range(argument, term) ||
               fail_term(token, "depth:NEAR..FAR with decimal points, such as depth:2..7.5 or depth:20..", error);
    case HW_TERM_ALBEDO_ALPHA:
        return g_ascii_strcasecmp(argument, "alpha") == 0 || fail_term(token, "albedo:alpha", error);
    case HW_TERM_COLOR:
        return parse_color(argument, term) ||
               fail_term(token, "color:#2f78b5, or color:#2f78b5~0.1 with a tolerance of up to 1", error);
    case HW_TERM_HUE:
        return parse_limited_range(argument, 360, term) || fail_term(token, "hue:MIN..MAX, from 0 to 360", error);
    case HW_TERM_LUMA:
        return parse_limited_range(argument, 1, term) || fail_term(token, "luma:MIN..MAX, from 0 to 1", error);
    case HW_TERM_FACING:
        return parse_direction(argument, term) || fail_term(token, "facing:up, down, side or camera", error);
    case HW_TERM_BACKGROUND:
    case HW_TERM_FOLIAGE:
    case HW_TERM_TYPE_COUNT:
        return true;
    case HW_TERM_NAMED_MASK:
        if (!*argument)
            return fail_term(token, "mask:NAME", error);
        break;
    case HW_TERM_PASS:
    case HW_TERM_IMAGE:
        if (!*argument)
            return fail_term(token, term->type == HW_TERM_PASS ? "pass:LAYER" : "picture:FILE", error);
        break;
    case HW_TERM_NAME:
        break;
    }
    term->text = g_steal_pointer(&argument);
    return true;
}

static GArray *parse_terms(const char *text, GError **error) {
    g_auto(GStrv) tokens = hw_tokenize_quoted_list(text, ",", error);
    if (!tokens)
        return nullptr;
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(HwSelectorTerm));
    g_array_set_clear_func(terms, clear_term);
    int shader_term_count = 0;
    for (char **token = tokens; *token; token++) {
        HwSelectorTerm term;
        if (!parse_term(*token, &term, error))
            return nullptr;
        if (term.type >= HW_FIRST_SHADER_TERM && ++shader_term_count > MAX_SHADER_TERMS) {
            clear_term(&term);
            hw_fail(error, HW_ERROR_USAGE,
                    "a selector can have at most %d mask:, color:, hue:, luma:, facing: and foliage: terms",
                    MAX_SHADER_TERMS);
            return nullptr;
        }
        if (term.type == HW_TERM_NAME && !*term.text)
            clear_term(&term);
        else
            g_array_append_val(terms, term);
    }
    return g_steal_pointer(&terms);
}

/* Whether `text` is a valid selector with a term that is not a name. An image must have a file extension. */
static bool has_prefixed_term(const char *text) {
    g_autoptr(GArray) terms = parse_terms(text, nullptr);
    for (unsigned i = 0; terms && i < terms->len; i++) {
        const HwSelectorTerm *term = &g_array_index(terms, HwSelectorTerm, i);
        if (term->type != HW_TERM_NAME && (term->type != HW_TERM_IMAGE || strchr(term->text, '.')))
            return true;
    }
    return false;
}

/* Any value of a preset may be quoted as a whole. Double quotes also protect one name, so the content decides. */
static char *remove_value_quotes(const char *text) {
    g_autofree char *trimmed = g_strstrip(g_strdup(text)), *content = hw_strip_outer_quotes(text);
    bool is_double_quoted =
        strlen(content) < strlen(trimmed) && (g_str_has_prefix(trimmed, "\"") || g_str_has_prefix(trimmed, "\u201c"));
    if (!is_double_quoted || strchr(content, '"') || has_prefixed_term(content))
        return g_steal_pointer(&content);
    return g_strconcat("\"", content, "\"", nullptr);
}

GArray *hw_parse_selector(const char *text, GError **error) {
    g_autofree char *list = remove_value_quotes(text);
    return parse_terms(list, error);
}

void hw_resolve_selector_paths(GArray *terms, const char *directory) {
    for (unsigned i = 0; i < terms->len; i++) {
        HwSelectorTerm *term = &g_array_index(terms, HwSelectorTerm, i);
        if (term->type != HW_TERM_IMAGE)
            continue;
        g_autofree char *path = term->text;
        term->text = g_canonicalize_filename(path, directory);
    }
}

/* Appends the shortest decimal form that parses to `bound`. */
static void append_bound(GString *text, double bound) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.15g", bound), nullptr) != bound)
        g_ascii_dtostr(digits, sizeof digits, bound);
    g_string_append(text, digits);
}

static void append_range(GString *text, const HwSelectorTerm *term) {
    if (term->min != -INFINITY)
        append_bound(text, term->min);
    if (term->type == HW_TERM_ID && term->min == term->max && isfinite(term->min))
        return;
    g_string_append(text, "..");
    if (term->max != INFINITY)
        append_bound(text, term->max);
}

static void append_text(GString *text, const HwSelectorTerm *term) {
    const char *argument;
    bool may_start_comment = g_regex_match_simple(";|(^|[\\s,])#", term->text, G_REGEX_RAW, 0);
    double number;
    bool needs_quotes = may_start_comment || (term->type == HW_TERM_NAME && hw_parse_number(term->text, &number)) ||
                        g_regex_match_simple("[(),\"'\u201c\u2018]|^\\s|[\\s\\\\]$", term->text, G_REGEX_RAW, 0) ||
                        (term->type == HW_TERM_NAME && match_prefix(term->text, &argument) != HW_TERM_NAME);
    if (may_start_comment && term->type != HW_TERM_NAME)
        g_string_append_c(text, ' ');
    if (needs_quotes)
        hw_append_quoted_item(text, term->text);
    else
        g_string_append(text, term->text);
}

static void append_color(GString *text, const HwSelectorTerm *term) {
    g_string_append_printf(text, "#%06x", term->color);
    if (term->max != DEFAULT_COLOR_TOLERANCE)
        append_bound(g_string_append_c(text, '~'), term->max);
}

char *hw_format_selector(const GArray *terms) {
    GString *text = g_string_new(nullptr);
    for (unsigned i = 0; i < terms->len; i++) {
        const HwSelectorTerm *term = &g_array_index(terms, HwSelectorTerm, i);
        g_string_append(text, i > 0 ? ", " : "");
        if (term->type != HW_TERM_NAME)
            g_string_append_printf(text, "%s:", TERM_PREFIXES[term->type]);
        if (term->text)
            append_text(text, term);
        else if (term->type == HW_TERM_ALBEDO_ALPHA)
            g_string_append(text, "alpha");
        else if (term->type == HW_TERM_COLOR)
            append_color(text, term);
        else if (takes_argument(term->type))
            append_range(text, term);
        /* The comma keeps a single name such as "id:3" from being read as a quoted list. */
        if (terms->len == 1 && term->type == HW_TERM_NAME && has_prefixed_term(term->text))
            g_string_append_c(text, ',');
    }
    return g_string_free(text, false);
}

char *hw_format_rasterized_terms(const GArray *terms) {
    g_autoptr(GArray) subset = g_array_new(false, false, sizeof(HwSelectorTerm));
    for (unsigned i = 0; i < terms->len; i++)
        if (g_array_index(terms, HwSelectorTerm, i).type < HW_FIRST_SHADER_TERM)
            g_array_append_val(subset, g_array_index(terms, HwSelectorTerm, i));
    return hw_format_selector(subset);
}

uint64_t hw_digest_selector(uint64_t digest, const GArray *terms) {
    for (unsigned i = 0; i < terms->len; i++) {
        const HwSelectorTerm *term = &g_array_index(terms, HwSelectorTerm, i);
        const double values[] = {term->type, term->min, term->max, term->color};
        digest = hw_digest_bytes(digest, values, sizeof values);
        if (term->text && term->type != HW_TERM_IMAGE)
            digest = hw_digest_string(digest, term->text);
    }
    return digest;
}
