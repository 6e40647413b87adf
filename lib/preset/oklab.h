/* Interpolation of colors in Oklab, which is perceptually uniform. */
#pragma once

/* Moves the sRGB `color` toward `other` by `weight`. All components are from 0 to 1. */
void hw_interpolate_color(double color[3], const double other[3], double weight);
