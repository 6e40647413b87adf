/* The open images of one frame, and the channels of a layer in them. */
#pragma once

#include "color/transform.h"
#include "input/channel_groups.h"

typedef struct {
    int number;
    GPtrArray *images; /* HwImageFile, by source index */
    GPtrArray *layers; /* an array of HwChannelGroup, by source index */
} HwFrame;

HwFrame *hw_create_frame(int number);

/* Adds the image of the next source. Takes ownership of `image`. Fails if its size differs from that of `reference`,
 * which is null for a mask. */
[[nodiscard]] bool hw_add_frame_image(HwFrame *frame, HwImageFile *image, const HwFrame *reference, GError **error);

static inline HwImageFile *hw_get_frame_image(const HwFrame *frame, int source) {
    return frame->images->pdata[source];
}

static inline const GPtrArray *hw_get_frame_layers(const HwFrame *frame, int source) {
    return frame->layers->pdata[source];
}

void hw_free_frame(HwFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwFrame, hw_free_frame)

/* One layer of an open frame. It borrows from the frame. */
typedef struct {
    int source;
    HwImageFile *image; /* null if there is no such layer */
    int channels[4];    /* indices into the image's channels, as in HwChannelGroup */
    float color_gain;   /* hw_read_color_row multiplies by it */
    bool needs_color_matrix;
    HwMatrix to_rec709;
    const HwColorTransform *color_transform; /* replaces the color tags; may be null */
} HwChannelBinding;

/* `layer` may be null, which gives a binding without an image. */
HwChannelBinding hw_bind_channels(const HwFrame *frame, int source, const char *layer);

static inline HwSampleType hw_get_sample_type(const HwChannelBinding *binding) {
    return hw_get_channel(binding->image, binding->channels[0])->type;
}
