#include "core/warnings.h"

struct HwWarnings {
    HwWarningCallback callback;
    void *callback_data;
    GMutex lock;
    GPtrArray *messages;
    GHashTable *message_set; /* borrows from `messages` */
};

HwWarnings *hw_create_warnings(HwWarningCallback callback, void *data) {
    HwWarnings *warnings = g_new(HwWarnings, 1);
    *warnings = (HwWarnings){.callback = callback,
                             .callback_data = data,
                             .messages = g_ptr_array_new_null_terminated(1, g_free, true),
                             .message_set = g_hash_table_new(g_str_hash, g_str_equal)};
    g_mutex_init(&warnings->lock);
    return warnings;
}

void hw_warn(HwWarnings *warnings, const char *format, ...) {
    if (!warnings)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&warnings->lock);
    if (g_hash_table_contains(warnings->message_set, message))
        return;
    if (warnings->callback)
        warnings->callback(message, warnings->callback_data);
    g_hash_table_add(warnings->message_set, message);
    g_ptr_array_add(warnings->messages, g_steal_pointer(&message));
}

void hw_reset_warning_filter(HwWarnings *warnings) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&warnings->lock);
    g_hash_table_remove_all(warnings->message_set);
}

char **hw_list_warnings(HwWarnings *warnings) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&warnings->lock);
    return g_strdupv((char **)warnings->messages->pdata);
}

void hw_free_warnings(HwWarnings *warnings) {
    g_hash_table_unref(warnings->message_set);
    g_ptr_array_unref(warnings->messages);
    g_mutex_clear(&warnings->lock);
    g_free(warnings);
}
