/* The copies of a preset that a vector drawing is traced from: each shows one layer in black on white. */
#pragma once

#include "preset/preset.h"

typedef enum : int {
    HW_TRACE_OUTLINE, /* the renderer has its strokes */
    HW_TRACE_LINES,
    HW_TRACE_REGIONS,
    HW_TRACE_DOTS, /* regions, most of which a pen draws with one touch */
} HwTraceMethod;

typedef struct {
    const HwSection *section;
    HwTraceMethod method;
    unsigned first_variant, variant_count; /* crossing strokes are traced one direction at a time */
} HwVectorLayer;

typedef struct {
    GArray *layers;             /* HwVectorLayer, from the bottom */
    GPtrArray *variants;        /* HwPreset; the last shows the paper and the layers that are not traced */
    GString *image_layer_names; /* of those layers, separated by commas */
} HwVectorLayers;

/* The preset must outlive the result. */
[[nodiscard]] HwVectorLayers *hw_list_vector_layers(const HwPreset *preset, GError **error);
void hw_free_vector_layers(HwVectorLayers *layers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwVectorLayers, hw_free_vector_layers)
