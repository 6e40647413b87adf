#include "render/unused_values.h"

#include "render/wobble.h"

/* Returns whether the value takes effect outside the shaders. */
static bool is_read_by_host(const HwPreset *preset, const HwSection *section, const HwValue *value, bool has_wobble) {
    HwParameterType type = value->parameter->type;
    return type == HW_PARAMETER_NEXT_LAYER || section == hw_find_section(preset, "preset") ||
           value == hw_find_value(section, "enabled") || (has_wobble && hw_is_wobble_timing(preset, value));
}

/* A printed preset has every key, with the defaults of the version that printed it. They are not the user's changes. */
static bool is_printed(const HwSection *section) {
    for (unsigned i = 0; i < section->values->len; i++) {
        const HwValue *value = section->values->pdata[i];
        if (!value->is_in_file && !value->is_override)
            return false;
    }
    return true;
}

static bool depends_on_wobble(const GArray *segments) {
    for (unsigned i = 0; i < segments->len; i++)
        if (g_array_index(segments, HwSegment, i).output_pass->depends_on_wobble)
            return true;
    return false;
}

void hw_warn_about_unused_values(const HwRenderSpec *spec, const HwRenderGraph *graph) {
    for (unsigned i = 0; i < spec->presets->len; i++) {
        const HwPreset *preset = spec->presets->pdata[i];
        bool has_wobble = depends_on_wobble(graph->segments->pdata[i]);
        for (unsigned j = 0; j < preset->sections->len && !preset->ignores_unused_values; j++) {
            const HwSection *section = preset->sections->pdata[j];
            bool is_enabled = hw_is_section_enabled(section);
            for (unsigned k = 0; k < section->values->len; k++) {
                const HwValue *value = section->values->pdata[k];
                if (!value->origin || (!value->is_override && is_printed(section)) ||
                    g_hash_table_contains(graph->read_values, value) ||
                    is_read_by_host(preset, section, value, has_wobble))
                    continue;
                /* A file may keep the keys of a disabled layer for later. */
                if (is_enabled)
                    hw_warn(spec->warnings, "%s has no effect: no layer of the preset %s reads %s.%s", value->origin,
                            preset->name, section->name, value->parameter->name);
                else if (value->is_override)
                    hw_warn(spec->warnings, "%s has no effect: the layer %s of the preset %s is disabled",
                            value->origin, section->name, preset->name);
            }
        }
    }
}
