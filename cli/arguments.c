#include "arguments.h"

#include "console.h"
#include "error.h"

#include <inttypes.h>
#include <math.h>

static const CliOption *find_option(const CliOption *table, const char *name) {
    for (; table && table->name; table++)
        if (g_str_equal(table->name, name))
            return table;
    return nullptr;
}

static void add_group_options(const CliSyntax *syntax, const CliOptionGroup *group, GPtrArray *options) {
    g_auto(GStrv) names = g_strsplit(group->names, " ", -1);
    for (char **name = names; *name; name++) {
        const CliOption *option = find_option(syntax->options, *name);
        option = option ? option : find_option(cli_shared_options, *name);
        g_assert(option);
        g_ptr_array_add(options, (void *)option);
    }
}

void cli_print_command_help(const CliSyntax *syntax) {
    constexpr int SYNOPSIS_WIDTH = 28;
    cli_print_result("Usage:\n  hatchwash %s %s\n\n%s\n", syntax->name, syntax->usage, syntax->description);
    for (const CliOptionGroup *const *group = syntax->groups; *group; group++) {
        cli_print_result("\n%s:\n", (*group)->title);
        g_autoptr(GPtrArray) options = g_ptr_array_new();
        add_group_options(syntax, *group, options);
        for (unsigned i = 0; i < options->len; i++) {
            const CliOption *option = options->pdata[i];
            g_autoptr(GString) synopsis = g_string_new(nullptr);
            if (option->short_name)
                g_string_printf(synopsis, "-%c, ", option->short_name);
            g_string_append_printf(synopsis, "--%s", option->name);
            if (option->placeholder)
                g_string_append_printf(synopsis, "=%s", option->placeholder);
            cli_print_result("  %-*s%s\n", SYNOPSIS_WIDTH, synopsis->str, option->help);
        }
    }
    cli_print_result("\nExamples:\n%s", syntax->examples);
}

/* `word` is "-o", "--output" or "--output=VALUE". */
static const CliOption *match_option(const CliArguments *arguments, const char *word) {
    for (unsigned i = 0; word[0] == '-' && word[1] && i < arguments->options->len; i++) {
        const CliOption *option = arguments->options->pdata[i];
        bool matches = word[1] == '-'
                           ? strcspn(word + 2, "=") == strlen(option->name) && g_str_has_prefix(word + 2, option->name)
                           : word[1] == option->short_name && !word[2];
        if (matches)
            return option;
    }
    return nullptr;
}

static void append_value(CliArguments *arguments, const char *name, const char *value) {
    if (!g_hash_table_contains(arguments->values, name))
        g_hash_table_insert(arguments->values, (void *)name, g_ptr_array_new_null_terminated(1, g_free, true));
    g_ptr_array_add(g_hash_table_lookup(arguments->values, name), g_strdup(value));
}

static gboolean store_operand(const char *, const char *value, void *arguments, GError **) {
    append_value(arguments, G_OPTION_REMAINING, value);
    return true;
}

static gboolean store_value(const char *word, const char *value, void *data, GError **) {
    CliArguments *arguments = data;
    const CliOption *option = match_option(arguments, word);
    const char *previous = cli_get_option(arguments, option->name);
    value = value ? value : "";
    if (previous && !(option->flags & CLI_REPEATABLE) && !g_str_equal(previous, value))
        cli_print_message("--%s is given more than once; '%s' overrides '%s'", option->name, value, previous);
    append_value(arguments, option->name, value);
    return true;
}

/* GOption would take the next word as an optional value, even if that is the input. So such an option is declared with
 * a required value, and gets an empty one here. Returns the first flag with a value, which GOption would ignore. */
static const char *normalize_flags(const CliArguments *arguments, char **words) {
    const char *flag_with_value = nullptr;
    for (; *words && !g_str_equal(*words, "--"); words++) {
        const CliOption *option = match_option(arguments, *words);
        bool has_value = strchr(*words, '=') != nullptr;
        if (option && option->placeholder && !has_value && words[1]) {
            words++;
        } else if (option && option->flags & CLI_OPTIONAL_VALUE) {
            g_autofree char *word = *words;
            *words = g_strconcat(word, has_value ? "" : "=", nullptr);
        } else if (option && !option->placeholder && has_value && !flag_with_value) {
            flag_with_value = option->name;
        }
    }
    return flag_with_value;
}

