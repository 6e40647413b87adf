/* Generates the GLSL declarations of a pass's grid, inputs and outputs, which api/texture_access.glsl builds on. */
#pragma once

#include "render/render_graph.h"

/* Returns the size of a texture that covers `extent` texels. */
int hw_count_texels(double extent);

/* Returns the GLSL name of an input. Free with g_free. */
char *hw_format_input_name(const HwComputePass *pass, unsigned input_index);

/* Returns the declarations, `prelude` and `body` as one shader. Fails if the pass has too many inputs. */
[[nodiscard]] char *hw_assemble_pass_source(const HwComputePass *pass, const char *prelude, const char *body,
                                            GError **error);
