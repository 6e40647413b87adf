#include "mask/mask_layers.h"

static bool is_bound(const HwPassBindings *bindings, int source, const HwChannelGroup *layer) {
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++)
        if (bindings->passes[pass].source == source && g_strcmp0(bindings->passes[pass].layer, layer->name) == 0)
            return true;
    return false;
}

static bool is_mask_layer(const HwPassBindings *bindings, int source, const HwChannelGroup *layer) {
    HwPass pass = hw_match_pass_name(layer->pass, bindings->renderer).pass;
    bool is_cryptomatte = g_regex_match_simple("crypto|hitproxymask", layer->name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
    return *layer->name && (pass == HW_PASS_NONE || pass == HW_PASS_MIST) && !is_cryptomatte &&
           !is_bound(bindings, source, layer);
}

GPtrArray *hw_list_mask_layers(const HwPassBindings *bindings) {
    GPtrArray *names = g_ptr_array_new();
    for (int source = 0; source < bindings->pass_source_count; source++) {
        const GPtrArray *layers = hw_get_frame_layers(bindings->reference_frame, source);
        for (unsigned i = 0; i < layers->len; i++)
            if (is_mask_layer(bindings, source, layers->pdata[i]))
                g_ptr_array_add(names, ((HwChannelGroup *)layers->pdata[i])->name);
    }
    return names;
}
