// The normals and the viewing angle at the 2x2 output pixels at TEXEL.
#include "api/camera.glsl"
#include "api/gbuffer.glsl"
#include "api/resample.glsl"

ColorQuad load_normals(ivec2 quad) { return decode_normals(load(GBuffer.normal, quad)); }
ColorQuad resample_normals() { return resample_with(load_normals); }

// 1 - |N.V|, so back faces count as front faces.
Quad compute_grazing(ColorQuad normals) {
    return saturate(1.0 - abs(normals * normalize(compute_view_direction(POSITION))));
}
