#include "core/number.h"

#include <glib.h>
#include <math.h>

bool hw_scan_number(const char **text, double *number) {
    char *end = nullptr;
    double value = g_ascii_strtod(*text, &end);
    if (end == *text || !isfinite(value))
        return false;
    *text = end;
    *number = value;
    return true;
}

bool hw_parse_number_or_infinity(const char *text, double *number) {
    char *end = nullptr;
    double value = g_ascii_strtod(text, &end);
    if (end == text || *end || isnan(value))
        return false;
    *number = value;
    return true;
}

bool hw_parse_number(const char *text, double *number) {
    double value;
    if (!hw_scan_number(&text, &value) || *text)
        return false;
    *number = value;
    return true;
}
