#include "render/preset_digest.h"

#include "core/digest.h"
#include "embedded/embedded.h"
#include "mask/selector.h"

static uint64_t digest_texture(uint64_t digest, const HwTexture *texture) {
    const int size[] = {texture->width, texture->height, texture->depth};
    GBytes *base_level = texture->levels->pdata[0];
    digest = hw_digest_bytes(digest, size, sizeof size);
    return hw_digest_bytes(digest, g_bytes_get_data(base_level, nullptr), g_bytes_get_size(base_level));
}

/* The input digests cover the rasterized terms. */
static uint64_t digest_mask(uint64_t digest, const HwValue *mask) {
    g_autoptr(GArray) shader_terms = g_array_new(false, false, sizeof(HwSelectorTerm));
    for (unsigned i = 0; i < mask->terms->len; i++)
        if (g_array_index(mask->terms, HwSelectorTerm, i).type >= HW_FIRST_SHADER_TERM)
            g_array_append_val(shader_terms, g_array_index(mask->terms, HwSelectorTerm, i));
    return hw_digest_selector(hw_digest_string(digest, shader_terms->len < mask->terms->len ? "matte" : ""),
                              shader_terms);
}

/* `masks` are those of the outermost value. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the value
static uint64_t digest_numbers(uint64_t digest, const HwValue *value, const GPtrArray *masks) {
    if (value->keyframes)
        digest = hw_digest_keyframe_timing(digest, value->keyframes);
    if (value->mask)
        digest = hw_digest_bytes(digest_mask(digest, value->mask), &(int){hw_find_mask_index(masks, value->mask)},
                                 sizeof(int));
    if (value->is_millimeters)
        digest = hw_digest_string(digest, "mm");
    for (unsigned i = 0; value->operands && i < value->operands->len; i++)
        digest = digest_numbers(digest, value->operands->pdata[i], masks);
    return hw_digest_bytes(digest, value->numbers->data, value->numbers->len * sizeof(double));
}

static uint64_t digest_value(uint64_t digest, const HwValue *value, const HwRenderGraph *graph) {
    const HwResource *resource = g_hash_table_lookup(graph->value_resources, value);
    if (resource)
        return digest_texture(digest, resource->texture);
    if (value->parameter->type == HW_PARAMETER_ENUM)
        return hw_digest_string(digest, value->text);
    return value->terms ? digest_mask(digest, value) : digest_numbers(digest, value, value->masks);
}

uint64_t hw_compute_preset_digest(const HwRenderSpec *spec, const HwRenderGraph *graph, const HwPreset *preset) {
    const double options[] = {spec->width, spec->height, spec->transparency, spec->seed, spec->loop_frames, spec->dpi};
    uint64_t digest = hw_digest_bytes(0, options, sizeof options);
    for (const HwEmbeddedFile *file = hw_embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, HW_SHADER_DIRECTORY))
            digest = hw_digest_string(digest, file->text);
    for (unsigned i = 0; i < preset->sections->len; i++) {
        const HwSection *section = preset->sections->pdata[i];
        if (!hw_is_section_enabled(section))
            continue;
        digest = hw_digest_string(digest, section->type->name);
        if (section->type->stage == HW_STAGE_MASK)
            digest = hw_digest_string(digest, section->name);
        const GPtrArray *sources = section->type->sources;
        for (unsigned j = 0; sources && j < sources->len; j++)
            digest = hw_digest_string(digest, ((HwShaderSource *)sources->pdata[j])->text);
        for (unsigned j = 0; j < section->values->len; j++)
            digest = digest_value(digest, section->values->pdata[j], graph);
    }
    return digest;
}

uint64_t hw_digest_keyed_values(uint64_t digest, const HwRenderSpec *spec, const HwPreset *preset, int frame) {
    for (unsigned i = 0; i < preset->sections->len; i++) {
        const HwSection *section = preset->sections->pdata[i];
        for (unsigned j = 0; j < section->values->len; j++) {
            const HwValue *value = section->values->pdata[j];
            if (!value->is_keyed || !hw_is_section_enabled(section))
                continue;
            for (unsigned corner = 0; corner < 1U << value->masks->len; corner++) {
                double numbers[HW_MAX_VALUE_NUMBERS];
                hw_sample_value(value, (HwSamplePoint){frame, value->masks, corner, hw_get_canvas_pixels_per_mm(spec)},
                                numbers);
                digest = hw_digest_bytes(digest, numbers, value->numbers->len * sizeof(double));
            }
        }
    }
    return digest;
}

static void append_matte_index(GArray *indices, const HwRenderGraph *graph, const HwValue *mask) {
    g_autofree char *selector = hw_format_rasterized_terms(mask->terms);
    for (unsigned index = 0; graph->required_inputs.mattes[index]; index++)
        if (g_str_equal(graph->required_inputs.mattes[index], selector))
            g_array_append_val(indices, index);
}

GArray *hw_list_preset_mattes(const HwRenderGraph *graph, const HwPreset *preset) {
    GArray *indices = g_array_new(false, false, sizeof(unsigned));
    for (unsigned i = 0; i < preset->sections->len && graph->required_inputs.mattes[0]; i++) {
        const GPtrArray *values = ((HwSection *)preset->sections->pdata[i])->values;
        for (unsigned j = 0; j < values->len; j++) {
            const HwValue *value = values->pdata[j];
            if (!g_hash_table_contains(graph->read_values, value))
                continue;
            if (value->terms)
                append_matte_index(indices, graph, value);
            for (unsigned k = 0; k < value->masks->len; k++)
                append_matte_index(indices, graph, value->masks->pdata[k]);
        }
    }
    return indices;
}
