/* Links the points of a ridge detector into chains without corners. */
#pragma once

#include "strokes/stroke_set.h"

/* Takes a set in which each stroke is one point, about 2 pixels from the next on its ridge. Moves the
 * isolated points to the result. */
HwStrokeSet hw_link_points(HwStrokeSet *set);

void hw_split_at_corners(HwStrokeSet *set);

/* Joins chains that continue each other across a gap of at most `max_gap` pixels, as at a junction. */
void hw_bridge_gaps(HwStrokeSet *set, float max_gap);
