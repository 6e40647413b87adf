/* The function from a value of the depth pass to a depth. */
#pragma once

#include <math.h>

/* depth = offset + gain * value ^ exponent, or the reciprocal of that. */
typedef struct {
    double offset, gain;
    double exponent; /* 0.5, 1 or 2 */
    bool reciprocal;
    bool radial; /* the depth is the distance from the eye, not along the view axis; only for a pinhole */
} HwDepthMapping;

/* Returns the depth before any reciprocal. */
static inline double hw_map_stored_depth(const HwDepthMapping *mapping, double value) {
    double linear = mapping->exponent == 1 ? value : mapping->exponent == 2 ? value * value : sqrt(value);
    return mapping->offset + mapping->gain * linear;
}
