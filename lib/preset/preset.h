/* A preset: settings and an ordered stack of layers, with every value resolved. */
#pragma once

#include "preset/section_registry.h"
#include "preset/value.h"

typedef struct {
    const HwSectionType *type;
    char *name;
    GPtrArray *values; /* HwValue, in the order of type->parameters */
} HwSection;

typedef struct {
    char *name;             /* a built-in name, or the file name without its extension */
    GPtrArray *sections;    /* HwSection: all settings, then the masks and layers in order, including disabled ones */
    GPtrArray *sources;     /* the paths of the preset files that were read */
    GPtrArray *layer_types; /* HwSectionType: those of [preset] layers */
    bool ignores_unused_values; /* it is derived from the user's preset, and gives no warnings */
} HwPreset;

/* Returns a preset with default settings and no layers. */
HwPreset *hw_create_preset(const char *name);
/* Returns a preset that can be changed and freed independently. */
HwPreset *hw_copy_preset(const HwPreset *preset);
void hw_free_preset(HwPreset *preset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwPreset, hw_free_preset)

/* Returns the section called `name`, which is added as a layer of type `type_name` if the preset has none. */
[[nodiscard]] HwSection *hw_open_section(HwPreset *preset, const char *type_name, const char *name, GError **error);

typedef struct {
    const char *key, *text;
    const char *directory; /* where relative paths start; null for the current directory */
    const char *origin;    /* these two are copied to the HwValue */
    bool is_override;
} HwAssignment;

[[nodiscard]] bool hw_set_value(HwPreset *preset, HwSection *section, const HwAssignment *assignment, GError **error);

/* Applies [PRESET:]NAME.KEY=VALUE to each HwPreset that has a section NAME, and fails if none has. */
[[nodiscard]] bool hw_apply_preset_assignment(GPtrArray *presets, const char *assignment, GError **error);

/* These return null if there is no such name. */
HwSection *hw_find_section(const HwPreset *preset, const char *name);
const HwValue *hw_find_value(const HwSection *section, const char *key);

/* Returns the first number of a value, which must exist and not vary: see hw_sample_value. */
double hw_get_number(const HwSection *section, const char *key);

/* Settings and masks are always enabled. */
bool hw_is_section_enabled(const HwSection *section);

/* Returns the enabled layers of a type, or of all types if `type_name` is null. */
GPtrArray *hw_list_enabled_layers(const HwPreset *preset, const char *type_name);

const char *hw_get_preset_description(const HwPreset *preset);

/* Returns the preset files, layer files, textures and LUTs that the preset reads. Free with g_strfreev. */
char **hw_list_preset_files(const HwPreset *preset);
