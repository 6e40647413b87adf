/* Resolves symbols such as `Layer.width`, `GBuffer.normal` and `Target.tone`. shaders/README.md lists them. */
#pragma once

#include "preset/animation.h"
#include "shader/library.h"
#include "shader/render_spec.h"
#include "shader/uniforms.h"

/* Each makes a resource an input of the pass, and returns its GLSL name, to be freed with g_free. */
typedef struct {
    char *(*bind_plane)(void *data, HwPlane plane);
    char *(*bind_target)(void *data, const HwTargetDeclaration *target, const HwSection *layer, const HwValue *selector,
                         GError **error);
    char *(*bind_texture)(void *data, const HwValue *value, GError **error); /* images or a LUT */
    char *(*bind_matte)(void *data, const char *selector);                   /* which has no shader terms */
} HwResourceBinder;

/* What the values that an expression reads depend on. */
typedef struct {
    GPtrArray *masks; /* HwValue */
    bool is_keyed, is_stepped;
    uint64_t digest; /* of their texts */
} HwDependencies;

/* What the symbols of one pass refer to, and what they were found to read. */
typedef struct {
    const HwRenderSpec *spec;
    const HwPreset *preset;
    const HwShaderLibrary *library;
    const HwResourceBinder *binder;
    void *binder_data;
    const double *grid_extent;       /* the width and height of the pass, in texels */
    bool is_tile;                    /* its grid does not span the image */
    const HwValue *selector;         /* what the scope `Selector` refers to; may be null */
    const HwSection *previous_layer; /* in draw code, the one that is drawn before; may be null */
    HwSamplePoint point;             /* without masks, a mix() gives the operand of the greater magnitude */

    HwUniforms *uniforms;
    GArray *keyed_uniforms, *conditions; /* gain HwKeyedExpressions: see shader/varying.h */
    GHashTable *read_values;             /* gains each HwValue that is read; may be null */
    HwDependencies *dependencies;        /* of the expression that is being evaluated; may be null */
    bool reads_camera, reads_frame;
} HwSymbolContext;

typedef struct {
    const char *scope, *key; /* as in Scope.key */
    const HwSection *layer;  /* what the scope `Layer` refers to; may be null */
} HwSymbol;

/* Appends the symbol's GLSL expression. */
[[nodiscard]] bool hw_append_symbol(GString *text, HwSymbolContext *context, HwSymbol symbol, GError **error);

/* Evaluates a symbol on the host. With a `choice`, the result is 1 if the symbol equals it, and 0 if not. A symbol that
 * has no numbers gives 1 if it is set, and 0 if not. */
[[nodiscard]] bool hw_evaluate_symbol(HwSymbolContext *context, HwSymbol symbol, const char *choice, HwConstant *result,
                                      GError **error);
