/* The host pass of shaders/layers/outline.glsl: downloads the segments, and uploads the rasterized strokes. */
#pragma once

#include "render/render_graph.h"
#include "strokes/stroke_set.h"

typedef struct HwOutlinePass HwOutlinePass;

HwOutlinePass *hw_create_outline_pass(void);

/* Binds an input or the output of the pass. Both arguments must outlive it. */
void hw_attach_outline_texture(HwOutlinePass *pass, const HwResource *resource, const HwGpuTexture *texture);

/* Returns the seconds that it took, without the wait for its inputs. */
double hw_run_outline_pass(HwOutlinePass *pass);

/* Returns the strokes of the last run, in output pixels. */
const HwStrokeSet *hw_get_outline_strokes(const HwOutlinePass *pass);

void hw_free_outline_pass(HwOutlinePass *pass);
