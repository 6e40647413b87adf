/* Implements --skip-existing: compares the fingerprints of existing outputs with the job's settings and inputs. */
#pragma once

#include "job/job.h"

/* Sets `up_to_date` and `skipped_count` of each target, and warns about the outputs that will be replaced. Input files
 * are hashed, not decoded, and only for outputs whose settings match. Fails only if the job is canceled. */
[[nodiscard]] bool hw_skip_up_to_date_outputs(HwJob *job, GError **error);
