#include "camera/position_fit.h"

#include "camera/gauss_newton.h"
#include "camera/procrustes.h"
#include "camera/quantile.h"

constexpr int INITIAL_LENS_COUNT = 3;
constexpr int SEARCH_ITERATIONS = 20;
constexpr int REFINEMENT_ITERATIONS = 4;
constexpr double SUFFICIENT_COST = 1e-3;
constexpr double MAX_REFINABLE_RESIDUAL = 0.01;

/* Returns the reprojection error in x and y, and the relative depth error in z. */
static HwVector compute_residual_with_depth(const HwCameraFit *fit, const HwSurfaceSample *sample) {
    const HwCamera *camera = &fit->camera;
    HwVector point = hw_transform(&camera->axes, hw_subtract(sample->position, camera->eye));
    double depth = sample->depth[HW_CENTER];
    double magnification = camera->orthographic ? 1 / camera->scale : camera->scale / MAX(point.z, 1e-30);
    return (HwVector){point.x * magnification + camera->center[0] - sample->x,
                      point.y * magnification + camera->center[1] - sample->y,
                      (point.z - depth) / (camera->orthographic ? camera->scale : depth)};
}

static HwVector compute_reprojection_residual(const HwCameraFit *fit, const HwSurfaceSample *sample) {
    HwVector residual = compute_residual_with_depth(fit, sample);
    return (HwVector){residual.x, residual.y, 0};
}

/* A panorama's residuals are differences of directions, in image widths. */
static HwVector compute_direction_residual(const HwCameraFit *fit, const HwSurfaceSample *sample, double depth) {
    const HwCamera *camera = &fit->camera;
    HwVector point = hw_transform(&camera->axes, hw_subtract(sample->position, camera->eye));
    return hw_scale(hw_subtract(hw_scale(point, 1 / depth), hw_unproject_point(camera, sample->x, sample->y, 1)),
                    camera->scale);
}

static HwVector compute_panorama_residual_with_depth(const HwCameraFit *fit, const HwSurfaceSample *sample) {
    return compute_direction_residual(fit, sample, sample->depth[HW_CENTER]);
}

static HwVector compute_panorama_residual(const HwCameraFit *fit, const HwSurfaceSample *sample) {
    return compute_direction_residual(fit, sample, fmax(hw_distance(sample->position, fit->camera.eye), 1e-30));
}

static HwLeastSquaresProblem create_problem(const HwCameraFit *fit, const GArray *samples, bool use_depth) {
    return (HwLeastSquaresProblem){
        .samples = samples,
        .target_sample_count = HW_SEARCH_SAMPLE_COUNT,
        .compute_residual = fit->camera.equirectangular
                                ? (use_depth ? compute_panorama_residual_with_depth : compute_panorama_residual)
                                : (use_depth ? compute_residual_with_depth : compute_reprojection_residual),
        .free_parameters = HW_FREE_AXES | HW_FREE_EYE | (fit->fixed_lens ? 0 : HW_FREE_SCALE | HW_FREE_CENTER),
        .scene_scale = 1};
}

void hw_evaluate_position_fit(HwCameraFit *fit, const GArray *samples, bool use_depth) {
    HwLeastSquaresProblem problem = create_problem(fit, samples, use_depth);
    hw_evaluate_fit(fit, &problem);
}

