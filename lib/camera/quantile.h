/* Order statistics for robust estimates. */
#pragma once

/* Returns the value below which `fraction` of `values` lie, or 0 if `count` is 0. Reorders `values`. */
double hw_compute_quantile(double *values, int count, double fraction);

static inline double hw_compute_median(double *values, int count) {
    return hw_compute_quantile(values, count, 0.5);
}
