/* Rounds the values of a shot profile. */
#pragma once

#include <glib.h>
#include <math.h>

/* Returns the number that `value` is when written with `digit_count` significant digits; never -0. */
static inline double hw_round_to_digits(double value, int digit_count) {
    char format[G_ASCII_DTOSTR_BUF_SIZE], text[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%dg", digit_count);
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, value), nullptr) + 0.0;
}

/* A number with this many digits is unchanged when a shot file or a report is written and read. */
constexpr int HW_PROFILE_DIGITS = 6;

static inline double hw_round_to_step(double value, double step) {
    return hw_round_to_digits(round(value / step) * step, HW_PROFILE_DIGITS);
}

/* Rounds to a power of `base`. */
static inline double hw_round_to_power(double value, double base) {
    constexpr int DIGIT_COUNT = 3;
    return hw_round_to_digits(pow(base, round(log(value) / log(base))), DIGIT_COUNT);
}
