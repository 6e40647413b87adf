/* Layer types from the user's own shader files, which `[preset] layers` names. See hatchwash-layers(7). */
#pragma once

#include "preset/section_registry.h"

/* The directory of the built-in files that such a file may include. */
#define HW_API_DIRECTORY "api/"

constexpr int HW_MAX_SHADER_LINES = 9000;

/* Reads the file at the absolute `path`, and the files that it includes. Release with hw_unref_layer_type. */
[[nodiscard]] HwSectionType *hw_load_layer_type(const char *path, GError **error);
