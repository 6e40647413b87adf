// All three kinds of edge, and the means of each quad from which pen/neighborhood.glsl starts.
#pragma pass gbuffer/2
#pragma target edge_strengths rgba32i
#pragma channel ivec4 words // one for each of 2x2 pixels: see pen/edge_encoding.glsl
#pragma target quad_statistics rgba8
#pragma channel float tone         // 0 to MAX_TONE
#pragma channel float edge_density // of depth edges and creases, over MAX_EDGE_STRENGTH
#include "pen/darkness_encoding.glsl"
#include "pen/edge_detection.glsl"
#include "pen/edge_encoding.glsl"

void main() {
    const float MIN_CREASE = 0.04;
    Quad depth_edges = detect_depth_edges(), creases = detect_creases();
    store_channels(edge_strengths, EdgeStrengths(encode_edges(depth_edges, creases, detect_albedo_edges())));
    float edge_density =
        mean(min_by_bits(2.0 * (depth_edges + max_by_bits(creases - MIN_CREASE, 0.0)), MAX_EDGE_STRENGTH));
    float tone = min(mean(load_channels(Target.denoised_tone, TEXEL).tone), MAX_TONE);
    store_channels(quad_statistics, QuadStatistics(tone, edge_density * (1.0 / MAX_EDGE_STRENGTH)));
}
