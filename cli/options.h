/* The declarations of command-line options, and the table of those that several commands share. */
#pragma once

typedef enum : unsigned {
    CLI_NO_FLAGS = 0,
    CLI_REPEATABLE = 1 << 0,
    CLI_INPUT_PATH = 1 << 1,     /* the value may name an input file */
    CLI_SHOT_OPTION = 1 << 2,    /* passed to the library as a HatchwashShotOption */
    CLI_OPTIONAL_VALUE = 1 << 3, /* a flag that also accepts --name=VALUE */
} CliOptionFlags;

typedef struct {
    const char *name;
    const char *placeholder; /* for the value; null for a flag */
    const char *help;        /* the shell completions offer the words of a final ": a|b|c" */
    CliOptionFlags flags;
    char short_name;
} CliOption;

/* Ends with a null name. */
extern const CliOption cli_shared_options[];

/* Options under one heading of --help. */
typedef struct {
    const char *title;
    const char *names; /* separated by spaces */
} CliOptionGroup;

/* The groups of the commands that read a shot. */
extern const CliOptionGroup cli_input_group, cli_color_group, cli_pass_group, cli_material_pass_group,
    cli_convention_group;

/* The groups of every command that opens a shot. */
#define CLI_SHOT_GROUPS                                                                                                \
    &cli_input_group, &cli_color_group, &cli_pass_group, &cli_material_pass_group, &cli_convention_group
