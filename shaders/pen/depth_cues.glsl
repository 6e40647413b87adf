// Weights from 0 to 1 by which lines and tones are lightened to show depth. `context` has the mean `inverse_depth`.
// They are macros, so that `depth` (an inverse depth) can be a float or a Quad.
#include "api/camera.glsl"

const vec2 DISTANCE_FADE_OCTAVES = vec2(0.3, 2.6); // doublings of the depth beyond the haze onset
const vec2 HALO_DEPTH_RATIO = vec2(1.01, 1.07);    // the neighborhood's inverse depth over the pixel's

// 1 in the far distance, in any scene units.
#define compute_distance_fade(depth) \
    smoothstep(DISTANCE_FADE_OCTAVES.x, DISTANCE_FADE_OCTAVES.y, Camera.haze_onset - log2_approx(depth))

// 1 just behind a silhouette.
#define compute_halo(context, depth) \
    smoothstep(HALO_DEPTH_RATIO.x, HALO_DEPTH_RATIO.y, context.inverse_depth / ((depth) + 1e-30))
