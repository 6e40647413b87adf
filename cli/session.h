/* The state of one invocation, and the conversion of shared options into the library's objects and specs. */
#pragma once

#include "arguments.h"
#include "error.h"
#include "progress.h"

#include <hatchwash/job.h>
#include <hatchwash/preset_files.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HatchwashPreset, hatchwash_free_preset)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HatchwashShot, hatchwash_free_shot)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HatchwashJob, hatchwash_free_job)

typedef struct {
    CliArguments arguments;
    CliProgress progress;
    int thread_count;
    HatchwashContext *context;
    GArray *shot_options;    /* HatchwashShotOption */
    HatchwashReport *report; /* null without --report, and once it is written */
    HatchwashDevice *device; /* null until cli_open_device */
} CliSession;

/* Parses `argv`, creates the context and opens the report. Clear the session also on failure. */
[[nodiscard]] bool cli_init_session(CliSession *session, const CliSyntax *syntax, char **argv, GError **error);
void cli_clear_session(CliSession *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CliSession, cli_clear_session)

/* Opens the report of --report, unless it is open or was not requested. */
[[nodiscard]] bool cli_open_report(CliSession *session, GError **error);

/* Records `*error`, or success, in the open report, and closes it. Sets `*error` if it is null and the report cannot be
 * written. Returns whether `*error` is null. */
bool cli_write_report(CliSession *session, GError **error);

/* Starts loading the device of --device. */
[[nodiscard]] bool cli_open_device(CliSession *session, GError **error);

/* Returns the name of the device, which must have loaded. */
const char *cli_get_device_name(const CliSession *session);

void cli_warn_about_hidden_preset(const HatchwashPresetFile *file);

/* Loads the presets of --preset, else `default_names`, and applies --override and --set. The array is
 * null-terminated. */
[[nodiscard]] GPtrArray *cli_load_presets(const CliSession *session, const char *const *default_names, GError **error);

/* Applies null-terminated assignments to the result of cli_load_presets. */
[[nodiscard]] bool cli_set_parameters(const CliSession *session, GPtrArray *presets, const char *const *assignments,
                                      GError **error);

/* Whether two NAME.KEY=VALUE assignments name the same parameter. */
bool cli_assign_same_parameter(const char *first, const char *second);

/* The results point into the session. */
HatchwashShotSpec cli_get_shot_spec(const CliSession *session);
[[nodiscard]] bool cli_get_output_path(const CliSession *session, const char **path, GError **error);
[[nodiscard]] bool cli_get_output_spec(const CliSession *session, HatchwashOutputSpec *spec, GError **error);
[[nodiscard]] bool cli_get_seed(const CliSession *session, uint32_t *seed, GError **error);
