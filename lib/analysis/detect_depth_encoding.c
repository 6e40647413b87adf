#include "analysis/detect_depth_encoding.h"

#include "analysis/decode_sample.h"
#include "analysis/depth_kind.h"
#include "camera/quantile.h"

/* 1, with a margin for rounding. */
constexpr double MAX_UNIT_VALUE = 1.001;

bool hw_is_depth_in_unit_range(const HwSampleGrid *grid) {
    double max_depth = 0;
    HW_FOR_EACH_SAMPLE (sample, grid)
        if (hw_is_valid_depth(hw_get_sample_depth(sample, HW_CENTER)))
            max_depth = MAX(max_depth, hw_get_sample_depth(sample, HW_CENTER));
    return max_depth > 0 && max_depth <= MAX_UNIT_VALUE;
}

/* A depth in the red channel alone also looks colored, but its green and blue are constant. */
bool hw_is_depth_color_mapped(const HwSampleGrid *grid) {
    /* above the error of lossy compression */
    constexpr double MIN_CHROMA = 0.1;
    constexpr double MIN_VARIATION = 0.1;
    constexpr double OUTLIER_FRACTION = 0.05;
    constexpr double MIN_COLORED_FRACTION = 0.02;
    g_autofree double *greens = g_new(double, hw_count_samples(grid));
    g_autofree double *blues = g_new(double, hw_count_samples(grid));
    int count = 0;
    HW_FOR_EACH_SAMPLE (sample, grid) {
        double red = hw_get_sample_depth(sample, HW_CENTER);
        double green = hw_get_center_value(sample, HW_SAMPLED_DEPTH_GREEN);
        double blue = hw_get_center_value(sample, HW_SAMPLED_DEPTH_BLUE);
        if (MAX(green, blue) > MAX_UNIT_VALUE || (hw_is_valid_depth(red) && red > MAX_UNIT_VALUE))
            return false; /* not display colors */
        if (red <= MAX_UNIT_VALUE && MAX(fabs(red - green), fabs(red - blue)) > MIN_CHROMA) {
            greens[count] = green;
            blues[count++] = blue;
        }
    }
    double variation = 0;
    for (int i = 0; i < 2; i++)
        variation += hw_compute_quantile(i ? blues : greens, count, 1 - OUTLIER_FRACTION) -
                     hw_compute_quantile(i ? blues : greens, count, OUTLIER_FRACTION);
    return count > MIN_COLORED_FRACTION * hw_count_samples(grid) && variation > MIN_VARIATION;
}

/* The samples that have one stored depth. */
typedef struct {
    int count;
    int surface_count;       /* those that another pass shows to be geometry */
    double next_lower_depth; /* the largest stored depth below them; 0 if there is none */
} DepthCluster;

static bool is_surface(const HwDecodeParameters *parameters, const HwGridSample *sample) {
    constexpr double MIN_BACKGROUND_NORMAL_Z = 0.99; /* some renderers give the background a normal of (0, 0, 1) */
    if (!hw_uses_pass(parameters, HW_PASS_NORMAL))
        return hw_dot(hw_get_sample_light(sample), hw_get_sample_color(sample, HW_SAMPLED_ALBEDO)) > 0;
    return hw_sample_has_normal(parameters, sample) &&
           fabs(hw_decode_sample_normal(parameters, sample, HW_CENTER).z) < MIN_BACKGROUND_NORMAL_Z;
}

static DepthCluster measure_cluster(const HwSampleGrid *grid, const HwDecodeParameters *parameters, double depth,
                                    double tolerance) {
    DepthCluster cluster = {};
    HW_FOR_EACH_SAMPLE (sample, grid) {
        double sample_depth = hw_get_sample_depth(sample, HW_CENTER);
        if (sample_depth < depth - tolerance)
            cluster.next_lower_depth = MAX(cluster.next_lower_depth, sample_depth);
        if (fabs(sample_depth - depth) <= tolerance) {
            cluster.count++;
            cluster.surface_count += is_surface(parameters, sample);
        }
    }
    return cluster;
}

static bool is_mostly_surface(DepthCluster cluster) {
    return cluster.surface_count > cluster.count / 2;
}

constexpr double TOLERANCE_IN_8_BIT_STEPS = 1.5;
constexpr double LOSSY_TOLERANCE = 0.006;
constexpr double RELATIVE_TOLERANCE = 2e-7;

