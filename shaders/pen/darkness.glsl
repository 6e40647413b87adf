// The darkness at the 2x2 output pixels at TEXEL: 0 is bare paper and 1 is black, up to MAX_DARKNESS.
#include "api/resample.glsl"
#include "pen/darkness_encoding.glsl"

Quad load_darkness(ivec2 quad) { return MAX_DARKNESS * load_channels(Target.darkness_map, quad).darkness; }
Quad resample_darkness() { return resample_with(load_darkness); }

// The excess over the close neighborhood, as on railings, mullions and gaps.
Quad load_thin_darkness(ivec2 quad) { return load_channels(Target.darkness_map, quad).thin_darkness; }
Quad resample_thin_darkness() { return resample_with(load_thin_darkness); }

// Blurred by three canvas pixels, so that strokes overrun their shapes.
Quad load_blurred_darkness(ivec2 quad) {
    return MAX_DARKNESS * load_channels(Target.darkness_map, quad).blurred_darkness;
}
Quad resample_blurred_darkness() { return resample_with(load_blurred_darkness); }

Clutter load_clutter(ivec2 quad) { return decode_clutter(load_channels(Target.darkness_map, quad).clutter); }
