#include "core/simd.h"
#include "strokes/chain.h"
#include "strokes/fit.h"
#include "strokes/junctions.h"
#include "strokes/outline.h"

/* The inverse of encode_segment in pen/outline_segment.glsl. */
static HwVertex decode_segment(uint32_t word, int column, int row) {
    constexpr float MAX_WEIGHT = 2;
    constexpr float MAX_OFFSET = 2;
    HwPoint offset = ((HwPoint){(float)(word & 255), (float)(word >> 8 & 255)} - 128) * (MAX_OFFSET / 127);
    float normal_x = ((float)(word >> 16 & 255) - 128) * (1.0F / 127);
    return (HwVertex){2 * (HwPoint){(float)column, (float)row} + offset + 0.5F,
                      hw_normalize2((HwPoint){fabsf(normal_x) - 1, normal_x}),
                      (float)(word >> 24) * (MAX_WEIGHT / 255)};
}

/* A heavy point is drawn even without a neighbor, so that small shapes do not pop as their links come and go. */
static void add_dashes(HwStrokeSet *set, const HwStrokeSet *points) {
    constexpr float MIN_WEIGHT = 0.25F;
    constexpr float FULL_WEIGHT = 0.7F;
    constexpr float WIDTH_FACTOR = 0.7F;
    constexpr float HALF_LENGTH = 0.1F;
    for (unsigned i = 0; i < points->vertex_count; i++) {
        HwVertex vertex = points->vertices[i];
        vertex.width *= WIDTH_FACTOR * hw_smoothstep(MIN_WEIGHT, FULL_WEIGHT, vertex.width);
        if (vertex.width == 0)
            continue;
        hw_add_stroke(set);
        for (int side = -1; side <= 1; side += 2) {
            vertex.position = points->vertices[i].position + (float)side * HALF_LENGTH * vertex.tangent;
            hw_add_vertex(set, vertex);
        }
    }
}

HwStrokeSet hw_trace_outline(const HwTexelGrid *segments, const HwOutlineStyle *style) {
    constexpr float MIN_GAP = 3;
    constexpr float MAX_GAP = 8;
    HwStrokeSet set = {style->gbuffer_size};
    const uint32_t *words = segments->texels;
    for (int row = 0; row < segments->height; row++) {
        for (int column = 0; column < segments->width; column++) {
            unsigned cell = row * segments->width + column;
            if (!words[cell])
                continue;
            HwVertex vertex = decode_segment(words[cell], column, row);
            vertex.cell = cell;
            hw_add_stroke(&set);
            hw_add_vertex(&set, vertex);
        }
    }
    g_auto(HwStrokeSet) isolated = hw_link_points(&set);
    hw_split_at_corners(&set);
    hw_bridge_gaps(&set, MIN_GAP + style->closure * (MAX_GAP - MIN_GAP));
    hw_fit_strokes(&set, style->straightness);
    if (style->straightness > 0)
        hw_align_short_lines(&set, style->straightness);
    hw_close_junctions(&set, style->closure);
    add_dashes(&set, &isolated);
    return set;
}