/* Returns how far a stored background may deviate from `depth`. */
static double get_background_tolerance(const HwChannelBinding *binding, double depth) {
    return binding->image->bits == 8  ? TOLERANCE_IN_8_BIT_STEPS * hw_get_depth_step(binding, depth)
           : binding->image->is_lossy ? LOSSY_TOLERANCE
                                      : RELATIVE_TOLERANCE * fabs(depth);
}

/* Returns the depth that most samples without a normal have, or NAN. */
static double find_background_by_normals(const HwChannelBinding *binding, const HwSampleGrid *grid,
                                         const HwDecodeParameters *parameters) {
    g_autofree double *depths = g_new(double, hw_count_samples(grid));
    int count = 0;
    HW_FOR_EACH_SAMPLE (sample, grid)
        if (!hw_sample_has_normal(parameters, sample) && !isnan(hw_get_sample_depth(sample, HW_CENTER)))
            depths[count++] = hw_get_sample_depth(sample, HW_CENTER);
    if (count == 0)
        return NAN;
    double depth = hw_compute_median(depths, count);
    DepthCluster cluster = measure_cluster(grid, parameters, depth, get_background_tolerance(binding, depth));
    return !hw_is_valid_depth(depth) || (cluster.count > count / 2 && !is_mostly_surface(cluster)) ? depth : NAN;
}

constexpr double TYPICAL_FAR_CLIP = 99;
constexpr double MIN_RATIO_IF_TYPICAL = 1.02;
constexpr double MIN_RATIO = 5;

/* A far clipping plane and a wall that faces the camera both have one depth, but a gap separates the clipping plane
 * from all geometry. A smaller gap suffices at the distance of a typical clipping plane. */
static bool is_far_clipping_plane(DepthCluster cluster, double depth) {
    return cluster.next_lower_depth > 0 && !is_mostly_surface(cluster) &&
           depth > cluster.next_lower_depth * (depth >= TYPICAL_FAR_CLIP ? MIN_RATIO_IF_TYPICAL : MIN_RATIO);
}

/* Returns 0 or the largest depth if enough samples have it, or else NAN. */
static double find_background_at_extremes(const HwDetectionInput *input, const HwSampleGrid *grid,
                                          const HwDecodeParameters *parameters) {
    const HwChannelBinding *binding = &input->passes[HW_PASS_DEPTH];
    int invalid_count = 0, negligible_count = hw_count_samples(grid) / 200;
    double max_depth = 0;
    HW_FOR_EACH_SAMPLE (sample, grid) {
        double depth = hw_get_sample_depth(sample, HW_CENTER);
        invalid_count += !hw_is_valid_depth(depth);
        max_depth = hw_is_valid_depth(depth) ? MAX(max_depth, depth) : max_depth;
    }
    bool is_unit_range = binding->image->bits || (max_depth == 1 && !hw_is_native_blender_pass(input, HW_PASS_DEPTH));
    max_depth = is_unit_range ? 1 : max_depth;
    DepthCluster at_zero = measure_cluster(grid, parameters, 0, get_background_tolerance(binding, 0));
    DepthCluster at_max = measure_cluster(grid, parameters, max_depth, get_background_tolerance(binding, max_depth));
    if (is_unit_range) {
        if (at_zero.count > MAX(negligible_count, at_max.count) && !is_mostly_surface(at_zero))
            return 0;
        return is_mostly_surface(at_max) ? NAN : 1;
    }
    if (at_zero.count > negligible_count)
        return 0;
    return !hw_uses_pass(parameters, HW_PASS_NORMAL) && invalid_count <= negligible_count &&
                   at_max.count > negligible_count && is_far_clipping_plane(at_max, max_depth)
               ? max_depth
               : NAN;
}

/* Returns the stored depth of the background, or NAN. */
static double find_background(const HwDetectionInput *input, const HwSampleGrid *grid,
                              const HwDecodeParameters *parameters) {
    bool has_normals = hw_uses_pass(parameters, HW_PASS_NORMAL);
    /* Mist also saturates at 1 on distant geometry, which only the normals tell from the background. */
    if (hw_is_mist_depth(input))
        return has_normals ? NAN : 1;
    double depth = has_normals ? find_background_by_normals(&input->passes[HW_PASS_DEPTH], grid, parameters) : NAN;
    return isnan(depth) ? find_background_at_extremes(input, grid, parameters) : depth;
}

constexpr int PROFILE_LENGTH = 5;

