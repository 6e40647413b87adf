// The surface frame in UV space. The background, and objects without a UV map, keep their world anchor.
#include "surface/surface_frame.glsl"
#include "surface/uv_anchor.glsl"

SurfaceFrame load_uv_frame(vec2 position) {
    SurfaceFrame frame = load_surface_frame(position);
    Anchor uv = load_uv_anchor(position);
    float jacobian_determinant = uv.dx.x * uv.dy.z - uv.dx.z * uv.dy.x;
    if (!frame.is_distant && abs(jacobian_determinant) > 1e-16)
        frame.anchor = uv;
    return frame;
}
