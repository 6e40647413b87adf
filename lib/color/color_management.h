/* Builds a shot's color transforms from the user's options. */
#pragma once

#include "color/view_lut.h"

/* Each is null unless its option is given. */
typedef struct {
    const char *config; /* a path; the default is $OCIO */
    const char *input_space, *output_space;
    HwOcioView view;
    const char *view_lut; /* a path */
} HwColorOptions;

/* Each member is null unless the options ask for it. */
typedef struct {
    char *input_space, *output_space;
    char *output_interop_id;  /* also null if the output space is not a built-in one */
    HwColorTransform *input;  /* to linear Rec. 709 */
    HwColorTransform *output; /* from linear Rec. 709 */
    HwViewLut *view;
    uint64_t digest; /* of the three transforms; 0 if there is none */
} HwColorManagement;

/* Returns where the value of the option `key` is stored, or null if it is not a color option. */
const char **hw_find_color_option(HwColorOptions *options, const char *key);
void hw_list_color_options(GPtrArray *keys);

/* `color` must be zeroed, and cleared even after a failure. Without any option, OpenColorIO is not loaded. */
[[nodiscard]] bool hw_init_color_management(HwColorManagement *color, const HwColorOptions *options, GError **error);
void hw_clear_color_management(HwColorManagement *color);