/* Statistics of vertical depth profiles on planes. The commonest plane is the ground, which is nearest at the bottom.
 */
typedef struct {
    int count;
    double increase, decrease; /* the sums of the positive and negative slopes toward the bottom */
    int linear_count;          /* on a plane, inverse depth is linear in image space */
    int curved_count;          /* and depth is a hyperbola */
} ProfileStatistics;

static void add_profile(ProfileStatistics *statistics, const double depths[PROFILE_LENGTH], double depth_step) {
    /* Fractions of the curvature of a depth that is 0 at the eye, which is the largest possible. */
    constexpr double MAX_LINEAR_RATIO = 0.2;
    constexpr double MIN_CURVED_RATIO = 0.3;
    constexpr double MAX_CURVED_RATIO = 1.3;
    constexpr double PARABOLA_TOLERANCE = 0.1;
    double end_sum = depths[0] + depths[4], slope = (depths[4] - depths[0]) / 2, curvature = end_sum - 2 * depths[2];
    double inner_slope = (depths[3] - depths[1]) / 2, inner_curvature = depths[1] + depths[3] - 2 * depths[2];
    double tolerance = depth_step + PARABOLA_TOLERANCE * fabs(curvature);
    if (fabs(slope) < depth_step || fabs(curvature) > fabs(slope) ||
        fabs(inner_curvature - curvature / 4) > tolerance || fabs(inner_slope - slope / 2) > tolerance)
        return;
    statistics->count++;
    statistics->increase += MAX(slope, 0);
    statistics->decrease += MAX(-slope, 0);

    /* A value that increases toward the bottom is 1 at the eye. */
    double max_curvature = 4 * slope * slope / (slope > 0 ? end_sum - 2 : end_sum), ratio = curvature / max_curvature;
    if (fabs(max_curvature) > 4 * depth_step) {
        statistics->linear_count += fabs(ratio) < MAX_LINEAR_RATIO;
        statistics->curved_count += ratio > MIN_CURVED_RATIO && ratio < MAX_CURVED_RATIO;
    }
}

/* Reads the depths of the samples around `center` at `stride`. Returns false unless they may be coplanar. */
static bool read_profile(const HwDecodeParameters *parameters, const HwGridSample *center, int stride,
                         double depths[PROFILE_LENGTH]) {
    constexpr double MAX_NORMAL_DISTANCE = 0.3;
    HwVector normal = hw_decode_sample_normal(parameters, center, HW_CENTER);
    for (int i = 0; i < PROFILE_LENGTH; i++) {
        const HwGridSample *sample = center + (i - PROFILE_LENGTH / 2) * stride;
        if (!hw_sample_has_depth(parameters, sample, HW_CENTER) ||
            hw_distance(hw_decode_sample_normal(parameters, sample, HW_CENTER), normal) >= MAX_NORMAL_DISTANCE)
            return false;
        depths[i] = hw_get_sample_depth(sample, HW_CENTER);
    }
    return true;
}

static ProfileStatistics measure_profiles(const HwDetectionInput *input, const HwSampleGrid *grid,
                                          const HwDecodeParameters *parameters) {
    ProfileStatistics statistics = {};
    int max_row_step = hw_has_8_bit_depth(input) ? grid->row_count / 8 : 1; /* 8 bits need a long baseline */
    for (int row_step = 1; row_step <= max_row_step; row_step++) {
        int stride = row_step * grid->column_count, margin = PROFILE_LENGTH / 2 * stride;
        for (int i = margin; i < hw_count_samples(grid) - margin; i++) {
            double depths[PROFILE_LENGTH];
            if (read_profile(parameters, &grid->samples[i], stride, depths))
                add_profile(&statistics, depths,
                            hw_get_depth_step(&input->passes[HW_PASS_DEPTH], depths[PROFILE_LENGTH / 2]));
        }
    }
    return statistics;
}

