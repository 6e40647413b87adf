#include "error.h"

bool cli_fail(GError **error, HatchwashStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error,
                      g_error_new_valist(g_quark_from_static_string("hatchwash-cli"), (int)status, format, arguments));
    va_end(arguments);
    return false;
}

bool cli_check_status(const HatchwashContext *context, HatchwashStatus status, GError **error) {
    return status == HATCHWASH_OK || cli_fail(error, status, "%s", hatchwash_get_error(context));
}
