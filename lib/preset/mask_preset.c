#include "preset/mask_preset.h"

#include "mask/quoted_list.h"
#include "preset/validation.h"

#include <string.h>

static char *format_selector(const HwPreset *preset, const char *name, GError **error) {
    if (strchr(name, ':') && !hw_find_section(preset, name))
        return g_strdup(name);
    if (!hw_find_named_mask(preset, name, error))
        return nullptr;
    GString *selector = g_string_new("mask:");
    hw_append_quoted_item(selector, name);
    return g_string_free(selector, false);
}

static bool append_fill(HwPreset *preset, const char *color, const char *selector, GError **error) {
    g_autofree char *name = g_strconcat("mask preview ", color, nullptr);
    HwSection *layer = hw_open_section(preset, "fill", name, error);
    return layer && hw_set_value(preset, layer, &(HwAssignment){"color", color}, error) &&
           hw_set_value(preset, layer, &(HwAssignment){"only", selector}, error);
}

HwPreset *hw_create_mask_preset(const HwPreset *preset, const char *name, GError **error) {
    g_autofree char *selector = format_selector(preset, name, error);
    if (!selector)
        return nullptr;
    g_autoptr(HwPreset) result = hw_copy_preset(preset);
    /* Lights stay, since `luma:` depends on them. */
    for (unsigned i = result->sections->len; i-- > 0;) {
        HwBlendStage stage = ((HwSection *)result->sections->pdata[i])->type->stage;
        if (stage == HW_STAGE_DRY || stage == HW_STAGE_WET)
            g_ptr_array_remove_index(result->sections, i);
    }
    result->ignores_unused_values = true;
    return append_fill(result, "#000", "", error) && append_fill(result, "#fff", selector, error) &&
                   hw_validate_preset(result, error)
               ? g_steal_pointer(&result)
               : nullptr;
}