/* Returns the median scale at which pairs of samples are as far apart in view space as in world space. */
static double estimate_scale(HwCamera camera, const GArray *samples) {
    double squared_factors[HW_SEARCH_SAMPLE_COUNT];
    int count = 0;
    camera.scale = 1;
    for (unsigned i = 0; i < HW_SEARCH_SAMPLE_COUNT; i++) {
        unsigned index = i * samples->len / HW_SEARCH_SAMPLE_COUNT, pseudorandom_offset = 1 + i * 7 % 41;
        const HwSurfaceSample *a = hw_get_surface_sample(samples, index);
        const HwSurfaceSample *b = hw_get_surface_sample(samples, (index + pseudorandom_offset) % samples->len);
        HwVector world = hw_subtract(a->position, b->position);
        HwVector view = hw_subtract(hw_unproject_point(&camera, a->x, a->y, a->depth[HW_CENTER]),
                                    hw_unproject_point(&camera, b->x, b->y, b->depth[HW_CENTER]));
        squared_factors[count] = (hw_dot(world, world) - view.z * view.z) / (view.x * view.x + view.y * view.y);
        count += squared_factors[count] > 0 && isfinite(squared_factors[count]);
    }
    double factor = count ? sqrt(hw_compute_median(squared_factors, count)) : 1;
    return camera.orthographic ? factor : CLAMP(1 / factor, HW_MIN_FITTED_FOCAL_LENGTH, HW_MAX_FITTED_FOCAL_LENGTH);
}

/* Accumulates the weighted covariance of pairs of points. */
typedef struct {
    HwMatrix product_sum;
    HwVector view_sum, world_sum;
    double weight_sum;
} Covariance;

static void add_point_pair(Covariance *covariance, HwVector view, HwVector world, double weight) {
    hw_add_outer_product(&covariance->product_sum, view, world, weight);
    covariance->view_sum = hw_add(covariance->view_sum, hw_scale(view, weight));
    covariance->world_sum = hw_add(covariance->world_sum, hw_scale(world, weight));
    covariance->weight_sum += weight;
}

static HwMatrix get_covariance_matrix(const Covariance *covariance) {
    HwMatrix matrix = covariance->product_sum;
    hw_add_outer_product(&matrix, covariance->view_sum, covariance->world_sum, -1 / covariance->weight_sum);
    return matrix;
}

/* Finds the lens even if the principal point is far outside a cropped image. depth * (x, y, 1) is an affine function
 * of the position, whose matrix is the intrinsics times the rotation. Returns false for coplanar samples. */
static bool estimate_lens_by_regression(HwCamera *camera, const GArray *samples) {
    constexpr double MAX_DEPTH_SCALE_ERROR = 0.02;
    Covariance image_to_world = {}, world_to_world = {};
    HwVector origin = hw_get_surface_sample(samples, 0)->position;
    for (unsigned i = 0; i < samples->len; i++) {
        const HwSurfaceSample *sample = hw_get_surface_sample(samples, i);
        double depth = sample->depth[HW_CENTER], weight = 1 / (depth * depth);
        HwVector world = hw_subtract(sample->position, origin);
        add_point_pair(&image_to_world, hw_scale((HwVector){sample->x, sample->y, 1}, depth), world, weight);
        add_point_pair(&world_to_world, world, world, weight);
    }
    HwMatrix projection =
        hw_multiply(get_covariance_matrix(&image_to_world), hw_invert(get_covariance_matrix(&world_to_world)));
    for (int i = 0; i < 2; i++)
        camera->center[i] = hw_dot(projection.row[i], projection.row[2]);
    camera->scale = hw_length(hw_cross(projection.row[0], projection.row[2]));
    return fabs(hw_length(projection.row[2]) - 1) < MAX_DEPTH_SCALE_ERROR &&
           camera->scale > HW_MIN_FITTED_FOCAL_LENGTH && camera->scale < HW_MAX_FITTED_FOCAL_LENGTH;
}

/* Sets initial lens number `index` of a multi-start search. Returns false if there is none. */
static bool initialize_lens(HwCameraFit *fit, const GArray *samples, bool use_depth, int index) {
    static const double focal_factors[INITIAL_LENS_COUNT] = {1, 0.45, 2.5};
    HwCamera *camera = &fit->camera;
    if (index > 0 && (fit->fixed_lens || camera->orthographic))
        return false;
    if (index > 0 && use_depth)
        return index == 1 && estimate_lens_by_regression(camera, samples);
    if (!fit->fixed_lens)
        camera->scale = use_depth              ? estimate_scale(*camera, samples)
                        : camera->orthographic ? hw_get_surface_sample(samples, samples->len / 2)->view_width
                                               : HW_DEFAULT_FOCAL_LENGTH * focal_factors[index];
    return true;
}

