/* Parses one command's arguments, and prints its help. */
#pragma once

#include "options.h"

#include <glib.h>
#include <stdint.h>

typedef struct {
    const char *name;
    const char *usage;                   /* what follows the name, such as "[INPUT] -o OUTPUT" */
    const char *description;             /* lines for --help */
    const char *examples;                /* lines, each indented by two spaces */
    const CliOption *options;            /* the command's own, which hide shared ones of the same name; may be null */
    const CliOptionGroup *const *groups; /* the options that it accepts; null-terminated */
    unsigned max_operand_count;
} CliSyntax;

typedef struct {
    GPtrArray *options;          /* the CliOptions that the command accepts */
    GHashTable *values;          /* from an option's name to a null-terminated GPtrArray of its values; "" for a flag */
    const char *const *operands; /* null-terminated; points into `values` */
} CliArguments;

/* `argv` starts with the command's name. After a failure, `arguments` holds what could be parsed. */
[[nodiscard]] bool cli_parse_arguments(const CliSyntax *syntax, char **argv, CliArguments *arguments, GError **error);
void cli_clear_arguments(CliArguments *arguments);

void cli_print_command_help(const CliSyntax *syntax);

/* Returns a null-terminated array, which is empty if the option was not given. */
const char *const *cli_get_option_values(const CliArguments *arguments, const char *name);

/* Returns the last value, or nullptr if the option was not given. */
const char *cli_get_option(const CliArguments *arguments, const char *name);

/* These leave `value` unchanged if the option was not given. */
[[nodiscard]] bool cli_get_integer_option(const CliArguments *arguments, const char *name, int64_t min, int64_t max,
                                          int64_t *value, GError **error);
[[nodiscard]] bool cli_get_number_option(const CliArguments *arguments, const char *name, bool positive, double *value,
                                         GError **error);
