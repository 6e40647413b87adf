// Draws one leaf, or one tuft of grass, on a quad. Lengths are in output pixels, and `pitch` is the leaf spacing.
#include "pen/line_coverage.glsl"

const float PITCH_PER_SIZE = 0.62;
float BASE_PITCH = max(PITCH_PER_SIZE * Layer.size * Output.scale, 3.5);
float LINE_WIDTH = BASE_PITCH * Layer.width / (PITCH_PER_SIZE * Layer.size);
// Of a clump's density: the range over which leaves grow to full size, and that over which they count as its rim.
const vec2 GROWTH_DENSITY = vec2(0.22, 0.36), RIM_DENSITY = vec2(0.5, 0.95);

struct Leaf {
    vec2 offset;    // from its center to the quad's
    vec2 direction; // toward its tip
    // Random numbers from -1 to 1.
    float lean, droop, size_variation;
    float tone_rank;  // leaves of a low rank are drawn in lighter tones, and shaded first
    float blend_rank; // the same for the blend between two lattices
};

// Half its length and half its width, at full size.
vec2 compute_leaf_radii(Leaf leaf, float pitch) { return pitch * vec2(0.8, 0.42) * (1.0 + 0.15 * leaf.size_variation); }

bool leaf_overlaps_quad(Leaf leaf, float pitch) {
    vec2 local =
        vec2(dot(leaf.offset, leaf.direction), leaf.offset.y * leaf.direction.x - leaf.offset.x * leaf.direction.y);
    return square(local / (compute_leaf_radii(leaf, pitch) + (1.0 + LINE_WIDTH))) < 1.0;
}

// The ink inside a leaf. As `darkness` rises, it adds the midrib, then fills the lower half, and then the rest.
// `along` runs from -1 to 1, and `across` is positive below the midrib.
Quad shade_leaf(Quad along, Quad across, float half_width, float darkness, float line_width) {
#if Layer.nib == burin
    const float SPACING = max(3.0 * Output.scale, 2.2);
    const vec2 RULING_DARKNESS = vec2(0.42, 1.4);
    return compute_line_coverage((fract(across * (1.0 / SPACING) + 0.5) - 0.5) * SPACING,
                                 Quad(SPACING * linearstep(RULING_DARKNESS.x, RULING_DARKNESS.y, darkness)));
#else
    const vec2 MIDRIB_DARKNESS = vec2(0.3, 0.6), MIDRIB_HALF_WIDTH = vec2(4, 6);
    const float MIDRIB_END = 0.6;
    Quad midrib = compute_line_coverage(
        across, line_width * linearstep(MIDRIB_DARKNESS.x, MIDRIB_DARKNESS.y, darkness) *
                    linearstep(MIDRIB_HALF_WIDTH.x, MIDRIB_HALF_WIDTH.y, half_width / max(Output.scale, 1.0)) *
                    saturate(MIDRIB_END - along));
#if Layer.nib == pencil
    const vec2 FILL_DARKNESS = vec2(0.5, 1.35);
    return max(midrib, 0.0) +
           0.5 * linearstep(FILL_DARKNESS.x, FILL_DARKNESS.y, darkness + 0.25 * saturate(across + 0.5));
#else
    const vec2 LOWER_FILL = vec2(0.75, 0.85), UPPER_FILL = vec2(0.95, 1.08);
    float fill_level =
        linearstep(LOWER_FILL.x, LOWER_FILL.y, darkness) + linearstep(UPPER_FILL.x, UPPER_FILL.y, darkness) - 1.0;
    return max(midrib, across + (half_width + 1.0) * fill_level + 0.5);
#endif
#endif
}

