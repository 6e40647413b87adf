/* The steps of `hatchwash render` that its modes share. */
#pragma once

#include "session.h"

/* Loads the presets of --preset, or the default one. */
[[nodiscard]] GPtrArray *cli_load_render_presets(const CliSession *session, GError **error);

/* Opens `input`, which may be null. With --follow, first waits for one of its frames. */
[[nodiscard]] HatchwashShot *cli_open_render_shot(const CliSession *session, const HatchwashJobSpec *spec,
                                                  const char *input, GError **error);

/* `spec` holds the options. */
[[nodiscard]] HatchwashJob *cli_create_job(const CliSession *session, HatchwashJobSpec spec, HatchwashShot *shot,
                                           const GPtrArray *presets, GError **error);

/* Runs the job and prints its summary, or prints its plan if the session has no device. */
[[nodiscard]] bool cli_execute_job(const CliSession *session, HatchwashJob *job, double start_time, GError **error);

/* Renders each input in turn. With several, a failure is printed, and the remaining ones are still rendered. */
[[nodiscard]] bool cli_render_shots(CliSession *session, const HatchwashJobSpec *spec, GError **error);

/* Renders on every change. Returns only for an error that no change to a file can fix. */
[[nodiscard]] bool cli_watch_and_render(CliSession *session, const HatchwashJobSpec *spec, GError **error);

/* Adds a shot's result to the report, if there is one. `job` and `error` may be null. */
void cli_report_shot(const CliSession *session, const char *input, const HatchwashJob *job, const GError *error);
