/* The part of a fingerprint that a preset contributes. */
#pragma once

#include "render/render_graph.h"

/* Digests the shaders, the enabled sections, the content of textures and LUTs, and the options of `spec` that change
 * pixels. Layer names, paths and mattes are left out: farm nodes mount a job in different directories. */
uint64_t hw_compute_preset_digest(const HwRenderSpec *spec, const HwRenderGraph *graph, const HwPreset *preset);

/* Chains the preset's keyed values at `frame` to `digest`. */
uint64_t hw_digest_keyed_values(uint64_t digest, const HwRenderSpec *spec, const HwPreset *preset, int frame);

/* Returns the mattes that the preset reads, in the order of its keys, as unsigned indices into the required inputs. */
GArray *hw_list_preset_mattes(const HwRenderGraph *graph, const HwPreset *preset);
