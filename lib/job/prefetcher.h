/* Reads a shot's frames ahead on pool threads, into a fixed ring of G-buffers, and returns them in order. */
#pragma once

#include "render/renderer.h"
#include "shot/shot.h"

typedef struct HwPrefetcher HwPrefetcher;

[[nodiscard]] HwPrefetcher *hw_open_prefetcher(const HwShotSpec *spec, GError **error);
HwShot *hw_get_prefetcher_shot(const HwPrefetcher *prefetcher);

/* Sets the planes and the G-buffer size of `spec` from the shot and the output size. */
void hw_fit_render_spec_to_shot(HwRenderSpec *spec, const HwShot *shot);

/* Creates a renderer for the shot, and selects the inputs that it requires. The prefetcher must be stopped. */
[[nodiscard]] HwRenderer *hw_create_shot_renderer(HwPrefetcher *prefetcher, HwRenderSpec spec, GError **error);

/* Returns the number of digests per frame: one for the passes, and one per selected mask. */
unsigned hw_count_input_digests(const HwPrefetcher *prefetcher);

/* Starts to read `frames`. A frame that is still in its slot from the previous run is not read again. */
void hw_start_prefetcher(HwPrefetcher *prefetcher, const GArray *frames, int thread_count);

/* Waits for the next frame, which stays valid until hw_release_gbuffer. */
[[nodiscard]] const HwGBuffer *hw_wait_for_gbuffer(HwPrefetcher *prefetcher, GError **error);

/* Returns the digests of the files that this frame was read from; see hw_digest_shot_frame. */
const uint64_t *hw_get_input_digests(const HwPrefetcher *prefetcher);

void hw_release_gbuffer(HwPrefetcher *prefetcher);

/* Waits for the pending reads. Returns the read time in seconds, summed over frames. */
double hw_stop_prefetcher(HwPrefetcher *prefetcher);

void hw_free_prefetcher(HwPrefetcher *prefetcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwPrefetcher, hw_free_prefetcher)
