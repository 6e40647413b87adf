#include "shader/symbols.h"

#include "core/digest.h"
#include "shader/selector_code.h"
#include "shader/varying.h"

#include <math.h>
#include <string.h>

static bool is_in_scope(HwSymbol symbol, const char *scope) {
    return g_str_equal(symbol.scope, scope);
}

static bool is_symbol(HwSymbol symbol, const char *scope, const char *key) {
    return is_in_scope(symbol, scope) && g_str_equal(symbol.key, key);
}

static bool find_plane(HwSymbol symbol, HwPlane *plane) {
    for (*plane = 0; *plane < HW_PLANE_COUNT; ++*plane)
        if (is_symbol(symbol, "GBuffer", hw_plane_names[*plane]))
            return true;
    return false;
}

static bool has_plane(const HwRenderSpec *spec, HwPlane plane) {
    return spec->planes & 1U << plane;
}

static bool find_dimension(const HwSymbolContext *context, HwSymbol symbol, HwConstant *result) {
    const HwRenderSpec *spec = context->spec;
    bool is_gbuffer = is_in_scope(symbol, "GBuffer"), is_image = is_gbuffer || is_in_scope(symbol, "Output");
    int width = is_gbuffer ? spec->gbuffer_width : spec->width,
        height = is_gbuffer ? spec->gbuffer_height : spec->height;
    if (is_image && g_str_equal(symbol.key, "size"))
        *result = (HwConstant){{width, height}, 2, .is_integer = true};
    else if (is_image && g_str_equal(symbol.key, "scale"))
        *result = hw_create_scalar(height / HW_CANVAS_HEIGHT);
    else if (is_symbol(symbol, "Output", "dpi"))
        *result = hw_create_scalar(hw_get_output_dpi(spec));
    else if (is_symbol(symbol, "Canvas", "size"))
        *result = (HwConstant){{HW_CANVAS_HEIGHT * width / height, HW_CANVAS_HEIGHT}, 2};
    else if (is_symbol(symbol, "Grid", "extent"))
        *result = (HwConstant){{context->grid_extent[0], context->grid_extent[1]}, 2};
    else if (is_symbol(symbol, "Grid", "spacing"))
        *result = hw_create_scalar(HW_CANVAS_HEIGHT / context->grid_extent[1]);
    else
        return false;
    return true;
}

static HwConstant sample_constant(const HwSymbolContext *context, const HwValue *value) {
    HwParameterType type = value->parameter->type;
    HwConstant constant = {.count = (int)value->numbers->len,
                           .array_element_size = type == HW_PARAMETER_COLOR_LIST ? 3 : type == HW_PARAMETER_NUMBER_LIST,
                           .is_integer = type == HW_PARAMETER_INTEGER};
    HwSamplePoint point = context->point;
    point.pixels_per_mm = hw_get_canvas_pixels_per_mm(context->spec);
    hw_sample_value(value, point, constant.numbers);
    if (point.masks)
        return constant;
    point.masks = value->masks;
    for (point.corner = 1; point.corner < 1U << value->masks->len; point.corner++) {
        double numbers[HW_MAX_VALUE_NUMBERS];
        hw_sample_value(value, point, numbers);
        for (int i = 0; i < constant.count; i++)
            constant.numbers[i] = fabs(numbers[i]) > fabs(constant.numbers[i]) ? numbers[i] : constant.numbers[i];
    }
    return constant;
}

static void mark_as_read(const HwSymbolContext *context, const HwValue *value) {
    if (context->read_values)
        g_hash_table_add(context->read_values, (void *)value);
}

static const HwValue *read_value(HwSymbolContext *context, HwSymbol symbol, GError **error) {
    const HwSection *section =
        is_in_scope(symbol, "Layer") ? symbol.layer : hw_find_section(context->preset, symbol.scope);
    const HwValue *value = section ? hw_find_value(section, symbol.key) : nullptr;
    if (!value)
        hw_fail(error, HW_ERROR_INTERNAL, "%s.%s is undefined here", symbol.scope, symbol.key);
    else
        mark_as_read(context, value);
    return value;
}

static const HwTargetDeclaration *find_target(const HwSymbolContext *context, HwSymbol symbol, GError **error) {
    const HwTargetDeclaration *target = hw_find_target_declaration(context->library, symbol.key);
    if (!target)
        hw_fail(error, HW_ERROR_INTERNAL, "no pass declares Target.%s", symbol.key);
    return target;
}

static bool is_target_available(const HwSymbolContext *context, const HwTargetDeclaration *target,
                                const HwSection *layer) {
    const HwSectionType *owner = target->pass->file->layer_type;
    if (!owner || !target->pass->is_exported)
        return !owner || (layer && layer->type == owner);
    g_autoptr(GPtrArray) exporters = hw_list_enabled_layers(context->preset, owner->name);
    return exporters->len > 0;
}

