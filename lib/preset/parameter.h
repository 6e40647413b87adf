/* A parameter's declaration. The parser, --set, the shaders and the manual's reference all derive from it. */
#pragma once

#include "preset/pragma.h"

typedef enum : int {
    HW_PARAMETER_NUMBER,
    HW_PARAMETER_INTEGER,
    HW_PARAMETER_BOOLEAN,
    HW_PARAMETER_COLOR,       /* #rrggbb, #rgb, or three sRGB numbers from 0 to 1 */
    HW_PARAMETER_ENUM,        /* one of `choices` */
    HW_PARAMETER_VECTOR,      /* exactly `count` numbers, from 2 to 4 */
    HW_PARAMETER_NUMBER_LIST, /* up to `count` */
    HW_PARAMETER_COLOR_LIST,  /* up to `count` */
    /* The text of the following types is never a call of keyframes() or mix(). */
    HW_PARAMETER_IMAGES,      /* up to `count` files, or one of `choices` */
    HW_PARAMETER_LUT,         /* a .cube file */
    HW_PARAMETER_MASK,        /* see mask/selector.h */
    HW_PARAMETER_LAYER_FILES, /* up to `count` shader files, each of which declares a layer type */
    HW_PARAMETER_TEXT,
    HW_PARAMETER_NEXT_LAYER,    /* the name of the layer before which this one is inserted */
    HW_PARAMETER_PARENT_PRESET, /* the preset that this file extends */
} HwParameterType;

/* How the files of an HW_PARAMETER_IMAGES become a texture array. */
typedef enum : int {
    HW_LAYOUT_COLOR,        /* one RGBA layer per file */
    HW_LAYOUT_TONES,        /* a tonal art map, with one tone per channel */
    HW_LAYOUT_CHANNELS,     /* four independent masks; an opaque alpha channel counts as absent */
    HW_LAYOUT_BUILTIN_ONLY, /* a lookup table, which no file can replace */
} HwImageLayout;

/* Which of keyframes() and mix() a parameter takes. */
typedef enum : int {
    HW_VARY_NONE,
    HW_VARY_TIME,    /* only keyframes() */
    HW_VARY_STEPPED, /* both; a mask gives patches of constant value, since a gradient would bend strokes */
    HW_VARY_SMOOTH,  /* both */
} HwVariation;

/* The most numbers in a list, counting three per color. */
constexpr int HW_MAX_VALUE_NUMBERS = 48;

typedef struct {
    char *name;
    HwParameterType type;
    char *default_text; /* as a user would type it */
    char *help;         /* without a final period */
    double min, max;
    char *unit; /* may be null; "px" is a pixel of a 1080-line image */
    int count;
    char **choices; /* may be null */
    HwImageLayout layout;
    HwVariation variation;
} HwParameter;

/* Parses `#pragma param NAME TYPE DEFAULT [ATTRIBUTE=VALUE]... HELP`. */
[[nodiscard]] HwParameter *hw_parse_parameter(const HwPragma *pragma, GError **error);
void hw_free_parameter(HwParameter *parameter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwParameter, hw_free_parameter)
