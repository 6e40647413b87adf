/* Applies the user's view transform, so that every layer draws the colors that the artist saw. */
#pragma once

#include "gbuffer/conversion.h"

/* Transforms the beauty, the albedo and their diffuse product, and sets the light that gives that product. The row's
 * shading must be complete. */
void hw_apply_view(const HwConversion *conversion, HwRow *row);

/* Transforms the colors of `scene`, whose exposure must be set. */
void hw_apply_view_to_scene(const HwViewLut *view, HwSceneStatistics *scene);
