#include "camera/gauss_newton.h"

#include "camera/quantile.h"

constexpr int PARAMETER_COUNT = HW_FIT_PARAMETER_COUNT;

/* The standard deviation of each parameter's prior about its initial value. */
static const double PRIOR_SIGMAS[PARAMETER_COUNT] = {1, 1, 1, 3, 3, 3, 0.7, 0.1, 0.1, 1};

/* The errors of neighboring samples are correlated, so all of them weigh as much as this many independent ones. */
constexpr double EFFECTIVE_SAMPLE_COUNT = 200;

constexpr double MAX_SQUARED_RESIDUAL = 4; /* that of opposite unit normals */
constexpr double LOSS_GAIN = 1e4;          /* 1 / the squared scale of the Cauchy loss */
constexpr double FINITE_DIFFERENCE = 1e-6;
constexpr double DIAGONAL_DAMPING = 1e-11;
constexpr double MIN_STEP = 1e-9;
constexpr double MAX_STEP = 0.4;
constexpr double MIN_SIGMA = 1e-7;
constexpr double SIGMA_PER_MEDIAN = 1.5;   /* about that of a normal distribution */
constexpr double CONVERGENCE_RATIO = 0.02; /* of a step to the median residual */

typedef struct {
    const HwLeastSquaresProblem *problem;
    unsigned stride;
    int count;
    HwVector *vectors;
    double *lengths; /* scratch for the median */
} Residuals;

static const HwSurfaceSample *get_sample(const Residuals *residuals, int index) {
    return hw_get_surface_sample(residuals->problem->samples, index * residuals->stride);
}

/* Rodrigues' formula. */
static HwMatrix create_rotation(HwVector rotation_vector) {
    double angle = hw_length(rotation_vector);
    HwVector axis = hw_normalize(rotation_vector);
    HwMatrix skew = {{{0, -axis.z, axis.y}, {axis.z, 0, -axis.x}, {-axis.y, axis.x, 0}}};
    return hw_add_weighted(hw_add_weighted(HW_IDENTITY, 1, skew, sin(angle)), 1, hw_multiply(skew, skew),
                           1 - cos(angle));
}

static HwVector load_vector(const double values[3]) {
    return (HwVector){values[0], values[1], values[2]};
}

static HwCameraFit apply_step(HwCameraFit fit, const double step[PARAMETER_COUNT], double scene_scale) {
    HwCamera *camera = &fit.camera;
    camera->axes = hw_multiply(create_rotation(load_vector(step + HW_FIT_ROTATION)), camera->axes);
    camera->eye = hw_add(camera->eye, hw_scale(load_vector(step + HW_FIT_EYE), scene_scale));
    if (step[HW_FIT_LOG_SCALE] != 0) {
        double scale = camera->scale * exp(step[HW_FIT_LOG_SCALE]);
        camera->scale =
            camera->orthographic ? scale : CLAMP(scale, HW_MIN_FITTED_FOCAL_LENGTH, HW_MAX_FITTED_FOCAL_LENGTH);
    }
    for (int i = 0; i < 2; i++)
        camera->center[i] += step[HW_FIT_CENTER + i];
    fit.depth_mapping.offset += step[HW_FIT_DEPTH_OFFSET];
    return fit;
}

/* Gaussian elimination on the upper triangle of a positive definite system. Column `size` is the right-hand side. */
static void solve_linear_system(double rows[PARAMETER_COUNT][PARAMETER_COUNT + 1], int size, double *solution) {
    for (int i = 0; i < size; i++)
        for (int k = i + 1; k < size; k++) {
            double factor = rows[i][k] / rows[i][i];
            for (int j = k; j <= size; j++)
                rows[k][j] -= factor * rows[i][j];
        }
    for (int i = size - 1; i >= 0; i--) {
        solution[i] = rows[i][size];
        for (int k = i + 1; k < size; k++)
            solution[i] -= rows[i][k] * solution[k];
        solution[i] /= rows[i][i];
    }
}

static void update_residuals(HwCameraFit *fit, Residuals *residuals) {
    double total_loss = 0;
    for (int i = 0; i < residuals->count; i++) {
        HwVector residual = residuals->vectors[i] = residuals->problem->compute_residual(fit, get_sample(residuals, i));
        double squared = fmin(hw_dot(residual, residual), MAX_SQUARED_RESIDUAL);
        residuals->lengths[i] = sqrt(squared);
        total_loss += log(1 + squared * LOSS_GAIN);
    }
    fit->cost = total_loss / MAX(residuals->count, 1);
    fit->median_residual = hw_compute_median(residuals->lengths, residuals->count);
}

