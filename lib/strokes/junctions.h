/* A ridge detector loses a line shortly before it meets another. This extends the fitted strokes to where they meet. */
#pragma once

#include "strokes/stroke_set.h"

/* Closes corners, and ends strokes on those that they run into or on the image's border. Sets `is_attached`.
 * `closure`, from 0 to 1, scales how far an end may move. */
void hw_close_junctions(HwStrokeSet *set, float closure);