/* Unknown options are left in the argument list, so that --report and --progress are parsed in spite of them. */
static GOptionContext *create_parser(CliArguments *arguments) {
    GOptionGroup *group = g_option_group_new("main", "", "", arguments, nullptr);
    for (unsigned i = 0; i < arguments->options->len; i++) {
        const CliOption *option = arguments->options->pdata[i];
        /* G_OPTION_FLAG_FILENAME passes a value's bytes through in any locale. */
        int flags =
            option->placeholder || option->flags & CLI_OPTIONAL_VALUE ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG;
        g_option_group_add_entries(
            group, (GOptionEntry[]){{option->name, option->short_name, flags, G_OPTION_ARG_CALLBACK, store_value}, {}});
    }
    g_option_group_add_entries(
        group,
        (GOptionEntry[]){{G_OPTION_REMAINING, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, store_operand}, {}});
    GOptionContext *parser = g_option_context_new(nullptr);
    g_option_context_set_main_group(parser, group);
    g_option_context_set_help_enabled(parser, false);
    g_option_context_set_ignore_unknown_options(parser, true);
    return parser;
}

bool cli_parse_arguments(const CliSyntax *syntax, char **argv, CliArguments *arguments, GError **error) {
    *arguments = (CliArguments){
        .options = g_ptr_array_new(),
        .values = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)g_ptr_array_unref)};
    for (const CliOptionGroup *const *group = syntax->groups; *group; group++)
        add_group_options(syntax, *group, arguments->options);

    g_auto(GStrv) words = g_strdupv(argv);
    const char *flag_with_value = normalize_flags(arguments, words);
    g_autoptr(GOptionContext) parser = create_parser(arguments);
    g_autoptr(GError) cause = nullptr;
    bool parsed = g_option_context_parse_strv(parser, &words, &cause);
    arguments->operands = cli_get_option_values(arguments, G_OPTION_REMAINING);
    if (!parsed)
        return cli_fail(error, HATCHWASH_ERROR_USAGE, "%s; see `hatchwash %s --help`", cause->message, syntax->name);
    if (words[1])
        return cli_fail(error, HATCHWASH_ERROR_USAGE, "unknown option '%s'; see `hatchwash %s --help`", words[1],
                        syntax->name);
    if (flag_with_value)
        return cli_fail(error, HATCHWASH_ERROR_USAGE, "--%s takes no value", flag_with_value);
    if (g_strv_length((char **)arguments->operands) <= syntax->max_operand_count)
        return true;
    return cli_fail(
        error, HATCHWASH_ERROR_USAGE, "unexpected argument '%s'; %s", arguments->operands[syntax->max_operand_count],
        match_option(arguments, "--shot") ? "name a sequence with one quoted pattern, such as 'shot.####.exr'"
                                          : "see --help");
}

void cli_clear_arguments(CliArguments *arguments) {
    g_ptr_array_unref(arguments->options);
    g_hash_table_unref(arguments->values);
}

const char *const *cli_get_option_values(const CliArguments *arguments, const char *name) {
    static const char *const empty[] = {nullptr};
    const GPtrArray *values = g_hash_table_lookup(arguments->values, name);
    return values ? (const char *const *)values->pdata : empty;
}

const char *cli_get_option(const CliArguments *arguments, const char *name) {
    const GPtrArray *values = g_hash_table_lookup(arguments->values, name);
    return values ? values->pdata[values->len - 1] : nullptr;
}

bool cli_get_integer_option(const CliArguments *arguments, const char *name, int64_t min, int64_t max, int64_t *value,
                            GError **error) {
    const char *text = cli_get_option(arguments, name);
    return !text || g_ascii_string_to_signed(text, 10, min, max, value, nullptr) ||
           cli_fail(error, HATCHWASH_ERROR_USAGE, "--%s %s: expected an integer from %" PRId64 " to %" PRId64, name,
                    text, min, max);
}

bool cli_get_number_option(const CliArguments *arguments, const char *name, bool positive, double *value,
                           GError **error) {
    const char *text = cli_get_option(arguments, name);
    if (!text)
        return true;
    char *end;
    *value = g_ascii_strtod(text, &end);
    return (end != text && !*end && isfinite(*value) && (!positive || *value > 0)) ||
           cli_fail(error, HATCHWASH_ERROR_USAGE, "--%s %s: expected a %snumber, such as 3 or 1.5", name, text,
                    positive ? "positive " : "");
}
