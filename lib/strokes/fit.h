/* Removes the pixel grid's noise from chains. */
#pragma once

#include "strokes/stroke_set.h"

/* Moves the vertices of each stroke onto a line or an elliptical arc, or onto a smooth blend of several.
 * `straightness`, from 0 to 1, raises the tolerance of a line. */
void hw_fit_strokes(HwStrokeSet *set, float straightness);

/* Rotates each short, straight stroke to the direction of a long one nearby, if that is within its uncertainty. */
void hw_align_short_lines(HwStrokeSet *set, float straightness);
