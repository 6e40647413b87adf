#include "shot/exposure_curve.h"

#include "core/digest.h"
#include "shot/convention_options.h"

bool hw_parse_exposure_curve(const char *text, double max_stops, HwExposureCurve *curve, GError **error) {
    hw_clear_exposure_curve(curve);
    const HwKeyframes *keyframes = curve->keyframes = hw_parse_keyframes(text, error);
    if (!keyframes)
        return false;
    curve->stops = g_new0(double, keyframes->frames->len);
    for (unsigned i = 0; i < keyframes->frames->len; i++) {
        if (!hw_parse_option_number(keyframes->texts[i], -max_stops, max_stops, &curve->stops[i], error)) {
            g_prefix_error(error, "at frame %d: ", g_array_index(keyframes->frames, int, i));
            return false;
        }
    }
    return true;
}

double hw_sample_exposure_curve(const HwExposureCurve *curve, int frame) {
    if (!curve->keyframes)
        return 0;
    double next_weight = 0;
    const double *stops = curve->stops + hw_locate_keyframe(curve->keyframes, frame, &next_weight);
    return next_weight > 0 ? stops[0] + (stops[1] - stops[0]) * next_weight : stops[0];
}

uint64_t hw_digest_exposure_curve(uint64_t digest, const HwExposureCurve *curve) {
    if (!curve->keyframes)
        return digest;
    digest = hw_digest_keyframe_timing(digest, curve->keyframes);
    return hw_digest_bytes(digest, curve->stops, curve->keyframes->frames->len * sizeof(double));
}

void hw_clear_exposure_curve(HwExposureCurve *curve) {
    g_clear_pointer(&curve->keyframes, hw_free_keyframes);
    g_clear_pointer(&curve->stops, g_free);
}
