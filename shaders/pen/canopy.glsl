// Compares the G-buffer with the canopy that pen/leaf_clumps.glsl found at UV. `quad` is at or next to UV.
#include "pen/leaf_selection.glsl"

ivec2 get_canopy_texel() { return get_source_texel(Target.leaf_clump); }

bool is_near_foliage() {
    const float MIN_PROXIMITY = 0.1;
    return load_channels(Target.leaf_clump, get_canopy_texel()).proximity > MIN_PROXIMITY;
}

struct CanopyPixels {
    Quad leaves;    // 1 on the canopy's leaves
    Quad occlusion; // 1 where another object is in front of it
};

CanopyPixels classify_canopy_pixels(ivec2 quad) {
    const float OTHER_COLOR_THICKNESS = 10.0, SOFTNESS = 10.0; // in the footprints of canvas pixels
    CanopySurface canopy = load_channels(Target.canopy_surface, get_canopy_texel());
    FoliageColor color = load_channels(Target.foliage_color, get_source_texel(Target.foliage_color));
    Quad offset = compute_canopy_offset(load(GBuffer.inverse_depth, quad), canopy.log_inverse_depth);
    Quad forced = load_forced_foliage(quad), is_leaf_color = match_leaf_color(load(GBuffer.albedo, quad), color);
    Quad thickness = lerp(Quad(OTHER_COLOR_THICKNESS), Quad(get_canopy_thickness(canopy.grass)), is_leaf_color);
    return CanopyPixels(max(is_leaf_color * step(-get_canopy_thickness(0.0), offset), forced),
                        (1.0 - forced) * linearstep(0.0, SOFTNESS, offset - thickness));
}

Quad compute_canopy_occlusion(ivec2 quad) { return classify_canopy_pixels(quad).occlusion; }