/* Computes one Gauss-Newton step with Geman-McClure weights of scale `sigma`. `total_step` is the sum of the earlier
 * steps, for the prior. Returns the step's largest magnitude, which is infinite if the system is singular. */
static double compute_step(const HwCameraFit *fit, const Residuals *residuals, const double *total_step, double sigma,
                           double *step) {
    const HwLeastSquaresProblem *problem = residuals->problem;
    HwCameraFit perturbed[PARAMETER_COUNT];
    int free_indices[PARAMETER_COUNT], size = 0;
    for (int i = 0; i < PARAMETER_COUNT; i++) {
        double delta[PARAMETER_COUNT] = {};
        delta[i] = FINITE_DIFFERENCE;
        if (problem->free_parameters & 1U << i) {
            perturbed[size] = apply_step(*fit, delta, problem->scene_scale);
            free_indices[size++] = i;
        }
    }
    double normal_equations[PARAMETER_COUNT][PARAMETER_COUNT + 1] = {};
    for (int index = 0; index < residuals->count; index++) {
        HwVector residual = residuals->vectors[index], jacobian[PARAMETER_COUNT + 1];
        double weight = 1 / (sigma * sigma + hw_dot(residual, residual));
        if (!(weight > 1 / MAX_SQUARED_RESIDUAL))
            continue;
        weight *= weight * sigma * sigma * EFFECTIVE_SAMPLE_COUNT / residuals->count;
        for (int i = 0; i < size; i++) {
            HwVector perturbed_residual = problem->compute_residual(&perturbed[i], get_sample(residuals, index));
            jacobian[i] = hw_scale(hw_subtract(perturbed_residual, residual), 1 / FINITE_DIFFERENCE);
        }
        jacobian[size] = hw_negate(residual);
        for (int i = 0; i < size; i++)
            for (int k = i; k <= size; k++)
                normal_equations[i][k] += weight * hw_dot(jacobian[i], jacobian[k]);
    }
    for (int i = 0; i < size; i++) {
        double precision = 1 / (PRIOR_SIGMAS[free_indices[i]] * PRIOR_SIGMAS[free_indices[i]]);
        normal_equations[i][i] = normal_equations[i][i] * (1 + DIAGONAL_DAMPING) + precision;
        normal_equations[i][size] -= precision * total_step[free_indices[i]];
    }
    double solution[PARAMETER_COUNT], max_magnitude = 0;
    solve_linear_system(normal_equations, size, solution);
    for (int i = 0; i < size; i++) {
        step[free_indices[i]] = solution[i];
        max_magnitude = isfinite(solution[i]) ? MAX(max_magnitude, fabs(solution[i])) : INFINITY;
    }
    return max_magnitude;
}

void hw_solve_least_squares(HwCameraFit *fit, const HwLeastSquaresProblem *problem, int max_iterations) {
    Residuals residuals = {problem, hw_get_sample_stride(problem)};
    residuals.count = (int)((problem->samples->len + residuals.stride - 1) / residuals.stride);
    g_autofree HwVector *vectors = residuals.vectors = g_new(HwVector, residuals.count);
    g_autofree double *lengths = residuals.lengths = g_new(double, residuals.count);
    double total_step[PARAMETER_COUNT] = {}, tolerance = problem->initial_tolerance;
    update_residuals(fit, &residuals);
    for (int iteration = 0; iteration < max_iterations && residuals.count > 0; iteration++) {
        /* Far from the minimum, inliers have large residuals too, so the tolerance shrinks with the steps. */
        double sigma = SIGMA_PER_MEDIAN * fit->median_residual + tolerance + MIN_SIGMA;
        double step[PARAMETER_COUNT] = {}, step_size = compute_step(fit, &residuals, total_step, sigma, step);
        if (step_size < MIN_STEP || isinf(step_size))
            break;
        for (int i = 0; i < PARAMETER_COUNT; i++) {
            step[i] *= MIN(1, MAX_STEP / step_size);
            total_step[i] += step[i];
        }
        *fit = apply_step(*fit, step, problem->scene_scale);
        update_residuals(fit, &residuals);
        tolerance = MIN(tolerance / 2, step_size);
        if (step_size < CONVERGENCE_RATIO * fit->median_residual + MIN_SIGMA)
            break;
    }
}
