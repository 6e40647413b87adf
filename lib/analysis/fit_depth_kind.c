#include "analysis/fit_depth_kind.h"

#include "analysis/depth_kind.h"
#include "analysis/surface_samples.h"
#include "camera/normal_fit.h"
#include "camera/quantile.h"

/* Ends the search. */
constexpr double SUFFICIENT_COST = 0.02;

/* In image widths: 5.4 mm and 540 mm on a 36 mm sensor. */
constexpr double MIN_PLAUSIBLE_FOCAL_LENGTH = 0.15;
constexpr double MAX_PLAUSIBLE_FOCAL_LENGTH = 15;

typedef struct {
    HwDepthKind kind;
    bool orthographic;
    bool free_range;       /* the ratio of near to far is fitted */
    bool needs_unit_range; /* all stored depths must lie in [0, 1] */
    double mist_exponent;
} Hypothesis;

/* In order of preference. */
static const Hypothesis HYPOTHESES[] = {
    {HW_DEPTH_PLANAR},
    {HW_DEPTH_RADIAL},
    {HW_DEPTH_NORMALIZED, .needs_unit_range = true},
    {HW_DEPTH_INVERSE, .needs_unit_range = true},
    {HW_DEPTH_Z_BUFFER, .needs_unit_range = true},
    {HW_DEPTH_REVERSED, .needs_unit_range = true},
    {HW_DEPTH_PLANAR, .orthographic = true},
    {HW_DEPTH_NORMALIZED, .orthographic = true, .needs_unit_range = true},
    {HW_DEPTH_REVERSED, .orthographic = true, .needs_unit_range = true},
    {HW_DEPTH_INVERSE},
    {HW_DEPTH_NORMALIZED, .free_range = true, .needs_unit_range = true},
    {HW_DEPTH_REVERSED, .free_range = true, .needs_unit_range = true},
    {HW_DEPTH_INVERSE, .free_range = true, .needs_unit_range = true},
    {HW_DEPTH_Z_BUFFER, .free_range = true, .needs_unit_range = true},

    {HW_DEPTH_NORMALIZED, .mist_exponent = HW_MIST_LINEAR},
    {HW_DEPTH_NORMALIZED, .mist_exponent = HW_MIST_INVERSE_QUADRATIC},
    {HW_DEPTH_NORMALIZED, .orthographic = true, .mist_exponent = HW_MIST_QUADRATIC},
    {HW_DEPTH_NORMALIZED, .orthographic = true, .mist_exponent = HW_MIST_LINEAR},
    {HW_DEPTH_NORMALIZED, .free_range = true, .mist_exponent = HW_MIST_QUADRATIC},
    {HW_DEPTH_NORMALIZED, .free_range = true, .mist_exponent = HW_MIST_LINEAR},
    {HW_DEPTH_NORMALIZED, .free_range = true, .mist_exponent = HW_MIST_INVERSE_QUADRATIC},
};

static bool is_alternative(const Hypothesis *hypothesis, const Hypothesis *initial, const HwDepthKindSearch *search) {
    const HwConventions *overrides = search->input->overrides;
    bool has_range = hw_has_depth_range(overrides), same_projection = hypothesis->orthographic == initial->orthographic;
    if ((hypothesis->mist_exponent > 0) != (initial->mist_exponent > 0) ||
        (search->fixed_projection && !same_projection))
        return false;
    if (hypothesis->free_range && (has_range || hw_has_8_bit_depth(search->input)))
        return false;
    if (hypothesis->kind == initial->kind && hypothesis->mist_exponent == initial->mist_exponent && same_projection &&
        !hypothesis->free_range)
        return false;
    if (overrides->depth_kind)
        return hypothesis->kind == overrides->depth_kind;
    return (search->is_unit_range || !hypothesis->needs_unit_range) &&
           (!has_range || hw_depth_kind_has_range(hypothesis->kind));
}

/* Returns the power of two at which the steeper surfaces slope by about 45 degrees. */
static double estimate_view_width(const HwDepthMapping *mapping, const GArray *samples) {
    constexpr double SLOPE_QUANTILE = 0.7;
    g_autofree double *slopes = g_new(double, samples->len);
    for (unsigned i = 0; i < samples->len; i++) {
        const HwSurfaceSample *sample = hw_get_surface_sample(samples, i);
        const double *depth = sample->depth;
        slopes[i] = fabs(mapping->gain) * hypot((depth[HW_RIGHT] - depth[HW_LEFT]) / (2 * sample->radius[0]),
                                                (depth[HW_BELOW] - depth[HW_ABOVE]) / (2 * sample->radius[1]));
    }
    double slope = hw_compute_quantile(slopes, (int)samples->len, SLOPE_QUANTILE);
    return hw_is_valid_scale(slope) ? exp2(round(log2(slope))) : 1;
}

