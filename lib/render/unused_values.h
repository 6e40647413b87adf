/* Warns about values that the user changed, but that have no effect. */
#pragma once

#include "render/render_graph.h"

void hw_warn_about_unused_values(const HwRenderSpec *spec, const HwRenderGraph *graph);
