/* The orthogonal Procrustes problem: the rotation that best aligns pairs of vectors. */
#pragma once

#include "core/vector_math.h"

/* Adds weight * a * transpose(b) to `sum`. */
void hw_add_outer_product(HwMatrix *sum, HwVector a, HwVector b, double weight);

/* Sets `rotation` to the orthogonal matrix of determinant `handedness` that best maps each b to its a, where
 * `covariance` is the sum of their outer products. Returns false if the pairs are collinear. */
bool hw_solve_procrustes(HwMatrix covariance, int handedness, HwMatrix *rotation);
