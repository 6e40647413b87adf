/* One thread's sliding window over the rows of a frame. Each row passes all stages while it is in the cache:
 * decode, denoise the depth, classify the background, and reconstruct the shading. */
#pragma once

#include "gbuffer/conversion.h"

typedef struct HwRowPipeline HwRowPipeline;

/* `conversion` and `reader` must outlive the pipeline. */
HwRowPipeline *hw_create_row_pipeline(const HwConversion *conversion, HwPassReader *reader);
void hw_free_row_pipeline(HwRowPipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwRowPipeline, hw_free_row_pipeline)

/* Discards the window, and continues at row `y`. Results do not depend on where a pipeline starts. */
void hw_seek_row_pipeline(HwRowPipeline *pipeline, int y);

/* Returns the finished row `y`. It may be at most one row before the last one returned, and stays valid that long. */
HwRow *hw_get_finished_row(HwRowPipeline *pipeline, int y);
