/* The named channels of a render target, and the GLSL accessors that are generated from them. */
#pragma once

#include "preset/pragma.h"

typedef struct HwChannelLayout HwChannelLayout;

/* `format_name` is a GLSL image format or `fixed16x8`. The generated code is named after `name`. */
[[nodiscard]] HwChannelLayout *hw_create_channel_layout(const char *name, const char *format_name, GError **error);

void hw_free_channel_layout(HwChannelLayout *layout);

/* Appends the channel of a `#pragma channel TYPE NAME`. */
[[nodiscard]] bool hw_add_channel(HwChannelLayout *layout, const HwPragma *pragma, GError **error);

const char *hw_get_layout_name(const HwChannelLayout *layout);

/* Returns the GLSL image format that stores the channels. */
const char *hw_get_layout_texel_format(const HwChannelLayout *layout);

/* Appends the struct and the pack_NAME and unpack_NAME functions; nothing for a layout without channels. */
void hw_append_channel_accessors(GString *text, const HwChannelLayout *layout);
