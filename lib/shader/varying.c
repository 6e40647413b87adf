#include "shader/varying.h"

#include "core/digest.h"
#include "shader/expression.h"
#include "shader/selector_code.h"

#include <string.h>

/* An expression, and what its first evaluation found. */
typedef struct {
    HwSymbolContext *context;
    char *text;
    const HwSection *layer;
    HwDependencies dependencies;
    HwConstant result;
} Expression;

static void clear_expression(Expression *expression) {
    g_free(expression->text);
    g_clear_pointer(&expression->dependencies.masks, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Expression, clear_expression)

static bool scan_expression(Expression *expression, const char **text, GError **error) {
    HwSymbolContext *context = expression->context;
    const char *start = *text;
    expression->dependencies.masks = g_ptr_array_new();
    context->dependencies = &expression->dependencies;
    bool is_valid = hw_evaluate_expression(context, text, expression->layer, &expression->result, error);
    context->dependencies = nullptr;
    expression->text = g_strndup(start, *text - start);
    return is_valid;
}

static void clear_keyed_expression(void *data) {
    HwKeyedExpression *expression = data;
    g_free(expression->text);
    g_clear_pointer(&expression->masks, g_ptr_array_unref);
}

GArray *hw_create_keyed_expression_list(void) {
    GArray *list = g_array_new(false, false, sizeof(HwKeyedExpression));
    g_array_set_clear_func(list, clear_keyed_expression);
    return list;
}

static HwKeyedExpression capture_expression(const Expression *expression, GPtrArray *masks, unsigned corner) {
    const HwSymbolContext *context = expression->context;
    return (HwKeyedExpression){g_strdup(expression->text),
                               context->preset,
                               context->library,
                               expression->layer,
                               {context->grid_extent[0], context->grid_extent[1]},
                               masks ? g_ptr_array_ref(masks) : nullptr,
                               corner};
}

HwConstant hw_evaluate_keyed_expression(const HwKeyedExpression *expression, const HwRenderSpec *spec, int frame) {
    HwSymbolContext context = {.spec = spec,
                               .preset = expression->preset,
                               .library = expression->library,
                               .grid_extent = expression->grid_extent,
                               .point = {frame, expression->masks, expression->corner}};
    const char *text = expression->text;
    HwConstant result;
    /* Only an operand that && or || skipped so far can be invalid. Building the graph for this frame reports it. */
    if (!hw_evaluate_expression(&context, &text, expression->layer, &result, nullptr))
        return hw_create_scalar(-1);
    return expression->is_condition ? hw_create_scalar(hw_is_constant_true(&result)) : result;
}

bool hw_evaluate_structural_expression(HwSymbolContext *context, const char **text, const HwSection *layer,
                                       bool is_condition, HwConstant *result, GError **error) {
    g_auto(Expression) expression = {context, .layer = layer};
    if (!scan_expression(&expression, text, error))
        return false;
    *result = is_condition ? hw_create_scalar(hw_is_constant_true(&expression.result)) : expression.result;
    if (!expression.dependencies.is_keyed)
        return true;
    for (unsigned i = 0; i < context->conditions->len; i++) {
        const HwKeyedExpression *other = &g_array_index(context->conditions, HwKeyedExpression, i);
        if (other->layer == layer && g_str_equal(other->text, expression.text) && !strstr(other->text, "Grid."))
            return true;
    }
    HwKeyedExpression condition = capture_expression(&expression, nullptr, 0);
    condition.is_condition = is_condition;
    condition.result = *result;
    g_array_append_val(context->conditions, condition);
    return true;
}

/* Returns the name of a uniform with the expression's value at one corner of its masks. */
static const char *declare_sample(const Expression *expression, const char *key, const char *label, unsigned corner) {
    HwSymbolContext *context = expression->context;
    HwUniforms *uniforms = context->uniforms;
    bool has_masks = expression->dependencies.masks->len > 0;
    g_autofree char *corner_key = has_masks ? g_strdup_printf("%s %u", key, corner) : g_strdup(key);
    HwKeyedExpression sample =
        capture_expression(expression, has_masks ? expression->dependencies.masks : nullptr, corner);
    HwConstant constant = hw_evaluate_keyed_expression(&sample, context->spec, context->point.frame);
    constant.is_integer = expression->result.is_integer;
    if (!expression->dependencies.is_keyed) {
        clear_keyed_expression(&sample);
        return hw_declare_uniform(uniforms, corner_key, label, &constant);
    }
    sample.uniform_offset = uniforms->values->len;
    g_array_append_val(context->keyed_uniforms, sample);
    uniforms->keyed_digest = hw_digest_string(
        hw_digest_bytes(uniforms->keyed_digest, &expression->dependencies.digest, sizeof(uint64_t)), expression->text);
    return hw_declare_keyed_uniform(uniforms, corner_key, label, &constant);
}

/* Returns the name of a variable with the mask's value at this invocation. */
static const char *declare_mask_weight(HwSymbolContext *context, const HwValue *mask, bool is_stepped, GError **error) {
    g_autofree char *key = g_strdup_printf("weight %d %s", is_stepped, mask->text);
    const char *name = hw_find_variable(context->uniforms, key);
    if (name)
        return name;
    g_autofree char *source = hw_bind_mask(context, mask, error);
    if (!source)
        return nullptr;
    g_autofree char *code =
        g_strdup_printf("%s(sample_mask_weight(%s))", is_stepped ? "quantize_mask_weight" : "", source);
    return hw_declare_varying(context->uniforms, key, "mask_weight", &(HwConstant){.count = 1}, code);
}

/* Appends the multilinear interpolation of `samples` over the first `mask_count` weights. It is exact at 0 and 1. */
// NOLINTNEXTLINE(misc-no-recursion): bounded by HW_MAX_MIX_MASKS
static void append_interpolation(GString *code, const char *const *samples, const char *const *weights,
                                 unsigned mask_count, const char *subscript) {
    if (mask_count == 0) {
        g_string_append_printf(code, "%s%s", samples[0], subscript);
        return;
    }
    const char *weight = weights[mask_count - 1];
    g_string_append_printf(code, "((1.0 - %s) * ", weight);
    append_interpolation(code, samples, weights, mask_count - 1, subscript);
    g_string_append_printf(code, " + %s * ", weight);
    append_interpolation(code, samples + (1U << (mask_count - 1)), weights, mask_count - 1, subscript);
    g_string_append_c(code, ')');
}

static const char *declare_mixed_variable(const Expression *expression, const char *key, const char *label,
                                          GError **error) {
    HwSymbolContext *context = expression->context;
    const GPtrArray *masks = expression->dependencies.masks;
    if (masks->len > HW_MAX_MIX_MASKS) {
        hw_fail(error, HW_ERROR_USAGE, "%s depends on more than %u different selectors; use fewer", expression->text,
                HW_MAX_MIX_MASKS);
        return nullptr;
    }
    const char *weights[HW_MAX_MIX_MASKS] = {}, *samples[1U << HW_MAX_MIX_MASKS] = {};
    for (unsigned i = 0; i < masks->len; i++)
        if (!(weights[i] = declare_mask_weight(context, masks->pdata[i], expression->dependencies.is_stepped, error)))
            return nullptr;
    for (unsigned corner = 0; corner < 1U << masks->len; corner++)
        samples[corner] = declare_sample(expression, key, label, corner);

    const HwConstant *shape = &expression->result;
    bool is_array = shape->array_element_size > 0;
    g_autoptr(GString) code = g_string_new(nullptr);
    for (int i = 0; i < (is_array ? shape->count / shape->array_element_size : 1); i++) {
        g_autofree char *subscript = is_array ? g_strdup_printf("[%d]", i) : g_strdup("");
        append_interpolation(g_string_append(code, i ? ", " : ""), samples, weights, masks->len, subscript);
    }
    return hw_declare_varying(context->uniforms, key, label, shape, code->str);
}

bool hw_append_expression_variable(GString *output, HwSymbolContext *context, const char **text, const HwSection *layer,
                                   const char *label, bool is_float, GError **error) {
    g_auto(Expression) expression = {context, .layer = layer};
    if (!scan_expression(&expression, text, error))
        return false;
    expression.result.is_integer &= !is_float;
    /* A tile has no position in the image, so it sees what an #if does. */
    if (context->is_tile)
        g_ptr_array_set_size(expression.dependencies.masks, 0);
    g_autofree char *key = g_strdup_printf("%d %s %p", is_float, expression.text,
                                           strstr(expression.text, "Layer.") ? (const void *)layer : nullptr);
    const char *name = hw_find_variable(context->uniforms, key);
    if (!name && expression.dependencies.masks->len > 0)
        name = declare_mixed_variable(&expression, key, label, error);
    else if (!name && expression.dependencies.is_keyed)
        name = declare_sample(&expression, key, label, 0);
    else if (!name)
        name = hw_declare_uniform(context->uniforms, key, label, &expression.result);
    if (name)
        g_string_append(output, name);
    return name != nullptr;
}
