// Finds the nearest contour segment along a row or a column of cells, for mask/named_mask.glsl.

const float NO_SEGMENT = -1e6;

// `cell_size` is that of this pass, in G-buffer pixels.
void keep_nearest(inout vec4 nearest, vec4 candidate, float cell_size) {
    vec2 center = (vec2(TEXEL) + 0.5) * cell_size;
    nearest = square(candidate.xy - center) < square(nearest.xy - center) ? candidate : nearest;
}

// Declares `nearest`.
#define SEARCH_CONTOUR(source, direction, cell_size) \
    int radius = round_to_int(precompute((abs(Layer.grow) + Layer.feather) * GBuffer.scale) / cell_size) + 1; \
    vec4 nearest = vec4(NO_SEGMENT, NO_SEGMENT, 0, 0); \
    for (int i = -radius; i <= radius; i++) \
        keep_nearest(nearest, load_clamped(source, TEXEL + i * direction), cell_size)

// The search along a row ignores where in its cell a segment lies, so one in an adjacent cell may be nearer.
#define REFINE_CONTOUR(contour, cell_size) \
    ivec2 cell = round_to_int(floor(nearest.xy / cell_size)); \
    for (int i = 0; i < 15; i++) \
        keep_nearest(nearest, load_clamped(contour, cell + ivec2(i % 5 - 2, i / 5 - 1)), cell_size)
