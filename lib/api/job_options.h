/* Converts the options of jobs, joins and contact sheets from their public form. */
#pragma once

#include "job/job.h"

#include <hatchwash/job.h>

/* Parses the value of --size. A null `text` gives zeros. */
[[nodiscard]] bool hw_parse_size(const char *text, HwSize *size, GError **error);

/* Parses the value of --fps. A null `text` gives zeros. */
[[nodiscard]] bool hw_parse_frame_rate(const char *text, AVRational *rate, GError **error);

/* `spec->path` must not be null. */
[[nodiscard]] HwFormat *hw_create_output_format(const HatchwashOutputSpec *spec, GError **error);
