/* Measures the scale, the light and the background of one frame. */
#pragma once

#include "analysis/decode_parameters.h"
#include "analysis/sample_grid.h"
#include "analysis/scene_statistics.h"

typedef struct {
    HwSceneStatistics statistics;
    double geometry_fraction;  /* of the samples */
    double suggested_exposure; /* in stops and a multiple of 0.5: the brighter surfaces then count as sunlit */
    bool has_light;            /* else the statistics of the light are zeros */
    bool has_background;       /* the same for the background */
} HwSceneMeasurement;

/* `parameters` must be complete. */
HwSceneMeasurement hw_measure_scene(const HwSampleGrid *grid, const HwDecodeParameters *parameters);
