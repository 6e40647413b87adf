#include "strokes/primitives.h"

#include "core/simd.h"

constexpr int MAX_UNKNOWNS = 5;

/* The normal equations of a linear least-squares problem; the last used column is the right-hand side. */
typedef double Equations[MAX_UNKNOWNS][MAX_UNKNOWNS + 1];

static float get_fit_weight(const HwVertex *vertex) {
    return vertex->is_uncertain ? 0.05F : 1;
}

/* `row` has the `size` coefficients of one equation, and its right-hand side. Fills only the upper triangle. */
static inline void add_equation(Equations equations, int size, const double *row, double weight) {
    for (int i = 0; i < size; i++)
        for (int j = i; j <= size; j++)
            equations[i][j] += weight * row[i] * row[j];
}

/* Gaussian elimination, which needs no pivoting for a symmetric, positive definite matrix. */
static bool solve_equations(Equations equations, int size, double *solution) {
    constexpr double MIN_PIVOT = 1e-12;
    for (int i = 0; i < size; i++) {
        if (equations[i][i] < MIN_PIVOT)
            return false;
        for (int j = i + 1; j < size; j++)
            for (int k = j; k <= size; k++)
                equations[j][k] -= equations[i][k] * (equations[i][j] / equations[i][i]);
    }
    for (int i = size - 1; i >= 0; i--) {
        solution[i] = equations[i][size];
        for (int j = i + 1; j < size; j++)
            solution[i] -= equations[i][j] * solution[j];
        solution[i] /= equations[i][i];
    }
    return true;
}

/* Returns the centroid and the principal axis. The detected tangents count too, which matters for a few vertices. */
static HwRay fit_axis(const HwVertex *vertices, int count) {
    constexpr float TANGENT_WEIGHT = 1.5F;
    HwPoint reference = vertices[count / 2].position, sum = {}, squares = {};
    float weight_sum = 0, product = 0;
    for (int i = 0; i < count; i++) {
        float weight = get_fit_weight(&vertices[i]);
        HwPoint offset = vertices[i].position - reference, tangent = vertices[i].tangent;
        weight_sum += weight;
        sum += weight * offset;
        squares += weight * (offset * offset + TANGENT_WEIGHT * tangent * tangent);
        product += weight * (offset[0] * offset[1] + TANGENT_WEIGHT * tangent[0] * tangent[1]);
    }
    HwPoint mean = sum / weight_sum;
    squares -= sum * mean;
    product -= sum[0] * mean[1];
    float half_difference = 0.5F * (squares[0] - squares[1]),
          half_gap = hw_length2((HwPoint){half_difference, product});
    HwPoint axis = half_difference > 0 ? (HwPoint){half_gap + half_difference, product}
                                       : (HwPoint){product, half_gap - half_difference};
    return (HwRay){reference + mean, hw_normalize2(axis)};
}

bool hw_project_to_line(const HwVertex *vertices, int count, HwPoint *projected) {
    HwRay axis = fit_axis(vertices, count);
    for (int i = 0; i < count; i++)
        projected[i] = axis.origin + hw_dot2(vertices[i].position - axis.origin, axis.direction) * axis.direction;
    return true;
}

bool hw_project_to_parabola(const HwVertex *vertices, int count, HwPoint *projected) {
    HwPoint origin = vertices[count / 2].position;
    HwPoint axis = hw_normalize2(vertices[count - 1].position - vertices[0].position);
    Equations equations = {};
    for (int i = 0; i < count; i++) {
        HwPoint offset = vertices[i].position - origin;
        double x = hw_dot2(offset, axis);
        add_equation(equations, 3, (double[]){1, x, x * x, hw_cross2(axis, offset)}, get_fit_weight(&vertices[i]));
    }
    double c[3];
    if (!solve_equations(equations, 3, c))
        return false;
    for (int i = 0; i < count; i++) {
        float x = hw_dot2(vertices[i].position - origin, axis);
        projected[i] = origin + x * axis + (float)(c[0] + x * (c[1] + x * c[2])) * hw_rotate2(axis);
    }
    return true;
}

/* The conic is xx + c0 (yy - xx) + c1 xy + c2 x + c3 y + c4 = 0, whose constant trace makes it rotation-invariant. */
bool hw_project_to_ellipse(const HwVertex *vertices, int count, HwPoint *projected) {
    constexpr int NEWTON_STEP_COUNT = 2;
    constexpr double MIN_DISCRIMINANT = 0.02; /* about 4 / the squared ratio of the axes */
    constexpr double MIN_SQUARED_GRADIENT = 1e-12;
    HwPoint origin = vertices[count / 2].position;
    double scale = count;
    Equations equations = {};
    for (int i = 0; i < count; i++) {
        double x = (vertices[i].position[0] - origin[0]) / scale, y = (vertices[i].position[1] - origin[1]) / scale;
        add_equation(equations, 5, (double[]){y * y - x * x, x * y, x, y, 1, -x * x}, get_fit_weight(&vertices[i]));
    }
    double c[5];
    if (!solve_equations(equations, 5, c) || 4 * c[0] * (1 - c[0]) - c[1] * c[1] < MIN_DISCRIMINANT)
        return false;
    for (int i = 0; i < count; i++) {
        double x = (vertices[i].position[0] - origin[0]) / scale, y = (vertices[i].position[1] - origin[1]) / scale;
        for (int step = 0; step < NEWTON_STEP_COUNT; step++) {
            double value = x * ((1 - c[0]) * x + c[1] * y + c[2]) + y * (c[0] * y + c[3]) + c[4];
            double dx = 2 * (1 - c[0]) * x + c[1] * y + c[2], dy = 2 * c[0] * y + c[1] * x + c[3];
            double factor = value / (dx * dx + dy * dy + MIN_SQUARED_GRADIENT);
            x -= factor * dx;
            y -= factor * dy;
        }
        projected[i] = origin + (HwPoint){(float)(x * scale), (float)(y * scale)};
    }
    return true;
}

float hw_measure_fit(HwPrimitiveFit fit, const HwVertex *vertices, int count, HwPoint *projected) {
    constexpr float MAX_OVER_RMS = 3.3F;
    if (!fit(vertices, count, projected))
        return INFINITY;
    float error_sum = 0, max_error = 0, weight_sum = 0;
    for (int i = 0; i < count; i++) {
        HwPoint residual = vertices[i].position - projected[i];
        float weight = get_fit_weight(&vertices[i]), error = weight * hw_dot2(residual, residual);
        error_sum += error;
        weight_sum += weight;
        max_error = hw_max(error, max_error);
    }
    return sqrtf(hw_max(max_error / (MAX_OVER_RMS * MAX_OVER_RMS), error_sum / weight_sum));
}

/* The tolerance grows with the length, so that a long edge is straight and small features keep their shape. */
bool hw_try_fit(HwPrimitiveFit fit, float tolerance_factor, const HwVertex *vertices, int count, HwPoint *projected) {
    constexpr float BASE_RMS = 0.07F;
    constexpr float RMS_PER_VERTEX = 0.014F;
    constexpr float MAX_RMS = 0.26F;
    return hw_measure_fit(fit, vertices, count, projected) <
           tolerance_factor * hw_min(BASE_RMS + RMS_PER_VERTEX * (float)count, MAX_RMS);
}
