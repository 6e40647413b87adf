/* Converts strokes to the lines, cubics and circles of a vector file. */
#pragma once

#include "strokes/stroke_set.h"

typedef enum : int {
    HW_PATH_MOVE,
    HW_PATH_LINE,
    HW_PATH_CUBIC,
    HW_PATH_CLOSE,
    HW_PATH_CIRCLE, /* a whole subpath; `end` is its center, and both numbers of the first handle its radius */
} HwPathVerb;

typedef struct {
    HwPathVerb verb;
    HwPoint end, handles[2];
} HwPathCommand;

typedef struct {
    float width; /* of its line; 0 if it is filled, by the nonzero rule */
    unsigned first_command, command_count;
} HwPath;

typedef struct {
    GArray *paths;    /* HwPath */
    GArray *commands; /* HwPathCommand */
} HwPathList;

HwPathList hw_create_path_list(void);
void hw_clear_path_list(HwPathList *list);

/* Adds a path for each stroke: its center line if its width is about constant, and otherwise its filled outline. */
void hw_add_line_paths(HwPathList *list, const HwStrokeSet *lines);

/* Adds a filled path for each region of hw_trace_regions. */
void hw_add_region_paths(HwPathList *list, const HwStrokeSet *regions);

/* Returns whether a region without holes is a small disk, and sets its center and radius. */
bool hw_fit_dot(const HwStrokeSet *regions, unsigned index, HwPoint *center, float *radius);

/* Cuts off the parts of strokes that are outside the image or narrower than `min_width`. */
void hw_trim_strokes(HwStrokeSet *set, float min_width);
