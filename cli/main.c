/* Selects the subcommand, and turns its error into a message and an exit code. */
#include "commands.h"
#include "console.h"
#include "process.h"

#include <stdio.h>

static const CliCommand *const commands[] = {&cli_render_command, &cli_inspect_command, &cli_sheet_command,
                                             &cli_join_command,   &cli_presets_command, &cli_tam_command,
                                             &cli_devices_command};

static char *format_help(void) {
    GString *text = g_string_new("hatchwash turns 3D render passes into pen hatching and watercolor.\n\n"
                                 "Usage:\n  hatchwash COMMAND [OPTION]...\n\nCommands:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(text, "  %-9s %s\n", commands[i]->syntax.name, commands[i]->summary);
    g_string_append(text, "\nExamples:\n"
                          "  hatchwash render 'shot.####.exr' -p watercolor -o shot.mp4\n"
                          "  hatchwash sheet shot.0001.exr -o presets.png\n\n"
                          "`hatchwash COMMAND --help` lists a command's options; `man hatchwash` is the manual.\n");
    return g_string_free(text, false);
}

static const CliCommand *find_command(const char *name, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(name, commands[i]->syntax.name))
            return commands[i];
    cli_fail(error, HATCHWASH_ERROR_USAGE, "unknown command '%s'; `hatchwash --help` lists the commands", name);
    return nullptr;
}

static bool run_command(const CliCommand *command, char **argv, GError **error) {
    g_auto(CliSession) session;
    if (cli_init_session(&session, &command->syntax, argv, error)) {
        if (cli_get_option(&session.arguments, "help"))
            cli_print_command_help(&command->syntax);
        else
            command->run(&session, error);
    }
    return cli_write_report(&session, error);
}

static bool check_no_arguments(char **argv, GError **error) {
    return !*argv || cli_fail(error, HATCHWASH_ERROR_USAGE, "unexpected argument '%s'; see `hatchwash --help`", *argv);
}

/* `topic` is empty, or a command's name. */
static bool print_help(char **topic, GError **error) {
    if (!*topic) {
        g_autofree char *help = format_help();
        cli_print_result("%s", help);
        return true;
    }
    const CliCommand *command = find_command(*topic, error);
    if (!command || !check_no_arguments(topic + 1, error))
        return false;
    cli_print_command_help(&command->syntax);
    return true;
}

static bool dispatch_arguments(char **argv, GError **error) {
    if (g_strv_contains((const char *[]){"--help", "-h", "help", nullptr}, argv[0]))
        return print_help(argv + 1, error);
    if (g_str_equal(argv[0], "--version")) {
        if (!check_no_arguments(argv + 1, error))
            return false;
        cli_print_result("hatchwash %s\n", hatchwash_version());
        return true;
    }
    const CliCommand *command = find_command(argv[0], error);
    return command && run_command(command, argv, error);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        g_autofree char *help = format_help();
        (void)fputs(help, stderr);
        return HATCHWASH_ERROR_USAGE;
    }
    cli_init_process();
    g_autoptr(GError) error = nullptr;
    if (dispatch_arguments(argv + 1, &error) && cli_flush_results(&error))
        return HATCHWASH_OK;
    cli_print_error(error);
    return error->code;
}
