/* A still whose passes are arrays of floats in memory. Normals and positions are in a right-handed world with Z up,
 * the depth is planar, and the light excludes the albedo. */
#pragma once

#include "camera/camera.h"
#include "shot/shot.h"

typedef struct {
    const float *data;                  /* null if the pass is absent */
    ptrdiff_t pixel_stride, row_stride; /* in floats */
} HwMemoryPass;

/* A selector refers to it as NAME, which may have wildcards, or as pass:NAME. */
typedef struct {
    const char *name;
    HwMemoryPass pixels; /* one component */
} HwMemoryMask;

typedef struct {
    int width, height;
    HwMemoryPass normal, position, rest, albedo, light, indirect, beauty; /* three components */
    HwMemoryPass uv;                                                      /* two */
    HwMemoryPass depth, shadow, id, alpha;                                /* one; `alpha` is the beauty's */
    const HwMemoryMask *masks;
    int mask_count;
    double exposure;        /* stops */
    const HwCamera *camera; /* null: it is fitted to the passes */
    const char *profile;    /* JSON, as "profile" in a shot file; may be null */
} HwMemoryFrame;

/* The pixels are not copied, and must outlive the shot. `warnings` may be null. */
[[nodiscard]] HwShot *hw_open_memory_shot(const HwMemoryFrame *frame, HwWarnings *warnings, GError **error);
