/* Restores the surfaces behind glass. The ordinary passes end at the first surface, but a denoiser's albedo and normal
 * passes follow smooth transmission and reflection. */
#pragma once

#include "gbuffer/conversion.h"

/* Makes glass and flat mirrors diffuse, with the albedo, light and creases of what they show. Their depth stays, so
 * they keep their outlines and strokes stay on them. The shading of `row` must be complete, and `below` unchanged. */
void hw_see_through_glass(const HwConversion *conversion, const HwRow *above, HwRow *row, const HwRow *below);