static HwDepthKind estimate_depth_kind(const HwDetectionInput *input, const HwSampleGrid *grid,
                                       const HwDetectionResult *result) {
    constexpr int SIGNIFICANT_COUNT = 10;
    constexpr double MAX_BLACK = 0.1;
    constexpr double MIN_WHITE = 0.9;
    constexpr double WHITE_TOLERANCE = 0.01;
    if (hw_is_mist_depth(input))
        return HW_DEPTH_NORMALIZED;
    bool is_integer = input->passes[HW_PASS_DEPTH].image->bits != 0, has_range = hw_has_depth_range(input->overrides);
    double background = result->conventions.background;
    if (!has_range && !is_integer &&
        (!hw_is_depth_in_unit_range(grid) || hw_is_native_blender_pass(input, HW_PASS_DEPTH)))
        return HW_DEPTH_PLANAR;
    if (background > MAX_UNIT_VALUE)
        return has_range ? HW_DEPTH_NORMALIZED : HW_DEPTH_PLANAR;

    ProfileStatistics profiles = measure_profiles(input, grid, &result->parameters);
    bool background_is_black = fabs(background) < MAX_BLACK;
    bool background_is_white = background > MIN_WHITE &&
                               measure_cluster(grid, &result->parameters, 1, WHITE_TOLERANCE).count > SIGNIFICANT_COUNT;
    bool near_is_white =
        background_is_black && is_integer
            ? profiles.decrease <= 2 * profiles.increase
            : !background_is_white && profiles.count > SIGNIFICANT_COUNT && profiles.increase > 2 * profiles.decrease;
    if (near_is_white)
        return profiles.curved_count > 2 * profiles.linear_count + 2 ? HW_DEPTH_REVERSED : HW_DEPTH_INVERSE;
    if (!has_range && (background_is_black || !(is_integer || background_is_white)))
        return HW_DEPTH_PLANAR;
    return profiles.linear_count > 2 * profiles.curved_count + SIGNIFICANT_COUNT ? HW_DEPTH_Z_BUFFER
                                                                                 : HW_DEPTH_NORMALIZED;
}

/* Whether the depth of partly covered pixels is that of their surface multiplied by alpha. */
static bool is_depth_premultiplied(const HwSampleGrid *grid, bool is_default) {
    constexpr double MIN_ALPHA = 0.1;
    constexpr double MAX_ALPHA = 0.8;
    constexpr double RATIO_TOLERANCE = 0.1;
    int premultiplied_count = 0, straight_count = 0;
    HW_FOR_EACH_SAMPLE (sample, grid) {
        double alpha = hw_get_center_value(sample, HW_SAMPLED_ALPHA), surface_depth = 0;
        for (int pixel = HW_LEFT; pixel < HW_STENCIL_SIZE; pixel++)
            surface_depth = MAX(surface_depth, hw_get_sample_depth(sample, pixel));
        if (alpha < MIN_ALPHA || alpha > MAX_ALPHA || !hw_is_valid_depth(surface_depth))
            continue;
        double ratio = hw_get_sample_depth(sample, HW_CENTER) / surface_depth;
        premultiplied_count += fabs(ratio - alpha) < RATIO_TOLERANCE;
        straight_count += ratio == 0 || fabs(ratio - 1) < RATIO_TOLERANCE;
    }
    /* Only a majority of more than two to one overrules the default. */
    return is_default ? straight_count <= 2 * premultiplied_count + 2 : premultiplied_count > 2 * straight_count + 2;
}

void hw_set_background_depth(HwDecodeParameters *parameters, const HwChannelBinding *binding, double depth) {
    bool is_ambiguous = hw_is_valid_depth(depth) || (depth == 0 && binding->image->bits);
    parameters->background = is_ambiguous ? (float)depth : NAN;
    parameters->background_tolerance = is_ambiguous ? get_background_tolerance(binding, (float)depth) : 0;
}

void hw_detect_depth_encoding(const HwDetectionInput *input, const HwSampleGrid *grid, HwDetectionResult *result) {
    HwDecodeParameters *parameters = &result->parameters;
    const HwChannelBinding *binding = &input->passes[HW_PASS_DEPTH];
    const HwConventions *overrides = input->overrides;
    double background = isnan(overrides->background) ? find_background(input, grid, parameters) : overrides->background;
    result->conventions.background = background;
    hw_set_background_depth(parameters, binding, background);
    parameters->geometry_is_premultiplied =
        parameters->use_alpha && !binding->image->bits && background == 0 &&
        is_depth_premultiplied(grid, input->bindings->renderer == HW_RENDERER_KARMA);
    result->conventions.depth_kind =
        overrides->depth_kind ? overrides->depth_kind : estimate_depth_kind(input, grid, result);
    if (hw_is_mist_depth(input) && result->conventions.depth_kind == HW_DEPTH_NORMALIZED)
        result->mist_exponent = HW_MIST_QUADRATIC;
}
