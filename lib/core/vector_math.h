/* Double-precision 3D vectors and 3x3 matrices. */
#pragma once

#include <math.h>

typedef struct {
    double x, y, z;
} HwVector;

/* Multiplies column vectors. */
typedef struct {
    HwVector row[3];
} HwMatrix;

#define HW_IDENTITY ((HwMatrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

static inline double hw_get_component(HwVector a, int axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static inline HwVector hw_add(HwVector a, HwVector b) {
    return (HwVector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline HwVector hw_subtract(HwVector a, HwVector b) {
    return (HwVector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline HwVector hw_scale(HwVector a, double factor) {
    return (HwVector){a.x * factor, a.y * factor, a.z * factor};
}

static inline HwVector hw_negate(HwVector a) {
    return hw_scale(a, -1);
}

static inline double hw_dot(HwVector a, HwVector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline HwVector hw_cross(HwVector a, HwVector b) {
    return (HwVector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double hw_length(HwVector a) {
    return sqrt(hw_dot(a, a));
}

static inline double hw_distance(HwVector a, HwVector b) {
    return hw_length(hw_subtract(a, b));
}

/* Returns zero for the zero vector. */
static inline HwVector hw_normalize(HwVector a) {
    return hw_scale(a, 1 / (hw_length(a) + 1e-300));
}

static inline HwVector hw_transform(const HwMatrix *m, HwVector a) {
    return (HwVector){hw_dot(m->row[0], a), hw_dot(m->row[1], a), hw_dot(m->row[2], a)};
}

static inline HwMatrix hw_transpose(HwMatrix m) {
    const HwVector *r = m.row;
    return (HwMatrix){{{r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}}};
}

/* Returns the product a * b, which applies b first. */
static inline HwMatrix hw_multiply(HwMatrix a, HwMatrix b) {
    HwMatrix columns = hw_transpose(b);
    return (HwMatrix){
        {hw_transform(&columns, a.row[0]), hw_transform(&columns, a.row[1]), hw_transform(&columns, a.row[2])}};
}

/* Returns a * a_weight + b * b_weight. */
static inline HwMatrix hw_add_weighted(HwMatrix a, double a_weight, HwMatrix b, double b_weight) {
    for (int i = 0; i < 3; i++)
        a.row[i] = hw_add(hw_scale(a.row[i], a_weight), hw_scale(b.row[i], b_weight));
    return a;
}

static inline double hw_trace(HwMatrix m) {
    return m.row[0].x + m.row[1].y + m.row[2].z;
}

static inline double hw_determinant(HwMatrix m) {
    return hw_dot(m.row[0], hw_cross(m.row[1], m.row[2]));
}

static inline HwMatrix hw_cofactors(HwMatrix m) {
    return (HwMatrix){{hw_cross(m.row[1], m.row[2]), hw_cross(m.row[2], m.row[0]), hw_cross(m.row[0], m.row[1])}};
}

static inline HwMatrix hw_invert(HwMatrix m) {
    HwMatrix cofactors = hw_cofactors(m);
    for (int i = 0; i < 3; i++)
        cofactors.row[i] = hw_scale(cofactors.row[i], 1 / hw_determinant(m));
    return hw_transpose(cofactors);
}

static inline HwMatrix hw_diagonal(HwVector a) {
    return (HwMatrix){{{a.x, 0, 0}, {0, a.y, 0}, {0, 0, a.z}}};
}
