// The pixels that the [foliage] layers draw: the detected plants, and whatever an `only` selects.
#include "analysis/foliage.glsl"

Quad load_forced_foliage(ivec2 quad) {
    Quad mask = Quad(0);
#pragma each foliage
#if Layer.only
    mask = max(mask, load_clamped(Layer.only, quad) * compute_geometry_mask(load_clamped(GBuffer.inverse_depth, quad)));
#endif
#pragma end
    return mask;
}
