/* hatchwash devices: lists the values of --device. */
#include "commands.h"
#include "console.h"
#include "driver_environment.h"

static void print_device(const HatchwashDeviceInfo *device, void *) {
    cli_print_result("%d  %-8s  %s; %s%s\n", device->index, device->software ? "software" : "GPU", device->name,
                     device->error_message ? "unusable: " : "OpenGL ",
                     device->error_message ? device->error_message : device->version);
}

static void append_device_json(const HatchwashDeviceInfo *device, void *list) {
    json_array_append_new(list,
                          json_pack("{si ss ss? sb ss?}", "index", device->index, "name", device->name, "version",
                                    device->version, "software", device->software, "problem", device->error_message));
}

static bool run_devices(CliSession *session, GError **error) {
    cli_set_driver_environment(nullptr, 1);
    json_auto_t *list = cli_get_option(&session->arguments, "json") ? json_array() : nullptr;
    HatchwashStatus status = hatchwash_list_devices(session->context, list ? append_device_json : print_device, list);
    if (status == HATCHWASH_OK && list)
        cli_print_json(list);
    return cli_check_status(session->context, status, error);
}

static const CliOption options[] = {{"json", nullptr, "Print the list as JSON"}, {}};
static const CliOptionGroup *const groups[] = {&(const CliOptionGroup){"Options", "json help"}, nullptr};

const CliCommand cli_devices_command = {
    .syntax = {.name = "devices",
               .usage = "[--json]",
               .description = "Initializes each EGL device, and lists it with its index for --device.",
               .examples = "  hatchwash devices --json\n",
               .options = options,
               .groups = groups},
    .summary = "List the GPUs and software renderers",
    .run = run_devices};
