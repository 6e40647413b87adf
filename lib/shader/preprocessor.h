/* Expands the directives and symbols of shader files into plain GLSL. shaders/README.md describes the language. */
#pragma once

#include "shader/symbols.h"

/* Appends api/prelude.glsl to `prelude`, and the pass's own code to `body`. The declarations of the resources that the
 * two read are the caller's job. `layer` is what the scope `Layer` refers to, or null. */
[[nodiscard]] bool hw_preprocess_pass(HwSymbolContext *context, const HwPassDeclaration *pass, const HwSection *layer,
                                      GString *prelude, GString *body, GError **error);
