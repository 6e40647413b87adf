/* A parameter's parsed value. */
#pragma once

#include "core/keyframes.h"
#include "preset/parameter.h"

/* Starts the name of a generated texture, in place of a path. */
#define HW_BUILTIN_PREFIX "builtin:"

typedef struct HwValue HwValue;

struct HwValue {
    const HwParameter *parameter;
    char *text;       /* as typed but unquoted, with absolute paths; an enum is in lower case */
    GArray *numbers;  /* doubles: three per color, one for a boolean; with `operands`, those of the first */
    char **files;     /* of images or a LUT; otherwise null */
    char *origin;     /* where the user changed it, such as "my.ini:3"; otherwise null */
    bool is_override; /* it was changed after the preset was loaded, as by --set */
    bool is_in_file;  /* a user's file has its key, with a changed value or not */

    bool is_millimeters; /* a length whose number is in mm; see hw_sample_value */
    GArray *terms;       /* of a mask, its HwSelectorTerms; otherwise null */

    /* See preset/animation.h. */
    GPtrArray *operands;    /* HwValue: one per key, or the outside and inside of a mix; otherwise null */
    HwKeyframes *keyframes; /* of keyframes(); otherwise null */
    HwValue *mask;          /* of mix(); otherwise null */
    GPtrArray *masks;       /* HwValue: the different masks of it and its operands */
    bool is_keyed;          /* it or an operand has keyframes */
};

/* Relative paths start at `directory`, or at the current directory if that is null. */
[[nodiscard]] HwValue *hw_parse_value(const HwParameter *parameter, const char *text, const char *directory,
                                      GError **error);

/* Returns the value as it is written after `key =`. Free with g_free. */
char *hw_format_value(const HwValue *value);

/* A value does not change once it is in a preset, so copies of the preset share it. */
HwValue *hw_ref_value(HwValue *value);
/* Releases one reference. */
void hw_free_value(HwValue *value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwValue, hw_free_value)
