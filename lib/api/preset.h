/* The public preset is a reference-counted HwPreset. */
#pragma once

#include "preset/preset.h"

#include <hatchwash/preset.h>

/* HatchwashPresets in the form that the modules take. The list holds a reference to each. */
typedef struct {
    GPtrArray *handles; /* HatchwashPreset */
    GPtrArray *presets; /* HwPreset */
} HwPresetList;

/* `presets` is null-terminated. */
HwPresetList hw_create_preset_list(HatchwashPreset *const *presets);
void hw_clear_preset_list(HwPresetList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HwPresetList, hw_clear_preset_list)
