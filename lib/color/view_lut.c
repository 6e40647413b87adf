#include "color/view_lut.h"

#include "core/digest.h"
#include "core/simd.h"
#include "formats/color.h"

/* The shaper is the bit pattern of the float `value + SHAPER_OFFSET`: a logarithm that is linear within each stop, and
 * so between the nodes. The table covers 0 to 64. */
constexpr float SHAPER_OFFSET = 0x1p-10F;
constexpr int STOP_COUNT = 16;
constexpr int NODES_PER_STOP = 4;
constexpr int GRID_SIZE = STOP_COUNT * NODES_PER_STOP + 1;
constexpr int NODE_COUNT = GRID_SIZE * GRID_SIZE * GRID_SIZE;
constexpr uint32_t CODES_PER_CELL = (1 << 23) / NODES_PER_STOP;

typedef float Node __attribute__((vector_size(16))); /* RGB and padding */

struct HwViewLut {
    Node nodes[NODE_COUNT]; /* red fastest */
};

HW_INLINE uint32_t get_float_bits(float value) {
    return (HwFloatBits){.value = value}.bits;
}

HwViewLut *hw_bake_view_lut(const HwColorTransform *transform) {
    HwViewLut *lut = g_aligned_alloc0(1, sizeof *lut, alignof(HwViewLut));
    for (int i = 0; i < NODE_COUNT; i++)
        for (int channel = 0, index = i; channel < 3; channel++, index /= GRID_SIZE)
            lut->nodes[i][channel] =
                (HwFloatBits){get_float_bits(SHAPER_OFFSET) + index % GRID_SIZE * CODES_PER_CELL}.value - SHAPER_OFFSET;
    hw_transform_color_pixels(transform, (float *)lut->nodes, NODE_COUNT, sizeof(Node) / sizeof(float));
    for (int i = 0; i < NODE_COUNT; i++)
        for (int channel = 0; channel < 3; channel++)
            lut->nodes[i][channel] = (float)hw_decode_srgb(hw_clamp(lut->nodes[i][channel], 0, 1));
    return lut;
}

HW_INLINE Node interpolate_red(const Node *nodes, float fraction) {
    return nodes[0] + (nodes[1] - nodes[0]) * fraction;
}

HW_INLINE Node interpolate_red_green(const Node *nodes, const float fractions[2]) {
    Node first = interpolate_red(nodes, fractions[0]);
    return first + (interpolate_red(nodes + GRID_SIZE, fractions[0]) - first) * fractions[1];
}

HW_VECTORIZED void hw_apply_view_lut(const HwViewLut *lut, float *const rows[3], int count) {
    for (int x = 0; x < count; x++) {
        uint32_t index = 0;
        float fractions[3];
        _Pragma("GCC unroll 3") for (int channel = 2; channel >= 0; channel--) {
            uint32_t code = get_float_bits(rows[channel][x] + SHAPER_OFFSET) - get_float_bits(SHAPER_OFFSET);
            code = MIN(code, (GRID_SIZE - 1) * CODES_PER_CELL - 1);
            index = index * GRID_SIZE + code / CODES_PER_CELL;
            fractions[channel] = (float)(int)(code % CODES_PER_CELL) * (1.0F / CODES_PER_CELL);
        }
        Node first = interpolate_red_green(lut->nodes + index, fractions);
        Node second = interpolate_red_green(lut->nodes + index + GRID_SIZE * GRID_SIZE, fractions);
        Node result = first + (second - first) * fractions[2];
        rows[0][x] = result[0];
        rows[1][x] = result[1];
        rows[2][x] = result[2];
    }
}

uint64_t hw_digest_view_lut(const HwViewLut *lut) {
    return hw_digest_bytes(0, lut->nodes, sizeof lut->nodes);
}

void hw_free_view_lut(HwViewLut *lut) {
    g_aligned_free(lut);
}
