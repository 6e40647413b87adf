/* The section types that the embedded shader files declare with #pragma settings, layer and param. */
#pragma once

#include "preset/parameter.h"

typedef enum : int {
    HW_STAGE_SETTINGS, /* not a layer: every preset has one such section, and `[paper]` is `Paper.key` in GLSL */
    HW_STAGE_DRY,      /* a layer that is composited over the image or multiplies it */
    HW_STAGE_WET,      /* a layer of pigment; the wet layers are summed, then dried together */
    HW_STAGE_LIGHTING, /* a layer that draws nothing, and only exports render targets */
    HW_STAGE_MASK,     /* not a layer: a named mask */
} HwBlendStage;

typedef struct {
    char *path, *text;
} HwShaderSource;

typedef struct {
    char *name;
    HwBlendStage stage;
    char *help;
    const char *path;             /* of the shader file that declares it */
    GPtrArray *parameters;        /* HwParameter: its own, then those that all layers of its stage have */
    unsigned own_parameter_count; /* the first of `parameters` */
    GPtrArray *sources; /* of a user's type, HwShaderSource: its file, then those that it includes; else null */
} HwSectionType;

/* Returns the HwSectionTypes, which live as long as the process: [preset], the other settings, [mask], then the layers.
 */
const GPtrArray *hw_get_section_types(void);

/* Searches the built-in types, then `user_types`, which may be null. Fails with a spelling suggestion. */
[[nodiscard]] const HwSectionType *hw_find_section_type(const char *name, const GPtrArray *user_types, GError **error);

/* Parses the declarations of a user's layer type, which keeps a reference to `sources`. */
[[nodiscard]] HwSectionType *hw_parse_layer_type(GPtrArray *sources, GError **error);
HwSectionType *hw_ref_layer_type(HwSectionType *type);
void hw_unref_layer_type(HwSectionType *type);

/* Returns the HwParameters that every layer of `stage` has. */
const GPtrArray *hw_get_common_parameters(HwBlendStage stage);
