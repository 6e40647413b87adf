#include "job/vector_layers.h"

static bool find_trace_method(const HwSection *layer, HwTraceMethod *method) {
    static const struct {
        const char *type_name;
        HwTraceMethod method;
    } METHODS[] = {{"outline", HW_TRACE_OUTLINE}, {"hatch", HW_TRACE_LINES},    {"ruling", HW_TRACE_LINES},
                   {"shading", HW_TRACE_LINES},   {"stipple", HW_TRACE_DOTS},   {"screentone", HW_TRACE_DOTS},
                   {"blacks", HW_TRACE_REGIONS},  {"foliage", HW_TRACE_REGIONS}};
    const HwValue *nib = hw_find_value(layer, "nib");
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
        *method = METHODS[i].method;
        /* An area of graphite is a gradient, which has no border. */
        if (g_str_equal(layer->type->name, METHODS[i].type_name))
            return *method != HW_TRACE_REGIONS || !nib || !g_str_equal(nib->text, "pencil");
    }
    return false;
}

/* Does nothing if the section has no such key. */
static bool assign_value(HwPreset *variant, const char *section_name, const char *key, const char *text,
                         GError **error) {
    HwSection *section = hw_find_section(variant, section_name);
    return !hw_find_value(section, key) || hw_set_value(variant, section, &(HwAssignment){key, text}, error);
}

/* Other layers leave room for [foliage], so it must stay enabled. A layer without an opacity draws nothing. */
static bool hide_layer(HwPreset *variant, const HwSection *layer, GError **error) {
    if (g_str_equal(layer->type->name, "foliage") || !hw_find_value(layer, "opacity"))
        return assign_value(variant, layer->name, "opacity", "0", error);
    return assign_value(variant, layer->name, "enabled", "false", error);
}

static HwPreset *add_variant(HwVectorLayers *result, const HwPreset *preset) {
    HwPreset *variant = hw_copy_preset(preset);
    variant->ignores_unused_values = true;
    g_ptr_array_add(result->variants, variant);
    return variant;
}

static bool isolate_layer(HwPreset *variant, const GPtrArray *layers, const HwSection *shown, GError **error) {
    const char *const assignments[][3] = {{"paper", "color", "#fff"},  {"paper", "grain", "0"},
                                          {"paper", "image", ""},      {shown->name, "color", "#000"},
                                          {shown->name, "local", "0"}, {shown->name, "opacity", "1"},
                                          {shown->name, "smudge", "0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(assignments); i++)
        if (!assign_value(variant, assignments[i][0], assignments[i][1], assignments[i][2], error))
            return false;
    for (unsigned i = 0; i < layers->len; i++)
        if (layers->pdata[i] != shown && !hide_layer(variant, layers->pdata[i], error))
            return false;
    return true;
}

/* Varying `covers` cannot be split into numbers, so their strokes are traced together. */
static unsigned count_families(const HwSection *layer) {
    bool has_families = g_str_equal(layer->type->name, "hatch") && !hw_find_value(layer, "covers")->operands;
    return has_families ? hw_find_value(layer, "starts")->numbers->len : 1;
}

static bool isolate_family(HwPreset *variant, const HwSection *layer, unsigned family, GError **error) {
    const GArray *covers = hw_find_value(layer, "covers")->numbers;
    g_autoptr(GString) text = g_string_new(nullptr);
    for (unsigned i = 0; i < count_families(layer); i++) {
        char buffer[G_ASCII_DTOSTR_BUF_SIZE];
        double cover = i == family ? g_array_index(covers, double, MIN(i, covers->len - 1)) : 0;
        g_string_append_printf(text, "%s%s", i ? "," : "", g_ascii_dtostr(buffer, sizeof buffer, cover));
    }
    return assign_value(variant, layer->name, "covers", text->str, error);
}

HwVectorLayers *hw_list_vector_layers(const HwPreset *preset, GError **error) {
    g_autoptr(HwVectorLayers) result = g_new(HwVectorLayers, 1);
    *result = (HwVectorLayers){g_array_new(false, false, sizeof(HwVectorLayer)),
                               g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_preset), g_string_new(nullptr)};
    g_autoptr(GPtrArray) layers = hw_list_enabled_layers(preset, nullptr);
    for (unsigned i = 0; i < layers->len; i++) {
        HwVectorLayer layer = {layers->pdata[i], .first_variant = result->variants->len,
                               count_families(layers->pdata[i])};
        if (!find_trace_method(layer.section, &layer.method)) {
            GString *names = result->image_layer_names;
            if (hw_find_value(layer.section, "opacity"))
                g_string_append_printf(names, "%s%s", names->len ? ", " : "", layer.section->name);
            continue;
        }
        g_array_append_val(result->layers, layer);
        for (unsigned family = 0; family < layer.variant_count; family++) {
            HwPreset *variant = add_variant(result, preset);
            if (!isolate_layer(variant, layers, layer.section, error) ||
                (layer.variant_count > 1 && !isolate_family(variant, layer.section, family, error)))
                return nullptr;
        }
    }
    HwPreset *background = add_variant(result, preset);
    for (unsigned i = 0; i < result->layers->len; i++)
        if (!hide_layer(background, g_array_index(result->layers, HwVectorLayer, i).section, error))
            return nullptr;
    return g_steal_pointer(&result);
}

void hw_free_vector_layers(HwVectorLayers *layers) {
    g_array_unref(layers->layers);
    g_ptr_array_unref(layers->variants);
    g_string_free(layers->image_layer_names, true);
    g_free(layers);
}
