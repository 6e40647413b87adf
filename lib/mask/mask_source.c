#include "mask/mask_source.h"

#include "core/digest.h"
#include "core/suggestion.h"
#include "mask/name_pattern.h"

#include <string.h>

static bool bind_pass(const HwPassBindings *bindings, HwPass pass, HwMaskTerm *term) {
    term->source = bindings->passes[pass].source;
    term->layer = bindings->passes[pass].layer;
    return term->layer != nullptr;
}

static const HwChannelGroup *find_layer(const HwPassBindings *bindings, int source, const char *name) {
    const GPtrArray *layers = hw_get_frame_layers(bindings->reference_frame, source);
    const HwChannelGroup *layer = hw_find_channel_group(layers, bindings->view_layer, name);
    /* A channel such as NAME.mask has no known component, so it is grouped as pass `mask` of view layer NAME. */
    for (unsigned i = 0; !layer && i < layers->len; i++)
        if (strcmp(((const HwChannelGroup *)layers->pdata[i])->view_layer, name) == 0)
            layer = layers->pdata[i];
    return layer;
}

static bool bind_layer(const HwPassBindings *bindings, const char *name, HwMaskTerm *term, GError **error) {
    /* Named masks come before passes of the same name. */
    for (int i = 0; i < bindings->pass_source_count; i++) {
        term->source = (i + MAX(bindings->named_mask_source, 0)) % bindings->pass_source_count;
        const HwChannelGroup *layer = find_layer(bindings, term->source, name);
        if (layer) {
            term->layer = layer->name;
            return true;
        }
    }
    int listed_source = MAX(bindings->named_mask_source, 0);
    g_autofree char *names = hw_format_channel_groups(hw_get_frame_layers(bindings->reference_frame, listed_source));
    return hw_fail(error, HW_ERROR_INPUT, "%s has no pass '%s'; it has: %s",
                   hw_get_bound_source(bindings, listed_source)->path, name, names);
}

static bool bind_image(HwPassBindings *bindings, const char *path, HwMaskTerm *term, GError **error) {
    term->source = hw_add_mask_image(bindings, path, error);
    if (term->source < 0)
        return false;
    const HwChannelGroup *layer =
        hw_find_main_channel_group(hw_get_frame_layers(bindings->reference_frame, term->source));
    if (!layer)
        return hw_fail(error, HW_ERROR_INPUT, "%s has several layers; save the mask as a single-layer image", path);
    term->layer = layer->name;
    return true;
}

static bool bind_term(HwPassBindings *bindings, const char *text, HwMaskTerm *term, GError **error) {
    const char *input_path = hw_get_bound_source(bindings, 0)->path;
    switch (term->type) {
    case HW_TERM_ID:
        return bind_pass(bindings, HW_PASS_ID, term) ||
               hw_fail(error, HW_ERROR_INPUT, "%s has no id pass; enable Object Index, or name a pass with --id",
                       input_path);
    case HW_TERM_DEPTH:
        return hw_has_pass(bindings, HW_PASS_DEPTH) || hw_has_pass(bindings, HW_PASS_POSITION) ||
               hw_fail(error, HW_ERROR_INPUT, "%s has no depth pass; enable Z, or name a pass with --depth",
                       input_path);
    case HW_TERM_ALBEDO_ALPHA:
        return (bind_pass(bindings, HW_PASS_ALBEDO, term) &&
                hw_bind_channels(bindings->reference_frame, term->source, term->layer).channels[HW_ALPHA] >= 0) ||
               hw_fail(error, HW_ERROR_INPUT, "%s has no albedo pass with an alpha channel; name one with --albedo",
                       input_path);
    case HW_TERM_PASS:
        return bind_layer(bindings, text, term, error);
    case HW_TERM_IMAGE:
        return bind_image(bindings, text, term, error);
    default:
        return true;
    }
}

/* Adds a term for each named mask that matches `pattern`, and fails if none does. */
static bool add_named_masks(HwMaskSource *mask_source, const HwPassBindings *bindings, const char *pattern,
                            GError **error) {
    const GPtrArray *layers = hw_get_frame_layers(bindings->reference_frame, bindings->named_mask_source);
    g_autoptr(GPatternSpec) compiled = hw_compile_name_pattern(pattern);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    unsigned previous_count = mask_source->terms->len;
    for (unsigned i = 0; i < layers->len; i++) {
        char *name = ((const HwChannelGroup *)layers->pdata[i])->name;
        HwMaskTerm term = {.type = HW_TERM_PASS, .source = bindings->named_mask_source, .layer = name};
        g_ptr_array_add(names, name);
        if (hw_match_name_pattern(compiled, name))
            g_array_append_val(mask_source->terms, term);
    }
    if (mask_source->terms->len > previous_count)
        return true;
    g_autofree char *suggestion = hw_format_suggestion(pattern, names, 1);
    return hw_fail(error, HW_ERROR_INPUT, "the frame has no mask named '%s'%s", pattern, suggestion);
}

static bool add_term(HwMaskSource *mask_source, HwPassBindings *bindings, const HwSelectorTerm *selector_term,
                     GError **error) {
    if (selector_term->type == HW_TERM_NAME && bindings->named_mask_source >= 0)
        return add_named_masks(mask_source, bindings, selector_term->text, error);
    if (selector_term->type == HW_TERM_NAME) {
        g_ptr_array_add(mask_source->cryptomatte_patterns, g_strdup(selector_term->text));
        return true;
    }
    HwMaskTerm term = {.type = selector_term->type, .min = selector_term->min, .max = selector_term->max};
    if (!bind_term(bindings, selector_term->text, &term, error))
        return false;
    g_array_append_val(mask_source->terms, term);
    return true;
}

HwMaskSource *hw_create_mask_source(const char *selector, HwPassBindings *bindings, GError **error) {
    g_autoptr(HwMaskSource) mask_source = g_new(HwMaskSource, 1);
    *mask_source = (HwMaskSource){.terms = g_array_new(false, false, sizeof(HwMaskTerm)),
                                  .cryptomatte_patterns = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GArray) terms = hw_parse_selector(selector, error);
    bool is_valid = terms != nullptr;
    for (unsigned i = 0; is_valid && i < terms->len; i++)
        is_valid = add_term(mask_source, bindings, &g_array_index(terms, HwSelectorTerm, i), error);
    if (!is_valid) {
        g_prefix_error(error, "selection '%s': ", selector);
        return nullptr;
    }
    mask_source->selector_digest = hw_digest_selector(0, terms);
    return g_steal_pointer(&mask_source);
}

uint64_t hw_digest_mask_source(const HwMaskSource *mask_source, const uint64_t *image_digests) {
    uint64_t digest = mask_source->selector_digest;
    for (unsigned i = 0; i < mask_source->terms->len; i++) {
        const HwMaskTerm *term = &g_array_index(mask_source->terms, HwMaskTerm, i);
        if (term->layer)
            digest = hw_digest_bytes(digest, &image_digests[term->source], sizeof *image_digests);
    }
    return digest;
}

void hw_free_mask_source(HwMaskSource *mask_source) {
    if (!mask_source)
        return;
    g_array_unref(mask_source->terms);
    g_ptr_array_unref(mask_source->cryptomatte_patterns);
    g_free(mask_source);
}
