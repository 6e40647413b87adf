// Replaces foliage that is too fine to outline by stylized leaves: open loops in the light, and on black in shadow.
#pragma layer foliage dry \
    "Loops and tufts in place of small leaves and grass, or of all that `only` selects; other pen layers skip these"
#pragma param nib enum pen choices=pen,pencil,burin "Feathered ink, graphite, or a clean engraved line"
#pragma param color color "#141112" "Color of the ink"
#pragma param size number 14 range=6..24 unit=px vary=stepped "Length of a leaf"
#pragma param width number 1.3 range=0..6 unit=px "Line width"
#pragma param shade number 1 range=0..2 "Darkness of leaves in shadow; 0 draws only the edge of a canopy"
#pragma param margin number 0 range=0..500 unit=px "Distance from the image's edge within which leaves thin out"

#pragma pass gbuffer/2 sparse export
#pragma target foliage_cover r32i
#pragma channel unorm8x4 coverage // 1 where the other pen layers leave a pixel to a [foliage] layer
#include "pen/canopy.glsl"

ivec4 compute_foliage_cover() {
    const vec2 DENSITY_RANGE = vec2(0.08, 0.35), OUTLIER_PROXIMITY = vec2(0.6, 0.9);
    Quad mask_union = Quad(0);
#pragma each foliage
    {
        Quad mask = Quad(1);
#if Layer.only
        mask *= load(Layer.only, TEXEL);
#endif
#if Layer.except
        mask *= 1.0 - load(Layer.except, TEXEL);
#endif
        mask_union = max(mask_union, mask);
    }
#pragma end
    // An isolated leaf next to the canopy is covered too, with the rest of its quad.
    LeafClump clump = sample_channels(Target.leaf_clump, UV);
    CanopyPixels pixels = classify_canopy_pixels(TEXEL);
    float outlier =
        max_component(pixels.leaves) * linearstep(OUTLIER_PROXIMITY.x, OUTLIER_PROXIMITY.y, clump.proximity);
    return pack_foliage_cover(
        FoliageCover(mask_union * max(linearstep(DENSITY_RANGE.x, DENSITY_RANGE.y, clump.density), outlier) *
                     (1.0 - pixels.occlusion)));
}

void main() { DISPATCH_SPARSE(foliage_cover, is_near_foliage, compute_foliage_cover); }

#pragma pass output/2 sparse
#pragma target foliage_ink r32i
#pragma channel unorm8x4 ink // the coverage; for a pencil, the pressure over MAX_PENCIL_PRESSURE
#include "api/resample.glsl"
#include "api/wobble.glsl"
#include "pen/canopy.glsl"
#include "pen/leaf_lattice.glsl"
#include "pen/margin.glsl"

ivec4 compute_foliage_ink() {
    const vec2 BLACK_DARKNESS = vec2(0.6, 0.63), BLACK_DENSITY = vec2(0.52, 0.56), GRASS_DARKNESS = vec2(0.5, 1.15);
    const float EXTRA_GRASS_PITCH = 0.25, LATTICE_SOFTNESS = 0.12;
    vec2 position = POSITION + compute_wobble(POSITION).xy, uv = position / Canvas.size;
    LeafClump clump = sample_channels(Target.leaf_clump, uv);
    CanopySurface canopy = unpack_canopy_surface(sample_with_gradient(Target.canopy_surface, uv).value);
    bool is_grass = canopy.grass > 0.5;
    float pitch = BASE_PITCH * (1.0 + clump.extra_size + (is_grass ? EXTRA_GRASS_PITCH : 0.0));
    float inverse_depth = exp2(canopy.log_inverse_depth);
    // In shadow, the gaps between leaves are black.
    Quad ink = Quad(float(!is_grass) * smoothstep(BLACK_DARKNESS.x, BLACK_DARKNESS.y, Layer.shade * clump.darkness) *
                    smoothstep(BLACK_DENSITY.x, BLACK_DENSITY.y, clump.density));
    float grass_shadow =
        is_grass ? linearstep(GRASS_DARKNESS.x, GRASS_DARKNESS.y, Layer.shade * clump.darkness) * clump.density : 0.0;
#if Layer.margin
    float margin_fade = compute_margin_fade(position, Layer.margin);
#else
    const float margin_fade = 1.0;
#endif
    ChartBlend blend = begin_chart_blend(0.0, LATTICE_SOFTNESS);
    do {
        LeafLattice lattice = get_next_lattice(blend, position, inverse_depth, pitch);
        lattice.weight *= margin_fade;
        ink = max(ink, draw_grass_shadow(lattice, grass_shadow * min(1.6 * lattice.weight, 1.0)));
        int pending = 0;
        for (int i = 0; i < 9; i++) {
            Leaf leaf = get_leaf(lattice, i);
            pending |= int(is_grass ? tuft_overlaps_quad(leaf, pitch) : leaf_overlaps_quad(leaf, pitch)) << i;
        }
        do {
            Leaf leaf = get_leaf(lattice, find_lowest_bit(pending));
            // As a lattice's weight falls, its leaves shrink in order of rank.
            float scale = pending == 0 ? 0.0 : smoothstep(0.0, 0.3, lattice.weight - 0.25 - 0.25 * leaf.blend_rank);
            LeafClump at_leaf = sample_channels(Target.leaf_clump, uv - leaf.offset / vec2(Output.size));
            ink = is_grass ? max(ink, draw_tuft(leaf, pitch * scale, at_leaf))
                           : draw_leaf(ink, leaf, pitch * scale, at_leaf);
            pending &= pending - 1;
        } while (pending != 0);
    } while (has_next_chart(blend));
#if Layer.nib == pencil
    const float LIT_PRESSURE = 0.95;
    ink *= (LIT_PRESSURE + LIT_PRESSURE * clump.darkness * clump.darkness) / MAX_PENCIL_PRESSURE;
#endif
    return pack_foliage_ink(FoliageInk(ink * (1.0 - resample_with(compute_canopy_occlusion))));
}

void main() { DISPATCH_SPARSE(foliage_ink, is_near_foliage, compute_foliage_ink); }

#pragma draw
#include "pen/nib.glsl"

void draw(inout Composite composite) {
    Quad ink = load_channels(Target.foliage_ink, TEXEL).ink;
#if Layer.nib == pencil
    ink *= MAX_PENCIL_PRESSURE;
#endif
    blend_over(composite, Layer.nib(ink), Layer.color);
}
