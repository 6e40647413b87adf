/* What the shaders know of a shot as a whole. The values are coarse, so that the chunks of a shot agree on them. */
#pragma once

#include "core/vector_math.h"

/* A background that varies this much is not a plain backdrop. */
constexpr double HW_MAX_BACKGROUND_VARIATION = 0.04;

/* The light and the colors are as stored, before --exposure. */
typedef struct {
    double scale;       /* the camera's height above the ground, in scene units; 0 if there is no ground */
    double light_level; /* of the brighter surfaces, in whole stops from full sun */
    /* The 15th and 85th percentiles of the light in a high-key scene, whose shadows are bright; otherwise zeros. */
    double shadow_light, key_light;
    /* The mean absolute deviation of the background's square root, relative to its mean. */
    double background_variation;
    bool has_background_color; /* there is an opaque background that varies less than the maximum */
    HwVector background_color;
    bool fixed_background; /* its strokes are fixed to the screen, because some frames do not determine the pose */
    double exposure;       /* the stops of --exposure; set only in a G-buffer */
    bool has_view;         /* a view transform has mapped the colors to 0 to 1; set only in a G-buffer */
} HwSceneStatistics;
