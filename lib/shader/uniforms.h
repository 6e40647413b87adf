/* The numbers that a pass reads: parameters, sizes, and expressions of them. As uniforms they are not part of its
 * source, so the driver's shader cache serves any value. */
#pragma once

#include "preset/parameter.h"

/* A scalar, a vector, or an array of either. */
typedef struct {
    double numbers[HW_MAX_VALUE_NUMBERS];
    int count;
    int array_element_size; /* 0 unless it is an array */
    bool is_integer;
} HwConstant;

static inline HwConstant hw_create_scalar(double number) {
    return (HwConstant){{number}, 1};
}

typedef struct {
    bool is_baked;         /* the numbers become literals, which the compiler folds */
    GString *declarations; /* GLSL: a global variable for each constant */
    GArray *values;        /* floats, for `uniform vec4 UNIFORMS[]` */
    GHashTable *names;     /* from each key to its variable's name */
    uint64_t keyed_digest; /* of what the keyed uniforms are computed from; their `values` are 0 */

    /* GLSL for the variables that depend on the invocation's texel: their definitions, and the same as assignments. */
    GString *varying_declarations, *varying_assignments;
} HwUniforms;

HwUniforms *hw_create_uniforms(bool is_baked);

/* Returns the name of a variable that holds `constant`, valid as long as `uniforms`. Equal `key`s share one variable,
 * whose name starts with `label`. */
const char *hw_declare_uniform(HwUniforms *uniforms, const char *key, const char *label, const HwConstant *constant);

/* The same for a variable that is set for each frame, and so is never baked. `shape` gives only its type. */
const char *hw_declare_keyed_uniform(HwUniforms *uniforms, const char *key, const char *label, const HwConstant *shape);

/* The same for a variable that `code` computes: an expression or, for an array, a list of them. */
const char *hw_declare_varying(HwUniforms *uniforms, const char *key, const char *label, const HwConstant *shape,
                               const char *code);

/* Returns the name of the variable that was declared with `key`, or null. */
const char *hw_find_variable(const HwUniforms *uniforms, const char *key);

/* Appends the uniform array and the variables. */
void hw_append_uniform_declarations(GString *text, const HwUniforms *uniforms);

void hw_free_uniforms(HwUniforms *uniforms);

/* Writes a decimal point in any locale. */
void hw_append_float_literal(GString *text, double number);
