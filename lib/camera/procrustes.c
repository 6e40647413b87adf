#include "camera/procrustes.h"

constexpr int MAX_ITERATIONS = 60;
constexpr double MIN_COFACTOR_NORM = 1e-9;
constexpr double DETERMINANT_TOLERANCE = 1e-15;

static double compute_frobenius_norm(HwMatrix m) {
    return sqrt(hw_dot(m.row[0], m.row[0]) + hw_dot(m.row[1], m.row[1]) + hw_dot(m.row[2], m.row[2]));
}

void hw_add_outer_product(HwMatrix *sum, HwVector a, HwVector b, double weight) {
    *sum = hw_add_weighted(*sum, 1, (HwMatrix){{hw_scale(b, a.x), hw_scale(b, a.y), hw_scale(b, a.z)}}, weight);
}

/* An iterative polar decomposition. A matrix and its cofactor matrix have the same singular vectors, so averaging them
 * equalizes the singular values. Unlike the inverse, the cofactor matrix also exists for coplanar pairs. */
bool hw_solve_procrustes(HwMatrix covariance, int handedness, HwMatrix *rotation) {
    HwMatrix m = covariance;
    for (int i = 0; i < MAX_ITERATIONS; i++) {
        m = hw_add_weighted(m, sqrt(3) / compute_frobenius_norm(m), m, 0);
        HwMatrix cofactors = hw_cofactors(m);
        double cofactor_norm = compute_frobenius_norm(cofactors);
        if (!(cofactor_norm > MIN_COFACTOR_NORM))
            return false;
        m = hw_add_weighted(m, 0.5, cofactors, 0.5 * handedness * sqrt(3) / cofactor_norm);
        if (hw_determinant(m) * handedness > 1 - DETERMINANT_TOLERANCE)
            break;
    }
    *rotation = m;
    return true;
}
