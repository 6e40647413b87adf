#include "render/outline_pass.h"

#include "core/clock.h"
#include "core/digest.h"
#include "core/limits.h"
#include "strokes/outline.h"

#include <string.h>

typedef enum : int { SEGMENTS, STYLE, ATTRIBUTES, DISPLACEMENT, INK, BINDING_COUNT } BindingIndex;

typedef struct {
    const HwResource *resource; /* null for an input that the layer does not need */
    const HwGpuTexture *texture;
    HwStagingBuffer staging;
} Binding;

struct HwOutlinePass {
    Binding bindings[BINDING_COUNT];
    uint64_t segments_digest; /* of those that `traced` comes from; a still keeps them while its wobble changes */
    HwStrokeSet traced, styled;
    uint8_t *ink;
};

HwOutlinePass *hw_create_outline_pass(void) {
    return g_new0(HwOutlinePass, 1);
}

void hw_attach_outline_texture(HwOutlinePass *pass, const HwResource *resource, const HwGpuTexture *texture) {
    static const char *const NAMES[BINDING_COUNT] = {"outline_segments", "outline_style", "outline_attributes",
                                                     "outline_displacement", "outline_ink"};
    for (int i = 0; i < BINDING_COUNT; i++)
        if (g_str_equal(resource->name, NAMES[i]))
            pass->bindings[i] = (Binding){resource, texture};
}

static HwTexelGrid download_grid(Binding *binding) {
    if (!binding->resource)
        return (HwTexelGrid){};
    const double *extent = binding->resource->extent;
    return (HwTexelGrid){hw_download_texels(&binding->staging, binding->texture),
                         binding->texture->width,
                         binding->texture->height,
                         {(float)extent[0], (float)extent[1]}};
}

double hw_run_outline_pass(HwOutlinePass *pass) {
    HwTexelGrid grids[INK];
    for (int i = 0; i < INK; i++)
        grids[i] = download_grid(&pass->bindings[i]);
    double start_time = hw_get_monotonic_seconds();
    const HwOutlineStyle *style = grids[STYLE].texels;
    const HwTexelGrid *segments = &grids[SEGMENTS];
    uint64_t digest = hw_digest_bytes(0, segments->texels, sizeof(uint32_t) * segments->width * segments->height);
    digest = hw_digest_bytes(digest, (float[]){style->closure, style->straightness}, sizeof(float[2]));
    if (digest != pass->segments_digest)
        hw_replace_stroke_set(&pass->traced, hw_trace_outline(segments, style));
    pass->segments_digest = digest;
    hw_replace_stroke_set(&pass->styled,
                          hw_style_outline(&pass->traced, style, &grids[ATTRIBUTES], &grids[DISPLACEMENT]));

    const HwGpuTexture *texture = pass->bindings[INK].texture;
    size_t size = sizeof(uint32_t) * texture->width * texture->height + HW_QUAD_PADDING;
    if (!pass->ink)
        pass->ink = g_malloc(size);
    memset(pass->ink, 0, size);
    hw_rasterize_strokes(&pass->styled, style->level, &(HwQuadImage){pass->ink, texture->width, texture->height});
    hw_upload_gpu_texture(texture, 0, pass->ink);
    if (size > HW_MAX_RETAINED_BYTES)
        g_clear_pointer(&pass->ink, g_free);
    return hw_get_monotonic_seconds() - start_time;
}

const HwStrokeSet *hw_get_outline_strokes(const HwOutlinePass *pass) {
    return &pass->styled;
}

void hw_free_outline_pass(HwOutlinePass *pass) {
    for (int i = 0; i < BINDING_COUNT; i++)
        hw_clear_staging_buffer(&pass->bindings[i].staging);
    hw_clear_stroke_set(&pass->traced);
    hw_clear_stroke_set(&pass->styled);
    g_free(pass->ink);
    g_free(pass);
}
