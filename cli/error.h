/* The program's errors are GErrors whose code is a HatchwashStatus, which becomes the exit code. */
#pragma once

#include <glib.h>
#include <hatchwash/context.h>

/* Sets `error` and returns false. */
bool cli_fail(GError **error, HatchwashStatus status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Takes the result of a library call. Fails with the context's message unless `status` is HATCHWASH_OK. */
[[nodiscard]] bool cli_check_status(const HatchwashContext *context, HatchwashStatus status, GError **error);
