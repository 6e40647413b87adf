/* A thread-safe list of warnings without duplicates. */
#pragma once

#include <glib.h>

typedef struct HwWarnings HwWarnings;
typedef void (*HwWarningCallback)(const char *message, void *data);

/* `callback` gets each distinct message once, on the thread that warns. It may be null. */
HwWarnings *hw_create_warnings(HwWarningCallback callback, void *data);
/* Does nothing if `warnings` is null. */
void hw_warn(HwWarnings *warnings, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Returns the messages in order. Free with g_strfreev. */
char **hw_list_warnings(HwWarnings *warnings);
/* Lets each earlier message be added once more. */
void hw_reset_warning_filter(HwWarnings *warnings);

void hw_free_warnings(HwWarnings *warnings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwWarnings, hw_free_warnings)
