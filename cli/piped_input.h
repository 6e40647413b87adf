/* Inputs that cannot seek: standard input, FIFOs and process substitutions. */
#pragma once

#include <glib.h>

/* Whether `input` is "-" or a FIFO. It may be null. */
bool cli_is_piped_input(const char *input);

/* Returns the path to open for `input`, which may be null. A pipe is first copied to an unnamed temporary file, which
 * becomes standard input: the analysis of a shot samples all of its length. At most one input may be a pipe. */
[[nodiscard]] bool cli_resolve_input(const char *input, const char **path, GError **error);
