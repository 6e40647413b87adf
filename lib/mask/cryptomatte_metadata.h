/* The Cryptomattes that a frame's headers declare, and their manifests. */
#pragma once

#include "passes/frame.h"

/* One Cryptomatte type, such as objects or materials. It borrows from its frame. */
typedef struct {
    const HwImageFile *image;
    const char *name;       /* such as ViewLayer.CryptoObject */
    char *attribute_prefix; /* cryptomatte/KEY/ */
    GArray *layers;         /* HwChannelBinding of NAME00, NAME01...; each has two ranks of id and coverage */
} HwCryptomatteType;

/* Returns the HwCryptomatteTypes of `view_layer`, or of all view layers if it is empty. */
GPtrArray *hw_list_cryptomatte_types(const HwFrame *frame, const char *view_layer);

/* Returns an object from names to hexadecimal ids, or null if there is no valid manifest. */
json_t *hw_load_cryptomatte_manifest(const HwCryptomatteType *type);

/* Returns an object from each type's name to the array of names in its manifest. */
json_t *hw_describe_cryptomattes(const HwFrame *frame, const char *view_layer);

/* Adds the paths of the frame's sidecar manifests. */
void hw_list_cryptomatte_sidecars(const HwFrame *frame, GStrvBuilder *paths);
