// Aerial perspective.
#include "surface/anchor.glsl"

// Returns 0 for near surfaces and the background, up to air.haze for distant surfaces.
Quad compute_haze(Quad inverse_depth) {
#if !Air.haze
    return Quad(0);
#elif Air.far
    Quad depth = Camera.orthographic > 0.0 ? (1.0 - inverse_depth) * length(Camera.depth_axis)
                                           : 1.0 / max(inverse_depth, 1e-20);
    return Air.haze * compute_geometry_mask(inverse_depth) *
           smoothstep(Air.near, max(Air.far, 1.001 * Air.near), depth);
#else
    // In doublings of the depth beyond the onset: a faint ramp over the middle ground, then the haze proper.
    Quad octaves = Camera.haze_onset - log2(max(inverse_depth, 1e-20));
    Quad middle_ground = linearstep(-1.5, 0.8, octaves), far_ground = smoothstep(0.7, 3.05, octaves);
    return Air.haze * compute_geometry_mask(inverse_depth) * (0.14 * middle_ground + 0.86 * far_ground);
#endif
}
