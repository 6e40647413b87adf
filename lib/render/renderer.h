/* Renders G-buffers with one or more presets, which share identical passes. */
#pragma once

#include "gpu/device.h"
#include "preset/preset.h"
#include "shader/render_spec.h"
#include "strokes/stroke_set.h"

typedef struct HwRenderer HwRenderer;

/* Builds the render graph and loads the presets' textures. Needs no device. */
[[nodiscard]] HwRenderer *hw_create_renderer(const HwRenderSpec *spec, GError **error);
const HwRequiredInputs *hw_get_required_inputs(const HwRenderer *renderer);

/* See hw_compute_preset_digest. */
uint64_t hw_digest_preset(const HwRenderer *renderer, int preset_index);

/* Returns the masks that a preset reads, in the order of its keys, as unsigned indices into the required inputs. */
GArray *hw_list_preset_masks(const HwRenderer *renderer, int preset_index);

/* Digests the wobble index and the keyed values. Frames with equal results give one image from one G-buffer. */
uint64_t hw_digest_time_inputs(const HwRenderer *renderer, int preset_index, int frame);

/* The functions below, and freeing a started renderer, need the device's context to be current. */

/* Allocates the textures and compiles the shaders. */
[[nodiscard]] bool hw_start_renderer(HwRenderer *renderer, HwGpu *gpu, GError **error);

/* Copies the G-buffer, which the caller may then reuse. */
[[nodiscard]] bool hw_upload_gbuffer(HwRenderer *renderer, const HwGBuffer *gbuffer, GError **error);

/* Renders the uploaded G-buffer into an image of the spec's size and format. Only outdated passes run. */
[[nodiscard]] bool hw_render_image(HwRenderer *renderer, int preset_index, int frame, HwImage *image, GError **error);

/* Returns the strokes, in output pixels, of the image that was just rendered with a preset of one [outline] layer. */
const HwStrokeSet *hw_get_rendered_strokes(const HwRenderer *renderer, int preset_index);

typedef struct {
    const char *name;
    int runs;
    double seconds; /* on the device, summed over the runs */
    double fastest; /* seconds of the fastest run, which excludes compilation and most contention */
} HwPassTiming;

/* Times each pass from now on, which stalls the device after each. */
void hw_enable_pass_timing(HwRenderer *renderer);
/* Returns an HwPassTiming for each pass that has been timed. */
GArray *hw_get_pass_timings(const HwRenderer *renderer);

void hw_free_renderer(HwRenderer *renderer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwRenderer, hw_free_renderer)