static bool is_requested_by(const HwSymbolContext *context, const HwSection *layer, const char *name) {
    const HwShaderFile *file = hw_find_layer_file(context->library, layer->type);
    return g_ptr_array_find_with_equal_func(file->requests, name, g_str_equal, nullptr);
}

static bool is_requested(const HwSymbolContext *context, const char *name) {
    g_autoptr(GPtrArray) layers = hw_list_enabled_layers(context->preset, nullptr);
    for (unsigned i = 0; i < layers->len; i++)
        if (is_requested_by(context, layers->pdata[i], name))
            return true;
    return false;
}

/* Frees `name`, which is null after a failure. */
static bool append_resource_name(GString *text, char *name) {
    if (!name)
        return false;
    g_string_append(text, name);
    g_free(name);
    return true;
}

static void append_constant(GString *text, HwSymbolContext *context, HwSymbol symbol, const HwConstant *constant) {
    g_autofree char *key = g_strconcat(symbol.scope, ".", symbol.key, nullptr);
    g_string_append(text, hw_declare_uniform(context->uniforms, key, symbol.key, constant));
}

static bool append_value(GString *text, HwSymbolContext *context, HwSymbol symbol, GError **error) {
    const HwValue *value = read_value(context, symbol, error);
    if (!value)
        return false;
    const HwParameter *parameter = value->parameter;
    if (!*value->text)
        return hw_fail(error, HW_ERROR_INTERNAL, "%s is empty; guard it with #if", parameter->name);
    switch (parameter->type) {
    case HW_PARAMETER_ENUM:
        g_string_append_printf(text, "%s_%s", parameter->name, value->text);
        return true;
    case HW_PARAMETER_BOOLEAN:
        g_string_append(text, g_array_index(value->numbers, double, 0) != 0 ? "true" : "false");
        return true;
    case HW_PARAMETER_INTEGER:
    case HW_PARAMETER_NUMBER:
    case HW_PARAMETER_VECTOR:
    case HW_PARAMETER_COLOR:
    case HW_PARAMETER_NUMBER_LIST:
    case HW_PARAMETER_COLOR_LIST: {
        g_autofree char *expression = g_strconcat(symbol.scope, ".", symbol.key, nullptr);
        return hw_append_expression_variable(text, context, &(const char *){expression}, symbol.layer, symbol.key,
                                             false, error);
    }
    case HW_PARAMETER_IMAGES:
    case HW_PARAMETER_LUT:
        return append_resource_name(text, context->binder->bind_texture(context->binder_data, value, error));
    case HW_PARAMETER_MASK:
        return append_resource_name(text, hw_bind_mask(context, value, error));
    default:
        return hw_fail(error, HW_ERROR_INTERNAL, "%s is text, which a shader cannot read", parameter->name);
    }
}

static bool append_target(GString *text, HwSymbolContext *context, HwSymbol symbol, GError **error) {
    const HwTargetDeclaration *target = find_target(context, symbol, error);
    if (!target)
        return false;
    if (!is_target_available(context, target, symbol.layer))
        return hw_fail(error, HW_ERROR_INTERNAL, "Target.%s is %s %s", target->name,
                       target->pass->is_exported ? "absent without a layer from" : "private to",
                       target->pass->file->path);
    const HwSection *layer = target->pass->is_exported ? nullptr : symbol.layer;
    return append_resource_name(text,
                                context->binder->bind_target(context->binder_data, target, layer, nullptr, error));
}

static bool append_plane(GString *text, HwSymbolContext *context, HwPlane plane, GError **error) {
    if (has_plane(context->spec, plane))
        return append_resource_name(text, context->binder->bind_plane(context->binder_data, plane));
    return hw_fail(error, HW_ERROR_INPUT, "the preset needs a %s pass, which the shot lacks; enable it in the renderer",
                   plane == HW_PLANE_U || plane == HW_PLANE_V ? "UV" : hw_plane_names[plane]);
}

bool hw_append_symbol(GString *text, HwSymbolContext *context, HwSymbol symbol, GError **error) {
    if (is_in_scope(symbol, "Camera") || is_in_scope(symbol, "Frame")) {
        *(is_in_scope(symbol, "Camera") ? &context->reads_camera : &context->reads_frame) = true;
        g_string_append_printf(text, "%s.%s", symbol.scope, symbol.key);
        return true;
    }
    if (is_in_scope(symbol, "Target"))
        return append_target(text, context, symbol, error);
    if (is_symbol(symbol, "Selector", "coverage") && context->selector)
        return hw_append_selector_coverage(text, context, error);
    HwPlane plane;
    if (find_plane(symbol, &plane))
        return append_plane(text, context, plane, error);
    HwConstant dimension;
    if (!find_dimension(context, symbol, &dimension))
        return append_value(text, context, symbol, error);
    append_constant(text, context, symbol, &dimension);
    return true;
}