/* Returns the median of the term to which the depth mapping adds its offset, for a gain of magnitude 1. */
static double compute_median_value(HwDepthKind kind, const GArray *samples) {
    g_autofree double *values = g_new(double, samples->len);
    for (unsigned i = 0; i < samples->len; i++)
        values[i] = fabs(hw_get_surface_sample(samples, i)->depth[HW_CENTER] - hw_is_complemented_depth_kind(kind));
    return fmax(hw_compute_median(values, (int)samples->len), 1e-9);
}

/* Sets the depth range whose mapping has this offset and a gain of magnitude 1. */
static void convert_offset_to_range(HwDepthKind kind, double offset, double range[2]) {
    bool is_reciprocal = hw_is_reciprocal_depth_kind(kind);
    range[0] = is_reciprocal ? 1 / (1 + offset) : offset;
    range[1] = is_reciprocal ? 1 / offset : 1 + offset;
}

static HwCameraFit fit_hypothesis(const Hypothesis *hypothesis, const HwConventions *overrides, const GArray *samples,
                                  HwCameraFit fit) {
    constexpr double INITIAL_LINEAR_OFFSET = 0.3;
    HwDepthKind kind = hypothesis->kind;
    double range[2] = {overrides->depth_range[0], overrides->depth_range[1]};
    if (hypothesis->free_range)
        convert_offset_to_range(
            kind, hw_is_reciprocal_depth_kind(kind) ? compute_median_value(kind, samples) / 8 : INITIAL_LINEAR_OFFSET,
            range);
    fit.depth_mapping = hw_create_depth_mapping(kind, range, hypothesis->mist_exponent);
    fit.free_depth_offset = hypothesis->free_range;
    fit.camera.orthographic = hypothesis->orthographic;
    if (!fit.fixed_lens)
        fit.camera.scale =
            hypothesis->orthographic ? estimate_view_width(&fit.depth_mapping, samples) : HW_DEFAULT_FOCAL_LENGTH;
    hw_fit_camera_to_normals(&fit, samples);
    return fit;
}

static bool has_implausible_lens(const HwCameraFit *fit) {
    return !fit->camera.orthographic && !fit->fixed_lens &&
           (fit->camera.scale > MAX_PLAUSIBLE_FOCAL_LENGTH || fit->camera.scale < MIN_PLAUSIBLE_FOCAL_LENGTH);
}

constexpr double SAME_KIND_RATIO = 0.8;
constexpr double OTHER_KIND_RATIO = 0.65;
constexpr double RATIO_AT_8_BITS = 0.25;
constexpr double MIN_IMPROVEMENT = 0.01;
constexpr double ORTHOGRAPHIC_PREFERENCE = 0.05; /* over an extreme telephoto lens, which fits equally well */

/* Returns the cost below which `candidate` replaces the best hypothesis so far. */
static double get_cost_to_beat(const Hypothesis *candidate, HwDepthKind best_kind, const HwCameraFit *best,
                               bool is_8_bit) {
    if (has_implausible_lens(best) && candidate->orthographic && !is_8_bit)
        return best->cost + ORTHOGRAPHIC_PREFERENCE;
    double ratio = is_8_bit ? RATIO_AT_8_BITS : candidate->kind == best_kind ? SAME_KIND_RATIO : OTHER_KIND_RATIO;
    return ratio * best->cost - MIN_IMPROVEMENT;
}

