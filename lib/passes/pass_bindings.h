/* The source and layer that hold each pass of a shot. pass_discovery.h finds them. */
#pragma once

#include "color/color_management.h"
#include "input/source.h"
#include "passes/frame.h"
#include "passes/pass_names.h"

typedef struct {
    int source;
    char *layer;          /* null if the shot lacks the pass; empty for bare R, G, B and A */
    bool includes_albedo; /* of a light pass */
    float gray_albedo;    /* as in HwPassMatch */
    bool is_mist;         /* the depth is Blender's Mist pass */
    bool is_native;       /* it is known to follow Blender's conventions: no compositor or converter has touched it */
} HwPassBinding;

typedef struct {
    GPtrArray *sources; /* HwSource: first those of the passes, then the mask images */
    int pass_source_count;
    int named_mask_source; /* the source whose layers are masks that are selected by name; -1 if there is none */
    HwPassBinding passes[HW_PASS_COUNT];
    HwSourceRenderer renderer;
    char *view_layer;            /* empty if there is none */
    char *stereo_view;           /* null if the shot is not stereo */
    int width, height;           /* in stored pixels */
    double pixel_aspect_ratio;   /* width / height of a pixel */
    GArray *frames;              /* int: the frames to read. A still has one. */
    int first_frame, last_frame; /* the range on disk */
    bool is_still;
    HwColorManagement color;
    HwFrame *reference_frame; /* the first of `frames`; all others must have its size and passes */
} HwPassBindings;

/* Returns bindings without sources. Add the sources of the passes, then call hw_open_reference_frame. */
HwPassBindings *hw_create_pass_bindings(void);

/* Sets the frames, the size and the reference frame. `frames` may be null, for the whole range on disk. `stereo_view`
 * may be null, for the default view. Fails if a source lacks one of the frames. */
[[nodiscard]] bool hw_open_reference_frame(HwPassBindings *bindings, const GArray *frames, const char *stereo_view,
                                           GError **error);

static inline HwSource *hw_get_bound_source(const HwPassBindings *bindings, int index) {
    return bindings->sources->pdata[index];
}

static inline bool hw_has_pass(const HwPassBindings *bindings, HwPass pass) {
    return bindings->passes[pass].layer != nullptr;
}

/* Returns the names of the stereo views, the default first, or null if the shot is not stereo. */
const GPtrArray *hw_get_stereo_views(const HwPassBindings *bindings);

/* Adds an image, sequence or video of any size. Returns its source index, or -1. */
[[nodiscard]] int hw_add_mask_image(HwPassBindings *bindings, const char *path, GError **error);
void hw_remove_mask_images(HwPassBindings *bindings);

/* Opens an image of each source. Fails unless they match the reference frame. Thread-safe. */
[[nodiscard]] HwFrame *hw_open_frame(const HwPassBindings *bindings, int number, GError **error);

HwChannelBinding hw_bind_pass_channels(const HwPassBindings *bindings, const HwFrame *frame, HwPass pass);

/* Returns the color space of the beauty, or else of the albedo or light; null if there is none of them. `is_assumed`
 * says that neither an option nor a tag states it. Free with g_free. */
char *hw_describe_pass_color_space(const HwPassBindings *bindings, bool *is_assumed);

void hw_free_pass_bindings(HwPassBindings *bindings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwPassBindings, hw_free_pass_bindings)