// Draws a leaf over `ink`, which it hides.
Quad draw_leaf(Quad ink, Leaf leaf, float pitch, LeafClump clump) {
    const vec2 OUTLINED_HALF_LENGTH = vec2(0.5, 2.5);
    float darkness = Layer.shade * clump.darkness, rim = linearstep(RIM_DENSITY.y, RIM_DENSITY.x, clump.density);
    // Leaves shrink toward the edge of the canopy, and fade in the light.
    float growth = smoothstep(GROWTH_DENSITY.x, GROWTH_DENSITY.y, clump.density + 0.08 * leaf.size_variation);
    vec2 radii = compute_leaf_radii(leaf, pitch) * growth + 0.01, inverse_radii = 1.0 / radii;
    float visibility = saturate(4.0 * (max(0.22 + 1.6 * darkness, 1.3 * rim) - 0.5 - 0.5 * leaf.tone_rank));
    Quad x = leaf.offset.x + QUAD_X, y = leaf.offset.y + QUAD_Y;
    Quad along = (x * leaf.direction.x + y * leaf.direction.y) * inverse_radii.x;
    Quad across = (y * leaf.direction.x - x * leaf.direction.y) * sign(leaf.direction.x);
    // The approximate signed distance from a pointed oval.
    Quad edge_distance = (abs(across) - radii.y * (1.0 - along * along) * (1.0 - 0.25 * clamp(along, -1.0, 1.0))) *
                         (1.0 - 0.25 * min(along * along, 1.0));
    // The outline is widest on the underside, and stays open in the light.
    float line_width = LINE_WIDTH * visibility * linearstep(OUTLINED_HALF_LENGTH.x, OUTLINED_HALF_LENGTH.y, radii.x);
    Quad outline_width = line_width * (1.0 + 0.5 * darkness + 0.2 * rim) *
                         saturate(0.25 + 1.2 * darkness + 0.7 * rim + 0.8 * inverse_radii.y * across + 0.4 * along);
    ink = lerp(ink, saturate(shade_leaf(along, across, radii.y, darkness - 0.3 * leaf.tone_rank, line_width)),
               saturate(0.5 - edge_distance) * min(radii.x, 1.0) * visibility);
    return max(ink, min(compute_line_coverage(edge_distance, outline_width), 1.0));
}

bool tuft_overlaps_quad(Leaf leaf, float pitch) {
    return all(lessThan(abs(leaf.offset), vec2(0.7, 0.9) * pitch + 1.0));
}

// Three tapered blades that fan out from a root. Most tufts are omitted in the light, and they thicken in shadow.
Quad draw_tuft(Leaf leaf, float pitch, LeafClump clump) {
    const float ROOT_OFFSET = 0.85, HEIGHT = 1.55, SIDE_BLADE_HEIGHT = 0.68, MIN_LIT_FRACTION = 0.12;
    float darkness = Layer.shade * clump.darkness, rim = linearstep(RIM_DENSITY.y, RIM_DENSITY.x, clump.density);
    float presence = max(2.2 * darkness - 0.55, MIN_LIT_FRACTION) + 0.5 * rim - 0.5 - 0.5 * leaf.tone_rank;
    float height = pitch * (HEIGHT + 0.2 * leaf.size_variation) *
                       smoothstep(GROWTH_DENSITY.x, GROWTH_DENSITY.y, clump.density) * smoothstep(0.0, 0.15, presence) +
                   0.01;
    Quad t = (ROOT_OFFSET * pitch - leaf.offset.y - QUAD_Y) * (1.0 / height), ink = Quad(0); // t is 0 at the root
    for (int side = -1; side <= 1; side++) {
        float tip_t = side == 0 ? 1.0 : SIDE_BLADE_HEIGHT + 0.25 * float(side) * leaf.droop;
        Quad offset = leaf.offset.x + QUAD_X -
                      pitch * (0.1 * float(side) + t * (0.15 * leaf.lean + t * (0.5 * float(side) + 0.15 * leaf.lean)));
        Quad width = LINE_WIDTH * (0.7 + 1.5 * darkness * darkness) *
                     linearstep(0.4 * BASE_PITCH, 1.1 * BASE_PITCH, height) * saturate(min(8.0 * t, 2.2 * (tip_t - t)));
        ink = max(ink, compute_line_coverage(offset, width));
    }
    return min(ink, 1.0);
}
