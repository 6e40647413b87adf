#include "vector/tracing.h"

#include "strokes/rasterize.h"

#include <string.h>

void hw_clear_tracing(HwTracing *tracing) {
    hw_clear_stroke_set(&tracing->lines);
    hw_clear_stroke_set(&tracing->regions);
}

/* Keeps the coverage within `radius` of the seeds, so that a region reaches the lines around it. */
static void keep_near_seeds(const HwCoverage *coverage, const GArray *seeds, int radius) {
    size_t size = (size_t)coverage->width * coverage->height;
    g_autofree uint8_t *original = g_memdup2(coverage->pixels, size);
    memset(coverage->pixels, 0, size);
    for (unsigned i = 0; i < seeds->len; i++) {
        int x = g_array_index(seeds, int, i) % coverage->width, y = g_array_index(seeds, int, i) / coverage->width;
        int left = MAX(x - radius, 0), right = MIN(x + radius, coverage->width - 1);
        for (int row = MAX(y - radius, 0); row <= MIN(y + radius, coverage->height - 1); row++) {
            size_t offset = (size_t)row * coverage->width + left;
            memcpy(coverage->pixels + offset, original + offset, right - left + 1);
        }
    }
}

void hw_trace_remainder(HwTracing *tracing, const HwCoverage *coverage) {
    constexpr int MIN_SEED_VALUE = 150;
    constexpr int MAX_DRAWN_VALUE = 16;
    constexpr int RADIUS = 2;
    constexpr float MIN_OPAQUE_RATIO = 0.92F;
    int column_count = (coverage->width + 1) / 2, row_count = (coverage->height + 1) / 2;
    g_autofree uint8_t *quads = g_malloc0((size_t)4 * column_count * row_count + HW_QUAD_PADDING);
    hw_rasterize_strokes(&tracing->lines, (HwInkLevel){1}, &(HwQuadImage){quads, column_count, row_count});
    g_autoptr(GArray) seeds = g_array_new(false, false, sizeof(int));
    uint64_t drawn_sum = 0, coverage_sum = 0;
    for (int y = 0; y < coverage->height; y++) {
        const uint8_t *drawn_row = quads + (size_t)4 * column_count * (y / 2) + (y % 2 ? 2 : 0);
        for (int x = 0; x < coverage->width; x++) {
            int index = y * coverage->width + x, drawn = drawn_row[2 * x - x % 2];
            drawn_sum += drawn;
            coverage_sum += drawn ? coverage->pixels[index] : 0;
            if (coverage->pixels[index] >= MIN_SEED_VALUE && drawn <= MAX_DRAWN_VALUE)
                g_array_append_val(seeds, index);
        }
    }
    float ratio = drawn_sum ? (float)coverage_sum / (float)drawn_sum : 1;
    tracing->opacity = ratio < MIN_OPAQUE_RATIO ? ratio : 1;
    keep_near_seeds(coverage, seeds, RADIUS);
    tracing->regions = hw_trace_regions(coverage);
}
