/* Renders frames as SVG or PDF files. */
#pragma once

#include "output/format.h"
#include "render/renderer.h"

typedef struct HwVectorOutput HwVectorOutput;

/* Appends the presets that it needs to `presets`, which is also `spec->presets`, and sets the size in `spec` to that at
 * which the layers are traced. `format` and the presets must outlive the result. */
[[nodiscard]] HwVectorOutput *hw_create_vector_output(const HwFormat *format, GPtrArray *presets, HwRenderSpec *spec,
                                                      int thread_count, GError **error);

/* Renders the uploaded G-buffer with one of the original presets, and returns the file's contents. */
[[nodiscard]] GBytes *hw_render_drawing(HwVectorOutput *output, HwRenderer *renderer, unsigned preset_index, int frame,
                                        const char *comment, GError **error);

/* Chains the page's layout and the layers' names to `digest`. The preset's own digest has neither. */
uint64_t hw_digest_drawing_layout(const HwVectorOutput *output, unsigned preset_index, uint64_t digest);

/* Summed over the drawings of a preset. */
typedef struct {
    uint64_t path_count;
    double pen_down_mm, pen_up_mm; /* only for a plotter */
} HwDrawingTotals;

HwDrawingTotals hw_get_drawing_totals(const HwVectorOutput *output, unsigned preset_index);

void hw_free_vector_output(HwVectorOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwVectorOutput, hw_free_vector_output)
