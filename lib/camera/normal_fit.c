#include "camera/normal_fit.h"

#include "camera/gauss_newton.h"
#include "camera/procrustes.h"

constexpr int SEARCH_ITERATIONS = 12;
constexpr int REFINEMENT_ITERATIONS = 6;
constexpr double SEARCH_TOLERANCE = 0.05;
constexpr double SUFFICIENT_COST = 0.01;

/* Limits on the length of the mean normal: above the first all samples are coplanar; below the second they have no
 * dominant direction. */
constexpr double COPLANAR_MEAN_LENGTH = 1 - 5e-4;
constexpr double MIN_DOMINANT_MEAN_LENGTH = 0.4;

static inline HwVector unproject_pixel(const HwCameraFit *fit, const HwSurfaceSample *sample, HwStencilPixel pixel,
                                       double x, double y) {
    return hw_unproject_stored_depth(&fit->camera, &fit->depth_mapping, x, y, sample->depth[pixel]);
}

/* Returns the view-space normal, by central differences. */
static HwVector compute_normal_from_depth(const HwCameraFit *fit, const HwSurfaceSample *sample) {
    double x = sample->x, y = sample->y;
    HwVector tangent_x = hw_subtract(unproject_pixel(fit, sample, HW_RIGHT, x + sample->radius[0], y),
                                     unproject_pixel(fit, sample, HW_LEFT, x - sample->radius[0], y));
    HwVector tangent_y = hw_subtract(unproject_pixel(fit, sample, HW_BELOW, x, y + sample->radius[1]),
                                     unproject_pixel(fit, sample, HW_ABOVE, x, y - sample->radius[1]));
    return hw_normalize(hw_cross(tangent_y, tangent_x));
}

/* Both normals are rescaled to the reference lens. Depth noise then has the same effect for every candidate lens, and
 * does not bias the fit toward one that reduces it. */
static HwVector compute_residual(const HwCameraFit *fit, const HwSurfaceSample *sample) {
    const HwCamera *camera = &fit->camera;
    double ratio = camera->orthographic ? camera->scale / fit->reference_scale : fit->reference_scale / camera->scale;
    HwVector derived = compute_normal_from_depth(fit, sample), stored = hw_transform(&camera->axes, sample->normal);
    return hw_scale(hw_subtract(hw_normalize((HwVector){derived.x * ratio, derived.y * ratio, derived.z}),
                                hw_normalize((HwVector){stored.x * ratio, stored.y * ratio, stored.z})),
                    sample->weight);
}

static HwLeastSquaresProblem create_problem(const HwCameraFit *fit, const GArray *samples, int target_sample_count) {
    unsigned camera_parameters = (fit->fixed_axes ? 0 : HW_FREE_AXES) | (fit->fixed_lens ? 0 : HW_FREE_SCALE) |
                                 (fit->free_center ? HW_FREE_CENTER : 0);
    return (HwLeastSquaresProblem){.samples = samples,
                                   .target_sample_count = target_sample_count,
                                   .compute_residual = compute_residual,
                                   .free_parameters = (fit->well_conditioned ? camera_parameters : 0) |
                                                      (fit->free_depth_offset ? HW_FREE_DEPTH_OFFSET : 0),
                                   .scene_scale = 1};
}

void hw_evaluate_normal_fit(HwCameraFit *fit, const GArray *samples) {
    HwLeastSquaresProblem problem = create_problem(fit, samples, HW_SEARCH_SAMPLE_COUNT);
    fit->reference_scale = fit->camera.scale;
    hw_evaluate_fit(fit, &problem);
}

/* A single plane does not determine the rotation about its normal. This assumes no roll and, if the plane is
 * horizontal, the default heading. */
static void align_axes_with_plane(HwCameraFit *fit, HwVector view_normal, HwVector world_normal) {
    constexpr double MIN_HORIZONTAL_COSINE = 0.999;
    constexpr double UP_PAIR_WEIGHT = 1e-3;
    const HwMatrix *upright = &fit->upright_axes;
    HwVector up = hw_negate(upright->row[1]);
    HwMatrix covariance = {};
    hw_add_outer_product(&covariance, view_normal, world_normal, 1);
    double cosine_to_up = hw_dot(world_normal, up);
    if (fabs(cosine_to_up) > MIN_HORIZONTAL_COSINE) {
        hw_add_outer_product(&covariance, hw_cross(view_normal, (HwVector){1, 0, 0}),
                             hw_scale(hw_cross(world_normal, upright->row[0]), hw_determinant(*upright)), 1);
    } else {
        /* Two pitch angles give the normal its angle to the up axis. Take the smaller. */
        double mean = atan2(view_normal.z, -view_normal.y);
        double deviation = acos(CLAMP(cosine_to_up / hypot(view_normal.y, view_normal.z), -1, 1));
        double pitch = cos(mean + deviation) > cos(mean - deviation) ? mean + deviation : mean - deviation;
        hw_add_outer_product(&covariance, (HwVector){0, -cos(pitch), sin(pitch)}, up, UP_PAIR_WEIGHT);
    }
    if (!hw_solve_procrustes(covariance, hw_get_default_handedness(fit), &fit->camera.axes))
        fit->camera.axes = *upright;
}

