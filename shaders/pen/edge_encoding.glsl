// The edge strengths at a pixel's bottom right corner, packed into one word:
//   bits 0 to 7     the depth edge, 0 to MAX_EDGE_STRENGTH
//   bits 8 to 15    the crease (an edge in the normals), 0 to MAX_EDGE_STRENGTH
//   bits 16 to 30   the total: a weighted sum of those and the albedo edge, whose ridges are the outlines
#include "analysis/bit_compare.glsl"

const float DEPTH_EDGE_WEIGHT = 0.3, ALBEDO_EDGE_WEIGHT = 1.2; // in the total; a crease has weight 1
const float MAX_TOTAL_STRENGTH = 4.0, MAX_EDGE_STRENGTH = 1.5;

ivec4 encode_edges(Quad depth_edges, Quad creases, Quad albedo_edges) {
    depth_edges = min_by_bits(depth_edges, MAX_EDGE_STRENGTH);
    creases = min_by_bits(creases, MAX_EDGE_STRENGTH);
    Quad total =
        min_by_bits(DEPTH_EDGE_WEIGHT * depth_edges + creases + ALBEDO_EDGE_WEIGHT * albedo_edges, MAX_TOTAL_STRENGTH);
    return round_to_int(depth_edges * (255.0 / MAX_EDGE_STRENGTH)) |
           round_to_int(creases * (255.0 / MAX_EDGE_STRENGTH)) << 8 |
           round_to_int(total * (32767.0 / MAX_TOTAL_STRENGTH)) << 16;
}

// The two low bytes are too insignificant to need masking.
Quad decode_total_strength(ivec4 words) { return Quad(words) * (MAX_TOTAL_STRENGTH / 2147483648.0); }

float recover_albedo_edge(float total, float depth_edge, float crease) {
    return max((total - DEPTH_EDGE_WEIGHT * depth_edge - crease) * (1.0 / ALBEDO_EDGE_WEIGHT), 0.0);
}