static void add_dependency(HwDependencies *dependencies, const HwValue *value) {
    hw_merge_masks(dependencies->masks, value->masks);
    dependencies->is_keyed |= value->is_keyed;
    dependencies->is_stepped |= value->masks->len > 0 && value->parameter->variation == HW_VARY_STEPPED;
    dependencies->digest = hw_digest_string(dependencies->digest, value->text);
}

/* Evaluates the scopes that describe the current layer or one of its keys; returns false for any other scope. */
static bool inspect_layer_key(HwSymbolContext *context, HwSymbol symbol, HwConstant *result) {
    const HwValue *value = symbol.layer ? hw_find_value(symbol.layer, symbol.key) : nullptr;
    if (is_symbol(symbol, "Stage", "wet") && symbol.layer) {
        *result = hw_create_scalar(symbol.layer->type->stage == HW_STAGE_WET);
    } else if (is_in_scope(symbol, "Defined")) {
        *result = hw_create_scalar(value != nullptr);
    } else if (is_in_scope(symbol, "Minimum") && value) {
        mark_as_read(context, value);
        *result = hw_create_scalar(hw_find_value_minimum(value));
    } else if (is_in_scope(symbol, "Mixed") && value) {
        *result = hw_create_scalar(value->masks->len > 0);
    } else if (is_in_scope(symbol, "Changed") && value) {
        mark_as_read(context, value);
        const HwValue *previous =
            context->previous_layer ? hw_find_value(context->previous_layer, symbol.key) : nullptr;
        *result =
            hw_create_scalar(!g_str_equal(value->text, previous ? previous->text : value->parameter->default_text));
    } else if (is_in_scope(symbol, "LayerRequested") && symbol.layer) {
        *result = hw_create_scalar(is_requested_by(context, symbol.layer, symbol.key));
    } else {
        return false;
    }
    return true;
}

static bool evaluate_value(const HwSymbolContext *context, const HwValue *value, const char *choice, HwConstant *result,
                           GError **error) {
    char **choices = value->parameter->choices;
    if (choice && !(choices && g_strv_contains((const char *const *)choices, choice)))
        return hw_fail(error, HW_ERROR_INTERNAL, "%s is not a choice of %s", choice, value->parameter->name);
    if (context->dependencies)
        add_dependency(context->dependencies, value);
    if (value->numbers->len > 0)
        *result = sample_constant(context, value);
    else
        *result = hw_create_scalar(choice ? g_str_equal(value->text, choice) : *value->text != '\0');
    return true;
}

bool hw_evaluate_symbol(HwSymbolContext *context, HwSymbol symbol, const char *choice, HwConstant *result,
                        GError **error) {
    static const char *const TRANSPARENCY_NAMES[] = {
        [HW_OPAQUE] = "none", [HW_TRANSPARENT_PAPER] = "paper", [HW_TRANSPARENT_BACKGROUND] = "background"};
    const HwRenderSpec *spec = context->spec;
    HwPlane plane;
    if (find_plane(symbol, &plane)) {
        *result = hw_create_scalar(has_plane(spec, plane));
    } else if (is_in_scope(symbol, "Target")) {
        const HwTargetDeclaration *target = find_target(context, symbol, error);
        if (!target)
            return false;
        *result = hw_create_scalar(is_target_available(context, target, symbol.layer));
    } else if (is_in_scope(symbol, "Requested")) {
        *result = hw_create_scalar(is_requested(context, symbol.key));
    } else if (is_symbol(symbol, "Output", "upscaled")) {
        *result = hw_create_scalar(spec->width != spec->gbuffer_width || spec->height != spec->gbuffer_height);
    } else if (is_symbol(symbol, "Output", "equirectangular")) {
        *result = hw_create_scalar(spec->equirectangular);
    } else if (is_symbol(symbol, "GBuffer", "photo")) {
        *result = hw_create_scalar(spec->is_photo);
    } else if (is_symbol(symbol, "Output", "linear_alpha")) {
        *result = hw_create_scalar(spec->linear_alpha);
    } else if (is_symbol(symbol, "Output", "transparent") && choice) {
        *result = hw_create_scalar(g_str_equal(choice, TRANSPARENCY_NAMES[spec->transparency]));
    } else if (is_in_scope(symbol, "Selector") && context->selector) {
        *result = hw_create_scalar(hw_has_selector_term(context, symbol.key));
    } else if (!find_dimension(context, symbol, result) && !inspect_layer_key(context, symbol, result)) {
        const HwValue *value = read_value(context, symbol, error);
        return value && evaluate_value(context, value, choice, result, error);
    }
    return true;
}
