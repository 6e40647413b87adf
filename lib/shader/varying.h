/* Turns host expressions into GLSL variables. One that reads keyframes becomes a uniform that is set for each frame.
 * One that reads mix() is evaluated with each mask at 0 and at 1, and the shader interpolates between the results. */
#pragma once

#include "shader/symbols.h"

/* An expression that reads keyframes, with all that is needed to evaluate it for another frame. */
typedef struct {
    char *text;
    const HwPreset *preset;
    const HwShaderLibrary *library;
    const HwSection *layer;
    double grid_extent[2];
    GPtrArray *masks; /* these two as in HwSamplePoint */
    unsigned corner;

    unsigned uniform_offset; /* of a uniform: its index in HwUniforms.values */
    bool is_condition;       /* of an #if, whose result is 0 or 1 */
    HwConstant result;       /* of an #if or a specialize(): what the source was generated for */
} HwKeyedExpression;

/* Returns an empty array of HwKeyedExpression. */
GArray *hw_create_keyed_expression_list(void);

HwConstant hw_evaluate_keyed_expression(const HwKeyedExpression *expression, const HwRenderSpec *spec, int frame);

/* The following evaluate the expression at `*text` and advance `*text` past it, as hw_evaluate_expression does. */

/* Appends the name of a variable that holds the result, and that starts with `label`. With `is_float`, integers are
 * converted. */
[[nodiscard]] bool hw_append_expression_variable(GString *output, HwSymbolContext *context, const char **text,
                                                 const HwSection *layer, const char *label, bool is_float,
                                                 GError **error);

/* For a result that becomes part of the source. If it depends on the frame, it is added to `context->conditions`. */
[[nodiscard]] bool hw_evaluate_structural_expression(HwSymbolContext *context, const char **text,
                                                     const HwSection *layer, bool is_condition, HwConstant *result,
                                                     GError **error);
