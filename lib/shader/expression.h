/* Evaluates expressions of parameters and sizes on the host: for #if, precompute() and specialize(). */
#pragma once

#include "shader/symbols.h"

/* Evaluates the expression at `*text`, and advances `*text` past it. `layer` is what the scope `Layer` refers to, or
 * null. Operators and functions work component by component, and broadcast scalars. */
[[nodiscard]] bool hw_evaluate_expression(HwSymbolContext *context, const char **text, const HwSection *layer,
                                          HwConstant *result, GError **error);

/* Returns whether any component is nonzero; an array is always true. */
bool hw_is_constant_true(const HwConstant *constant);
