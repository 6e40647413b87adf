// Thin albedo lines, such as lettering or a drawn mouth. Outlining both their edges would garble them, so they are
// drawn in their own shape: a dark line as ink, and a light line as paper within a narrow border of ink.
#include "api/resample.glsl"

Quad load_mark_ink(ivec2 quad) { return load_channels(Target.thin_marks, quad).ink; }

// The ink's coverage at the 2x2 output pixels at TEXEL.
Quad draw_thin_marks() {
    const float SHARPNESS = precompute(min(0.3 + 0.7 * Output.scale / GBuffer.scale, 6));
    return saturate(0.5 + SHARPNESS * (resample_with(load_mark_ink) - 0.5));
}
