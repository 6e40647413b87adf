/* The compute passes of a run's presets, and the resources between them. Building it needs no device. */
#pragma once

#include "gpu/gpu_texture.h"
#include "shader/varying.h"
#include "texture/texture.h"

typedef struct HwComputePass HwComputePass;

typedef enum : int { HW_RESOURCE_PLANE, HW_RESOURCE_MASK, HW_RESOURCE_TEXTURE, HW_RESOURCE_TARGET } HwResourceType;

typedef struct {
    HwResourceType type;
    unsigned id;              /* its index in the graph */
    const char *name;         /* for GLSL; not unique */
    HwGpuTexture description; /* without a handle */
    HwGrid grid;
    double extent[2]; /* the texels that span the image; the texture's size is this, rounded up */

    int source_index;              /* of a plane, its HwPlane; of a mask, its index in HwRequiredInputs */
    HwTexture *texture;            /* of a texture */
    const HwComputePass *producer; /* of a target */
    const HwChannelLayout *layout; /* of a target */
} HwResource;

struct HwComputePass {
    unsigned id; /* its index in the graph */
    const HwPassDeclaration *declaration;
    const HwShaderLibrary *library; /* null unless the preset has its own layer types */
    HwUniforms *uniforms;
    GArray *keyed_uniforms;      /* HwKeyedExpression */
    char *source;                /* GLSL */
    double extent[2];            /* of its grid */
    GPtrArray *inputs, *outputs; /* HwResource */
    unsigned last_preset_index;  /* of the presets that use it */
    bool depends_on_gbuffer, depends_on_wobble;
};

/* A keyed value can take a shader across an #if, so a preset may have different passes in different frames. */
typedef struct {
    int first_frame; /* the first segment also covers earlier frames */
    const HwComputePass *output_pass;
} HwSegment;

typedef struct {
    GPtrArray *resources;
    GPtrArray *passes;    /* each comes after the producers of its inputs */
    GPtrArray *segments;  /* for each preset, a GArray of HwSegment in ascending order */
    GPtrArray *libraries; /* HwShaderLibrary */
    HwRequiredInputs required_inputs;
    GHashTable *read_values;     /* the set of HwValues that a shader reads */
    GHashTable *value_resources; /* from each image or LUT value that is read to its HwResource */
} HwRenderGraph;

[[nodiscard]] HwRenderGraph *hw_build_render_graph(const HwRenderSpec *spec, GError **error);
void hw_free_render_graph(HwRenderGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwRenderGraph, hw_free_render_graph)

const HwComputePass *hw_get_output_pass(const HwRenderGraph *graph, unsigned preset_index, int frame);

/* Returns the name of the pass's first target. */
const char *hw_get_pass_name(const HwComputePass *pass);