static HwCameraFit select_hypothesis(const HwDepthKindSearch *search, const GArray *samples, const HwCameraFit *fit,
                                     HwDetectionResult *result) {
    const HwConventions *overrides = search->input->overrides;
    const Hypothesis initial = {result->conventions.depth_kind, fit->camera.orthographic,
                                .mist_exponent = result->mist_exponent};
    HwCameraFit best = fit_hypothesis(&initial, overrides, samples, *fit);
    for (size_t i = 0; i < G_N_ELEMENTS(HYPOTHESES); i++) {
        const Hypothesis *hypothesis = &HYPOTHESES[i];
        if (best.cost < SUFFICIENT_COST && !has_implausible_lens(&best))
            break;
        if (!is_alternative(hypothesis, &initial, search))
            continue;
        HwCameraFit candidate = fit_hypothesis(hypothesis, overrides, samples, *fit);
        double cost_to_beat =
            get_cost_to_beat(hypothesis, result->conventions.depth_kind, &best, hw_has_8_bit_depth(search->input));
        if (candidate.cost < MIN(cost_to_beat, HW_MAX_CONFIRMING_COST) && !has_implausible_lens(&candidate)) {
            best = candidate;
            result->conventions.depth_kind = hypothesis->kind;
            result->mist_exponent = hypothesis->mist_exponent;
        }
    }
    return best;
}

/* Rounds the fitted depth range, so that it rarely changes between frames, and fixes it. */
static void quantize_depth_range(HwCameraFit *fit, const GArray *samples, HwDetectionResult *result) {
    constexpr double NEGLIGIBLE_OFFSET_RATIO = 2e-3;
    constexpr double STEPS_PER_OCTAVE = 32;
    HwDepthKind kind = result->conventions.depth_kind;
    double offset = fit->depth_mapping.offset - hw_is_complemented_depth_kind(kind);
    offset = offset < NEGLIGIBLE_OFFSET_RATIO * compute_median_value(kind, samples)
                 ? 0
                 : exp2(round(log2(offset) * STEPS_PER_OCTAVE) / STEPS_PER_OCTAVE);
    convert_offset_to_range(kind, offset, result->conventions.depth_range);
    fit->depth_mapping = hw_create_depth_mapping(kind, result->conventions.depth_range, result->mist_exponent);
    fit->free_depth_offset = false;
}

void hw_stabilize_focal_length(HwCameraFit *fit, const GArray *samples, bool depth_is_noisy) {
    constexpr double MAX_MEDIAN_RESIDUAL = 0.15;
    constexpr double MIN_PRECISE_WEIGHT = 0.7;
    constexpr double MIN_TELEPHOTO_FOCAL_LENGTH = 1.6;
    double mean_weight = 0;
    for (unsigned i = 0; i < samples->len; i++)
        mean_weight += hw_get_surface_sample(samples, i)->weight / samples->len;
    bool has_failed = has_implausible_lens(fit) || fit->median_residual > MAX_MEDIAN_RESIDUAL;
    if (!has_failed && !depth_is_noisy && mean_weight >= MIN_PRECISE_WEIGHT)
        return;
    double step = fit->camera.scale > MIN_TELEPHOTO_FOCAL_LENGTH ? 5.0 / 36 : 1.0 / 36;
    fit->camera.scale = has_failed ? HW_DEFAULT_FOCAL_LENGTH : round(fit->camera.scale / step) * step;
    fit->fixed_lens = true;
    hw_fit_camera_to_normals(fit, samples);
    hw_refine_normal_fit(fit, samples);
    fit->fixed_lens = false;
    fit->well_conditioned &= !has_failed;
}

void hw_fit_depth_kind(const HwDepthKindSearch *search, HwCameraFit *fit, HwDetectionResult *result) {
    g_autoptr(GArray) samples = hw_balance_samples_by_normal(search->samples);
    *fit = select_hypothesis(search, samples, fit, result);
    bool is_confirmed = fit->well_conditioned && fit->cost < HW_MAX_CONFIRMING_COST;
    result->is_well_conditioned = fit->well_conditioned;
    hw_confirm_convention(result, HW_CONVENTION_DEPTH_KIND, is_confirmed);
    hw_confirm_convention(result, HW_CONVENTION_PROJECTION, is_confirmed);

    hw_refine_normal_fit(fit, samples);
    if (fit->free_depth_offset) {
        quantize_depth_range(fit, samples, result);
        hw_refine_normal_fit(fit, samples);
    }
    if (fit->camera.orthographic || fit->fixed_lens)
        return;
    if (hw_has_8_bit_depth(search->input)) {
        /* The estimate would vary by a factor of two between frames, which looks worse than a constant error. */
        fit->camera.scale = HW_DEFAULT_FOCAL_LENGTH;
        fit->well_conditioned = false;
    } else if (fit->well_conditioned) {
        hw_stabilize_focal_length(fit, samples, result->parameters.depth_is_noisy);
    }
}
