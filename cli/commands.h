/* The subcommands. Each is defined in the file of its name, and listed in main.c. */
#pragma once

#include "session.h"

typedef struct {
    CliSyntax syntax;
    const char *summary; /* one line for `hatchwash --help` */
    bool (*run)(CliSession *session, GError **error);
} CliCommand;

extern const CliCommand cli_render_command, cli_inspect_command, cli_sheet_command, cli_join_command,
    cli_presets_command, cli_tam_command, cli_devices_command;
