#include "preset/override.h"

#include "preset/ini.h"

static bool applies_to_preset(const HwPreset *preset, const GArray *lines, unsigned header_index) {
    const HwIniLine *header = &g_array_index(lines, HwIniLine, header_index);
    if (hw_find_section(preset, header->section_name))
        return true;
    const HwSectionType *type = hw_find_section_type(header->section_type, preset->layer_types, nullptr);
    bool adds_section = type && type->stage == HW_STAGE_MASK;
    for (unsigned i = header_index + 1; type && i < lines->len && !g_array_index(lines, HwIniLine, i).section_type; i++)
        adds_section |= g_str_equal(g_array_index(lines, HwIniLine, i).key, "enabled");
    return adds_section;
}

GArray *hw_select_override_lines(const HwPreset *preset, const GArray *lines) {
    GArray *selected = g_array_new(false, false, sizeof(HwIniLine));
    bool applies = true;
    for (unsigned i = 0; i < lines->len; i++) {
        const HwIniLine *line = &g_array_index(lines, HwIniLine, i);
        if (line->section_type)
            applies = applies_to_preset(preset, lines, i);
        if (applies)
            g_array_append_vals(selected, line, 1);
    }
    return selected;
}

bool hw_check_override_sections(const GPtrArray *presets, const GArray *lines, const char *path, HwWarnings *warnings,
                                GError **error) {
    for (unsigned i = 0; presets->len > 0 && i < lines->len; i++) {
        const HwIniLine *line = &g_array_index(lines, HwIniLine, i);
        bool is_used = !line->section_type;
        for (unsigned k = 0; !is_used && k < presets->len; k++)
            is_used = hw_find_section(presets->pdata[k], line->section_name) != nullptr;
        if (is_used)
            continue;
        if (!hw_find_section_type(line->section_type, ((const HwPreset *)presets->pdata[0])->layer_types, error)) {
            g_prefix_error(error, "%s:%d: ", path, line->number);
            return false;
        }
        hw_warn(warnings, "%s:%d: no selected preset has the layer \"%s\"; write enabled = true to add it", path,
                line->number, line->section_name);
    }
    return true;
}
