/* Opens a shot's files, and finds each pass by the user's options and by the names of layers and files. */
#pragma once

#include "core/warnings.h"
#include "passes/pass_bindings.h"

/* Each member may be null. */
typedef struct {
    const char *input;                       /* a file, sequence or directory */
    const char *pass_options[HW_PASS_COUNT]; /* a file, a sequence, a layer of `input`, or "none" */
    const char *view_layer;
    const char *stereo_view;
    HwColorOptions color;
    const GArray *frames; /* int: the frames to read; null for the whole range on disk */
    HwWarnings *warnings;
} HwPassQuery;

/* Reads only headers. Fails if a frame is missing, or if an EXR has no normal, depth or position pass. */
[[nodiscard]] HwPassBindings *hw_discover_passes(const HwPassQuery *query, GError **error);
