#include "strokes/rasterize.h"

#include "core/simd.h"

#include <string.h>

/* The width of the antialiasing ramp, as in pen/line_coverage.glsl. */
constexpr float FILTER_WIDTH = 1.15F;

/* Two adjacent quads are drawn at once. */
constexpr int LANE_COUNT = 8;
typedef uint8_t Bytes __attribute__((vector_size(LANE_COUNT * sizeof(uint8_t))));

HW_INLINE Bytes pack_bytes(const int32_t values[LANE_COUNT]) {
    typedef int32_t Words __attribute__((vector_size(LANE_COUNT * sizeof(int32_t))));
    typedef uint16_t HalfWords __attribute__((vector_size(LANE_COUNT * sizeof(uint16_t))));
    Words words;
    memcpy(&words, values, sizeof words);
    return __builtin_convertvector(__builtin_convertvector(words, HalfWords), Bytes);
}

HW_INLINE void draw_edge(const HwVertex *from, const HwVertex *to, HwInkLevel level, const HwQuadImage *image) {
    static const float LANE_X[LANE_COUNT] = {0.5F, 1.5F, 0.5F, 1.5F, 2.5F, 3.5F, 2.5F, 3.5F};
    static const float LANE_Y[LANE_COUNT] = {0.5F, 0.5F, 1.5F, 1.5F, 0.5F, 0.5F, 1.5F, 1.5F};
    HwPoint start = from->position, end = to->position, delta = end - start;
    HwPoint gradient = delta * (1 / (hw_dot2(delta, delta) + 1e-12F));
    float start_width = from->width, width_change = to->width - start_width;
    float radius = 0.5F * (hw_max(start_width, to->width) + FILTER_WIDTH) - 0.5F; /* to the pixels' corners */
    float scale = 255 / FILTER_WIDTH * hw_min(level.base + level.per_width * (start_width + 0.5F * width_change), 1);
    float right = 2 * (float)image->column_count - 1, bottom = 2 * (float)image->row_count - 1;
    int first_column = (int)hw_clamp(hw_min(start[0], end[0]) - radius, 0, right) / 2;
    int last_column = (int)hw_clamp(hw_max(start[0], end[0]) + radius, 0, right) / 2;
    int first_row = (int)hw_clamp(hw_min(start[1], end[1]) - radius, 0, bottom) / 2;
    int last_row = (int)hw_clamp(hw_max(start[1], end[1]) + radius, 0, bottom) / 2;
    for (int row = first_row; row <= last_row; row++) {
        for (int column = first_column; column <= last_column; column += 2) {
            int quad = MAX(MIN(column, image->column_count - 2), 0); /* keeps the second one in this row */
            uint8_t *pixels = image->quads + 4 * ((size_t)row * image->column_count + quad);
            float left = 2 * (float)quad - start[0], top = 2 * (float)row - start[1];
            int32_t values[LANE_COUNT];
#pragma GCC unroll 1 /* an unrolled loop is not vectorized */
            for (int lane = 0; lane < LANE_COUNT; lane++) {
                float x = left + LANE_X[lane], y = top + LANE_Y[lane];
                float t = hw_clamp(x * gradient[0] + y * gradient[1], 0, 1), width = start_width + t * width_change;
                x -= t * delta[0];
                y -= t * delta[1];
                float coverage = hw_min(0.5F * (width + FILTER_WIDTH) - sqrtf(x * x + y * y), width);
                values[lane] = (int32_t)(hw_clamp(coverage, 0, FILTER_WIDTH) * scale + 0.5F);
            }
            Bytes old_bytes, new_bytes = pack_bytes(values);
            memcpy(&old_bytes, pixels, sizeof old_bytes);
            new_bytes = old_bytes ^ ((old_bytes ^ new_bytes) & (Bytes)(new_bytes > old_bytes));
            memcpy(pixels, &new_bytes, sizeof new_bytes);
        }
    }
}

HW_VECTORIZED void hw_rasterize_strokes(const HwStrokeSet *set, HwInkLevel level, const HwQuadImage *image) {
    for (const HwStroke *stroke = set->strokes; stroke < set->strokes + set->stroke_count; stroke++) {
        const HwVertex *vertices = &set->vertices[stroke->first];
        for (unsigned i = !stroke->is_closed; i < stroke->count; i++)
            draw_edge(&vertices[i ? i - 1 : stroke->count - 1], &vertices[i], level, image);
    }
}
