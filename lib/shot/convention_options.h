/* The text form of HwConventions, which options and shot files share. Errors are HW_ERROR_USAGE. */
#pragma once

#include "analysis/conventions.h"
#include "core/error.h"

#include <jansson.h>
#include <math.h>

#define HW_UNSPECIFIED_CONVENTIONS ((HwConventions){.background = NAN})

/* Returns the option's name, such as "normal-encoding". */
const char *hw_get_convention_option(HwConventionKey key);

/* Returns the name of a value that is not 0, such as "signed". */
const char *hw_get_convention_value(HwConventionKey key, int value);

/* Adds the names of all options that hw_parse_convention takes. */
void hw_list_convention_options(GPtrArray *names);

bool hw_is_convention_option(const char *name);

/* Sets the member of `conventions` for the option `name`. */
[[nodiscard]] bool hw_parse_convention(HwConventions *conventions, const char *name, const char *text, GError **error);

/* Copies those members of `defaults` that `conventions` leaves unspecified. */
void hw_merge_conventions(HwConventions *conventions, const HwConventions *defaults);

/* Returns an object from option names to values, for the members that are specified. */
json_t *hw_serialize_conventions(const HwConventions *conventions);

/* Parses an option's number, which must be in [min, max]. */
[[nodiscard]] bool hw_parse_option_number(const char *text, double min, double max, double *number, GError **error);

/* Parses a field of view in degrees. `has_unit` tells whether it ends in "deg". */
[[nodiscard]] bool hw_parse_fov(const char *text, double *degrees, bool *has_unit, GError **error);

/* Fails if an angle without a unit is so small that it is probably in radians. */
[[nodiscard]] bool hw_check_fov_unit(double degrees, GError **error);
