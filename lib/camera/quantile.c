#include "camera/quantile.h"

/* Quickselect: sorting would take longer than the fits that call this. */
double hw_compute_quantile(double *values, int count, double fraction) {
    int rank = (int)(fraction * (count - 1)), low = 0, high = count - 1;
    while (low < high) {
        double pivot = values[rank];
        int left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (pivot < values[right])
                right--;
            if (left <= right) {
                double swapped = values[left];
                values[left++] = values[right];
                values[right--] = swapped;
            }
        }
        low = right < rank ? left : low;
        high = rank < left ? right : high;
    }
    return count > 0 ? values[rank] : 0;
}