/* Sets the best axes for the current lens, and `well_conditioned`. */
static void initialize_axes(HwCameraFit *fit, const HwLeastSquaresProblem *problem, int handedness) {
    HwMatrix covariance = {};
    HwVector view_sum = {}, world_sum = {};
    double count = 0;
    for (unsigned i = 0; i < problem->samples->len; i += hw_get_sample_stride(problem), count++) {
        const HwSurfaceSample *sample = hw_get_surface_sample(problem->samples, i);
        HwVector view_normal = compute_normal_from_depth(fit, sample);
        hw_add_outer_product(&covariance, view_normal, sample->normal, sample->weight);
        view_sum = hw_add(view_sum, view_normal);
        world_sum = hw_add(world_sum, sample->normal);
    }
    fit->well_conditioned = MAX(hw_length(view_sum), hw_length(world_sum)) < COPLANAR_MEAN_LENGTH * count;
    if (fit->fixed_axes || (fit->well_conditioned && hw_solve_procrustes(covariance, handedness, &fit->camera.axes)))
        return;
    fit->well_conditioned = false;
    fit->camera.axes = fit->upright_axes;
    if (hw_length(world_sum) > MIN_DOMINANT_MEAN_LENGTH * count)
        align_axes_with_plane(fit, hw_normalize(view_sum), hw_normalize(world_sum));
}

static HwCameraFit find_initial_fit(const HwCameraFit *fit, const GArray *samples, int handedness) {
    static const double scale_factors[] = {1, 0.5, 2, 0.25, 4};
    HwLeastSquaresProblem problem = create_problem(fit, samples, HW_SEARCH_SAMPLE_COUNT);
    HwCameraFit best = *fit;
    best.cost = INFINITY;
    for (size_t i = 0; i < (fit->fixed_lens ? 1 : G_N_ELEMENTS(scale_factors)); i++) {
        HwCameraFit candidate = *fit;
        candidate.camera.scale *= scale_factors[i];
        initialize_axes(&candidate, &problem, handedness);
        hw_evaluate_fit(&candidate, &problem);
        hw_keep_better_fit(&best, &candidate);
        if (!best.well_conditioned)
            break;
    }
    return best;
}

void hw_fit_camera_to_normals(HwCameraFit *fit, const GArray *samples) {
    fit->reference_scale = fit->camera.scale;
    HwCameraFit best = *fit;
    best.cost = INFINITY;
    for (int mirrored = 0; mirrored < (fit->handedness || fit->fixed_axes ? 1 : 2); mirrored++) {
        HwCameraFit candidate = find_initial_fit(fit, samples, hw_get_default_handedness(fit) * (mirrored ? -1 : 1));
        HwLeastSquaresProblem problem = create_problem(&candidate, samples, HW_SEARCH_SAMPLE_COUNT);
        problem.initial_tolerance = SEARCH_TOLERANCE;
        hw_solve_least_squares(&candidate, &problem, SEARCH_ITERATIONS);
        hw_keep_better_fit(&best, &candidate);
        if (!best.well_conditioned || best.cost < SUFFICIENT_COST)
            break;
    }
    *fit = best;
    hw_evaluate_normal_fit(fit, samples);
}

void hw_refine_normal_fit(HwCameraFit *fit, const GArray *samples) {
    HwLeastSquaresProblem problem = create_problem(fit, samples, HW_REFINEMENT_SAMPLE_COUNT);
    fit->reference_scale = fit->camera.orthographic ? fit->camera.scale : HW_DEFAULT_FOCAL_LENGTH;
    if (!fit->well_conditioned) {
        initialize_axes(fit, &problem, hw_get_default_handedness(fit));
        problem = create_problem(fit, samples, HW_REFINEMENT_SAMPLE_COUNT);
    }
    hw_solve_least_squares(fit, &problem, REFINEMENT_ITERATIONS);
}
