/* Generates text from the parameter declarations. Free each result with g_free. */
#pragma once

#include "preset/preset.h"
#include "preset/relocation.h"

/* Returns a preset file that loads as the same preset, with every key and its help. */
char *hw_format_preset(const HwPreset *preset);
/* The same, with mapped paths. `mapping` may be null. */
char *hw_format_relocated_preset(const HwPreset *preset, const HwPathMapping *mapping);

/* Returns the manual's reference of all sections and keys, in Markdown. */
char *hw_format_preset_reference(void);

/* Returns the reference of one section type, including the keys that all layers have. */
[[nodiscard]] char *hw_format_section_reference(const char *type_name, GError **error);

/* Returns the values that a parameter accepts, such as "0 to 24 px". */
char *hw_describe_parameter_values(const HwParameter *parameter);
