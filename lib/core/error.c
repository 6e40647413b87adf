#include "core/error.h"

GQuark hw_error_quark(void) {
    return g_quark_from_static_string("hatchwash-error");
}

bool(hw_fail)(GError **error, HwError code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(HW_ERROR, code, format, arguments));
    va_end(arguments);
    return false;
}

bool hw_fail_out_of_memory(GError **error, const char *activity) {
    return hw_fail(error, HW_ERROR_DEVICE,
                   "out of memory while %s; raise the memory limit, or reduce --size or --threads", activity);
}
