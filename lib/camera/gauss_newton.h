/* Robust nonlinear least squares over the parameters of a camera fit. */
#pragma once

#include "camera/camera_fit.h"

/* The offset of each group in the parameter vector. */
typedef enum : int {
    HW_FIT_ROTATION = 0, /* a rotation vector, in radians */
    HW_FIT_EYE = 3,
    HW_FIT_LOG_SCALE = 6,
    HW_FIT_CENTER = 7,
    HW_FIT_DEPTH_OFFSET = 9,
    HW_FIT_PARAMETER_COUNT,
} HwFitParameter;

/* Bit masks over the parameter vector. */
enum : unsigned {
    HW_FREE_AXES = 0b111 << HW_FIT_ROTATION,
    HW_FREE_EYE = 0b111 << HW_FIT_EYE,
    HW_FREE_SCALE = 0b1 << HW_FIT_LOG_SCALE,
    HW_FREE_CENTER = 0b11 << HW_FIT_CENTER,
    HW_FREE_DEPTH_OFFSET = 0b1 << HW_FIT_DEPTH_OFFSET,
};

typedef struct {
    const GArray *samples;   /* HwSurfaceSample */
    int target_sample_count; /* `samples` is subsampled to about this many */
    HwVector (*compute_residual)(const HwCameraFit *fit, const HwSurfaceSample *sample);
    unsigned free_parameters;
    double scene_scale;       /* a typical depth: the unit of the eye's parameters */
    double initial_tolerance; /* residuals up to this length are not outliers in the first iteration */
} HwLeastSquaresProblem;

/* The stride is odd, so that the subsample does not follow the columns of the sample grid. */
static inline unsigned hw_get_sample_stride(const HwLeastSquaresProblem *problem) {
    return (problem->samples->len / problem->target_sample_count) | 1;
}

/* Improves `fit`, and sets its cost and median residual. A weak prior keeps the parameters that the samples do not
 * determine at their initial values. */
void hw_solve_least_squares(HwCameraFit *fit, const HwLeastSquaresProblem *problem, int max_iterations);

static inline void hw_evaluate_fit(HwCameraFit *fit, const HwLeastSquaresProblem *problem) {
    hw_solve_least_squares(fit, problem, 0);
}
