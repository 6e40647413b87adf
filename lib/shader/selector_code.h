/* Generates the GLSL for the selector terms that shaders/mask/selector.glsl evaluates. */
#pragma once

#include "shader/symbols.h"

/* Makes the mask an input of the pass, and returns its GLSL name. Free with g_free. */
[[nodiscard]] char *hw_bind_mask(HwSymbolContext *context, const HwValue *mask, GError **error);

/* Appends `Selector.coverage`: the union of the terms of `context->selector` at TEXEL, as a Quad. */
[[nodiscard]] bool hw_append_selector_coverage(GString *text, HwSymbolContext *context, GError **error);

/* Evaluates `Selector.PREFIX`: whether `context->selector` has a term with that prefix. */
bool hw_has_selector_term(const HwSymbolContext *context, const char *prefix);
