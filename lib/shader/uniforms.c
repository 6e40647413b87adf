#include "shader/uniforms.h"

#include <string.h>

HwUniforms *hw_create_uniforms(bool is_baked) {
    HwUniforms *uniforms = g_new(HwUniforms, 1);
    *uniforms = (HwUniforms){is_baked,
                             g_string_new(nullptr),
                             g_array_new(false, true, sizeof(float)),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                             .varying_declarations = g_string_new(nullptr),
                             .varying_assignments = g_string_new(nullptr)};
    return uniforms;
}

void hw_append_float_literal(GString *text, double number) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.9g", number);
    g_string_append_printf(text, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static void append_array_element(HwUniforms *uniforms, double number) {
    unsigned index = uniforms->values->len;
    g_array_append_vals(uniforms->values, &(float){(float)number}, 1);
    g_string_append_printf(uniforms->declarations, "UNIFORMS[%u][%u]", index / 4, index % 4);
}

static void append_vector(HwUniforms *uniforms, const char *type, const double *numbers, int count, bool is_baked) {
    g_string_append_printf(uniforms->declarations, "%s(", type);
    for (int i = 0; i < count; i++) {
        g_string_append(uniforms->declarations, i ? ", " : "");
        if (is_baked)
            hw_append_float_literal(uniforms->declarations, numbers[i]);
        else
            append_array_element(uniforms, numbers[i]);
    }
    g_string_append_c(uniforms->declarations, ')');
}

const char *hw_find_variable(const HwUniforms *uniforms, const char *key) {
    return g_hash_table_lookup(uniforms->names, key);
}

static const char *add_name(HwUniforms *uniforms, const char *key, const char *label) {
    char *name = g_strdup_printf("%s_u%u", label, g_hash_table_size(uniforms->names));
    g_hash_table_insert(uniforms->names, g_strdup(key), name);
    return name;
}

static int get_vector_size(const HwConstant *constant) {
    return constant->array_element_size > 0 ? constant->array_element_size : constant->count;
}

static const char *get_vector_type(const HwConstant *constant) {
    static const char *const TYPES[][5] = {{[1] = "float", "vec2", "vec3", "vec4"},
                                           {[1] = "int", "ivec2", "ivec3", "ivec4"}};
    return TYPES[constant->is_integer][get_vector_size(constant)];
}

/* Copying to a variable puts each load before all control flow, inside which llvmpipe would load lane by lane. */
static const char *declare_constant(HwUniforms *uniforms, const char *key, const char *label,
                                    const HwConstant *constant, bool is_baked) {
    const char *name = hw_find_variable(uniforms, key);
    if (name)
        return name;
    name = add_name(uniforms, key, label);
    const char *type = get_vector_type(constant), *brackets = constant->array_element_size > 0 ? "[]" : "";
    g_string_append_printf(uniforms->declarations, "%s%s%s %s = %s%s(", is_baked ? "const " : "", type, brackets, name,
                           type, brackets);
    for (int i = 0; i < constant->count; i += get_vector_size(constant)) {
        g_string_append(uniforms->declarations, i ? ", " : "");
        append_vector(uniforms, type, constant->numbers + i, get_vector_size(constant), is_baked);
    }
    g_string_append(uniforms->declarations, ");\n");
    return name;
}

const char *hw_declare_uniform(HwUniforms *uniforms, const char *key, const char *label, const HwConstant *constant) {
    return declare_constant(uniforms, key, label, constant, uniforms->is_baked);
}

const char *hw_declare_keyed_uniform(HwUniforms *uniforms, const char *key, const char *label,
                                     const HwConstant *shape) {
    HwConstant zero = *shape;
    memset(zero.numbers, 0, sizeof zero.numbers);
    return declare_constant(uniforms, key, label, &zero, false);
}

const char *hw_declare_varying(HwUniforms *uniforms, const char *key, const char *label, const HwConstant *shape,
                               const char *code) {
    const char *name = add_name(uniforms, key, label);
    g_autofree char *type = g_strconcat(get_vector_type(shape), shape->array_element_size > 0 ? "[]" : "", nullptr);
    g_string_append_printf(uniforms->varying_declarations, "%s %s = %s(%s);\n", type, name, type, code);
    g_string_append_printf(uniforms->varying_assignments, "%s = %s(%s);\n", name, type, code);
    return name;
}

void hw_append_uniform_declarations(GString *text, const HwUniforms *uniforms) {
    if (uniforms->values->len > 0)
        g_string_append_printf(text, "uniform vec4 UNIFORMS[%u];\n", (uniforms->values->len + 3) / 4);
    g_string_append(text, uniforms->declarations->str);
}

void hw_free_uniforms(HwUniforms *uniforms) {
    g_string_free(uniforms->declarations, true);
    g_string_free(uniforms->varying_declarations, true);
    g_string_free(uniforms->varying_assignments, true);
    g_array_unref(uniforms->values);
    g_hash_table_unref(uniforms->names);
    g_free(uniforms);
}