/* Aligns the unprojected samples with their world positions, and sets the problem's scene scale. Near samples are the
 * most accurate, and weigh most. */
static bool initialize_pose(HwCamera *camera, HwLeastSquaresProblem *problem, bool use_depth, int handedness) {
    Covariance covariance = {};
    HwVector origin = hw_get_surface_sample(problem->samples, 0)->position;
    double depth_sum = 0;
    for (unsigned i = 0; i < problem->samples->len; i += hw_get_sample_stride(problem)) {
        const HwSurfaceSample *sample = hw_get_surface_sample(problem->samples, i);
        double depth =
            use_depth ? sample->depth[HW_CENTER] : sample->view_width * (camera->orthographic ? 1 : camera->scale);
        double weight = camera->orthographic ? 1 : 1 / (depth * depth);
        add_point_pair(&covariance, hw_unproject_point(camera, sample->x, sample->y, depth),
                       hw_subtract(sample->position, origin), weight);
        depth_sum += depth * weight;
    }
    if (!hw_solve_procrustes(get_covariance_matrix(&covariance), handedness, &camera->axes))
        return false;
    HwMatrix to_world = hw_transpose(camera->axes);
    HwVector eye_sum = hw_subtract(covariance.world_sum, hw_transform(&to_world, covariance.view_sum));
    camera->eye = hw_add(origin, hw_scale(eye_sum, 1 / covariance.weight_sum));
    problem->scene_scale = depth_sum / covariance.weight_sum;
    return true;
}

void hw_fit_camera_to_positions(HwCameraFit *fit, const GArray *samples, bool use_depth) {
    HwLeastSquaresProblem problem = create_problem(fit, samples, use_depth);
    HwCameraFit best = *fit;
    best.cost = best.median_residual = INFINITY;
    for (int mirrored = 0; mirrored < (fit->handedness ? 1 : 2); mirrored++) {
        int handedness = hw_get_default_handedness(fit) * (mirrored ? -1 : 1);
        for (int i = 0; i < INITIAL_LENS_COUNT && best.cost > SUFFICIENT_COST; i++) {
            HwCameraFit candidate = *fit;
            if (!initialize_lens(&candidate, samples, use_depth, i) ||
                !initialize_pose(&candidate.camera, &problem, use_depth, handedness))
                continue;
            hw_solve_least_squares(&candidate, &problem, SEARCH_ITERATIONS);
            hw_keep_better_fit(&best, &candidate);
        }
    }
    problem.target_sample_count = HW_REFINEMENT_SAMPLE_COUNT;
    if (best.median_residual < MAX_REFINABLE_RESIDUAL)
        hw_solve_least_squares(&best, &problem, REFINEMENT_ITERATIONS);
    *fit = best;
}

bool hw_is_position_fit_degenerate(const HwCameraFit *fit, const GArray *samples) {
    constexpr double MIN_SPREAD = 0.002; /* in image widths */
    constexpr double MIN_SPREAD_PER_RESIDUAL = 2;
    Covariance covariance = {};
    for (unsigned i = 0; i < samples->len; i++) {
        HwVector point = {hw_get_surface_sample(samples, i)->x, hw_get_surface_sample(samples, i)->y, 0};
        add_point_pair(&covariance, point, point, 1.0 / samples->len);
    }
    HwMatrix matrix = get_covariance_matrix(&covariance);
    double xx = matrix.row[0].x, yy = matrix.row[1].y, xy = matrix.row[0].y;
    double min_eigenvalue = (xx + yy - hypot(xx - yy, 2 * xy)) / 2;
    return !(sqrt(fmax(min_eigenvalue, 0)) > fmax(MIN_SPREAD, MIN_SPREAD_PER_RESIDUAL * fit->median_residual));
}
