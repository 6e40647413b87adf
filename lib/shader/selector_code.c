#include "shader/selector_code.h"

#include "mask/selector.h"
#include "preset/validation.h"

#include <math.h>

static const HwSelectorTerm *get_term(const HwValue *mask, unsigned index) {
    return &g_array_index(mask->terms, HwSelectorTerm, index);
}

static char *bind_named_mask(HwSymbolContext *context, const char *name, GError **error) {
    const HwSection *section = hw_find_named_mask(context->preset, name, error);
    const HwTargetDeclaration *target = hw_find_target_declaration(context->library, "named_mask");
    return section ? context->binder->bind_target(context->binder_data, target, section, nullptr, error) : nullptr;
}

char *hw_bind_mask(HwSymbolContext *context, const HwValue *mask, GError **error) {
    if (mask->terms->len == 1 && get_term(mask, 0)->type == HW_TERM_NAMED_MASK)
        return bind_named_mask(context, get_term(mask, 0)->text, error);
    g_autofree char *rasterized = hw_format_rasterized_terms(mask->terms);
    if (g_str_equal(rasterized, mask->text))
        return context->binder->bind_matte(context->binder_data, rasterized);
    const HwTargetDeclaration *target = hw_find_target_declaration(context->library, "selection");
    return context->binder->bind_target(context->binder_data, target, nullptr, mask, error);
}

/* Returns the term's numbers as a vector. An open end becomes a finite number that is beyond any hue or luma. */
static HwConstant get_term_arguments(const HwSelectorTerm *term) {
    constexpr double OPEN_BOUND = 1000;
    if (term->type != HW_TERM_COLOR)
        return (HwConstant){{fmax(term->min, -OPEN_BOUND), fmin(term->max, OPEN_BOUND)}, 2};
    uint32_t color = term->color;
    return (HwConstant){{(color >> 16) / 255.0, (color >> 8 & 255) / 255.0, (color & 255) / 255.0, term->max}, 4};
}

static bool append_term(GString *text, HwSymbolContext *context, unsigned index, GError **error) {
    const HwSelectorTerm *term = get_term(context->selector, index);
    const char *prefix = hw_get_term_prefix(term->type);
    if (term->type == HW_TERM_NAMED_MASK) {
        g_autofree char *source = bind_named_mask(context, term->text, error);
        if (source)
            g_string_append_printf(text, "load(%s, TEXEL)", source);
        return source != nullptr;
    }
    if (term->type == HW_TERM_FACING) {
        g_string_append_printf(text, "select_facing_%s()", term->text);
    } else if (term->type == HW_TERM_FOLIAGE) {
        g_string_append(text, "select_foliage()");
    } else {
        g_autofree char *key = g_strdup_printf("term %u", index);
        HwConstant arguments = get_term_arguments(term);
        g_string_append_printf(text, "select_%s(%s)", prefix,
                               hw_declare_uniform(context->uniforms, key, prefix, &arguments));
    }
    return true;
}

bool hw_append_selector_coverage(GString *text, HwSymbolContext *context, GError **error) {
    const HwValue *mask = context->selector;
    g_autofree char *rasterized = hw_format_rasterized_terms(mask->terms);
    g_autofree char *matte = *rasterized ? context->binder->bind_matte(context->binder_data, rasterized) : nullptr;
    g_autoptr(GString) code = g_string_new("Quad(0)");
    if (matte)
        g_string_printf(code, "load(%s, TEXEL)", matte);
    for (unsigned i = 0; i < mask->terms->len; i++) {
        if (get_term(mask, i)->type < HW_FIRST_SHADER_TERM)
            continue;
        if (!append_term(g_string_append(g_string_prepend(code, "max("), ", "), context, i, error))
            return false;
        g_string_append_c(code, ')');
    }
    g_string_append(text, code->str);
    return true;
}

bool hw_has_selector_term(const HwSymbolContext *context, const char *prefix) {
    for (unsigned i = 0; i < context->selector->terms->len; i++)
        if (g_strcmp0(hw_get_term_prefix(get_term(context->selector, i)->type), prefix) == 0)
            return true;
    return false;
}
