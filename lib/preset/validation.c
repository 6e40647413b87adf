#include "preset/validation.h"

#include "core/suggestion.h"
#include "mask/selector.h"
#include "preset/animation.h"

typedef struct {
    const HwPreset *preset;
    GPtrArray *open_masks;     /* HwSection: the path of the depth-first search */
    GHashTable *checked_masks; /* HwSection */
    const HwSection *failed_section;
    const HwValue *failed_value;
} Validator;

const HwSection *hw_find_named_mask(const HwPreset *preset, const char *name, GError **error) {
    const HwSection *section = hw_find_section(preset, name);
    if (section && section->type->stage == HW_STAGE_MASK)
        return section;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < preset->sections->len; i++)
        if (((HwSection *)preset->sections->pdata[i])->type->stage == HW_STAGE_MASK)
            g_ptr_array_add(names, ((HwSection *)preset->sections->pdata[i])->name);
    g_autofree char *suggestion = hw_format_suggestion(name, names, 1);
    hw_fail(error, HW_ERROR_USAGE, "unknown mask \"%s\": the preset has no section [mask %s]%s", name, name,
            suggestion);
    return nullptr;
}

static bool fail_cycle(const Validator *validator, unsigned first_index, GError **error) {
    const GPtrArray *masks = validator->open_masks;
    g_autoptr(GString) path = g_string_new(nullptr);
    for (unsigned i = first_index; i < masks->len; i++)
        g_string_append_printf(path, "%s -> ", ((HwSection *)masks->pdata[i])->name);
    return hw_fail(error, HW_ERROR_USAGE, "the masks form a cycle: %s%s", path->str,
                   ((HwSection *)masks->pdata[first_index])->name);
}

// NOLINTBEGIN(misc-no-recursion): bounded by HW_MAX_LAYERS

static bool check_section(Validator *validator, const HwSection *section, GError **error);

static bool check_selector(Validator *validator, const HwValue *value, GError **error) {
    for (unsigned i = 0; value->terms && i < value->terms->len; i++) {
        const HwSelectorTerm *term = &g_array_index(value->terms, HwSelectorTerm, i);
        if (term->type != HW_TERM_NAMED_MASK)
            continue;
        const HwSection *mask = hw_find_named_mask(validator->preset, term->text, error);
        unsigned index = 0;
        if (mask && g_ptr_array_find(validator->open_masks, mask, &index))
            return fail_cycle(validator, index, error);
        if (!mask || !check_section(validator, mask, error))
            return false;
    }
    return true;
}

static bool check_section(Validator *validator, const HwSection *section, GError **error) {
    if (!g_hash_table_add(validator->checked_masks, (void *)section))
        return true;
    g_ptr_array_add(validator->open_masks, (void *)section);
    for (unsigned i = 0; i < section->values->len; i++) {
        const HwValue *value = section->values->pdata[i];
        bool is_valid = check_selector(validator, value, error);
        for (unsigned j = 0; is_valid && j < value->masks->len; j++)
            is_valid = check_selector(validator, value->masks->pdata[j], error);
        if (is_valid)
            continue;
        if (!validator->failed_value) {
            validator->failed_section = section;
            validator->failed_value = value;
        }
        return false;
    }
    g_ptr_array_set_size(validator->open_masks, (int)validator->open_masks->len - 1);
    return true;
}

// NOLINTEND(misc-no-recursion)

void hw_get_keyframe_range(const HwPreset *preset, int *first_frame, int *last_frame) {
    *first_frame = G_MAXINT;
    *last_frame = G_MININT;
    for (unsigned i = 0; i < preset->sections->len; i++) {
        const GPtrArray *values = ((HwSection *)preset->sections->pdata[i])->values;
        for (unsigned j = 0; j < values->len; j++)
            hw_extend_keyframe_range(values->pdata[j], first_frame, last_frame);
    }
}

bool hw_validate_preset(const HwPreset *preset, GError **error) {
    g_autoptr(GPtrArray) open_masks = g_ptr_array_new();
    g_autoptr(GHashTable) checked_masks = g_hash_table_new(nullptr, nullptr);
    Validator validator = {preset, open_masks, checked_masks};
    for (unsigned i = 0; i < preset->sections->len; i++) {
        if (check_section(&validator, preset->sections->pdata[i], error))
            continue;
        const HwValue *value = validator.failed_value;
        g_prefix_error(error, "%s: %s.%s: ", value->origin ? value->origin : preset->name,
                       validator.failed_section->name, value->parameter->name);
        return false;
    }
    int first_frame = 0, last_frame = 0;
    hw_get_keyframe_range(preset, &first_frame, &last_frame);
    return (int64_t)last_frame - first_frame <= HW_MAX_KEYFRAME_SPAN ||
           hw_fail(error, HW_ERROR_USAGE, "%s: the keyframes run from frame %d to %d, and can span at most %d frames",
                   preset->name, first_frame, last_frame, HW_MAX_KEYFRAME_SPAN);
}
