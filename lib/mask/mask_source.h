/* A selector that is bound to a shot: the source and layer that each term reads. It is valid for all frames. */
#pragma once

#include "mask/selector.h"
#include "passes/pass_bindings.h"

typedef struct {
    HwSelectorTermType type; /* never HW_TERM_NAME */
    double min, max;
    int source;
    const char *layer; /* null if the term reads no layer; owned by the HwPassBindings */
} HwMaskTerm;

typedef struct {
    GArray *terms;                   /* HwMaskTerm */
    GPtrArray *cryptomatte_patterns; /* strings */
    uint64_t selector_digest;
} HwMaskSource;

/* Adds the selector's images to `bindings`. Fails if the shot lacks a pass that a term needs. */
[[nodiscard]] HwMaskSource *hw_create_mask_source(const char *selector, HwPassBindings *bindings, GError **error);

/* Digests the selector and the images that its terms read. `image_digests` has one item for each source. */
uint64_t hw_digest_mask_source(const HwMaskSource *mask_source, const uint64_t *image_digests);

void hw_free_mask_source(HwMaskSource *mask_source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwMaskSource, hw_free_mask_source)
