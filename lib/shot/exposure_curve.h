/* The value of --exposure if it has keyframes. */
#pragma once

#include "core/keyframes.h"

typedef struct {
    HwKeyframes *keyframes; /* null if the exposure is constant */
    double *stops;          /* one per key */
} HwExposureCurve;

/* `text` must satisfy hw_is_call(text, "keyframes"). Replaces `curve`, which must be cleared also after a failure. */
[[nodiscard]] bool hw_parse_exposure_curve(const char *text, double max_stops, HwExposureCurve *curve, GError **error);

/* Returns stops; 0 without keyframes. */
double hw_sample_exposure_curve(const HwExposureCurve *curve, int frame);

/* Chains the keys, if there are any, to `digest`. */
uint64_t hw_digest_exposure_curve(uint64_t digest, const HwExposureCurve *curve);

void hw_clear_exposure_curve(HwExposureCurve *curve);
