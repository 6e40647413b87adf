#include "output/bilevel.h"

constexpr int BLACK_THRESHOLD = 128;
/* A line that covers this much of its pixels, and this much more than its two sides, stays visible. */
constexpr int MIN_LINE_DARKNESS = 44;
constexpr int MIN_LINE_CONTRAST = 64;

/* `darkness` has one more pixel at each end. */
static void compute_darkness(const HwImage *image, int y, uint8_t *darkness) {
    const uint8_t *pixel = image->data[0] + (size_t)CLAMP(y, 0, image->height - 1) * image->stride[0];
    for (int x = 1; x <= image->width; x++, pixel += 4)
        darkness[x] = 255 - (54 * pixel[0] + 183 * pixel[1] + 19 * pixel[2]) / 256;
    darkness[0] = darkness[1];
    darkness[image->width + 1] = darkness[image->width];
}

/* Of a line that is split evenly over two pixels, the first is the center. */
static bool is_line_center(int before, int center, int after) {
    return center > before && center >= after && 2 * center - before - after >= MIN_LINE_CONTRAST / 2 &&
           center + MAX(before, after) - 2 * MIN(before, after) >= MIN_LINE_CONTRAST;
}

HwBitmap hw_convert_to_bilevel(const HwImage *image, HwPageLayout layout) {
    HwBitmap bitmap = {layout.width, layout.height, (layout.width + 7) / 8};
    bitmap.bits = g_malloc0_n(bitmap.height, bitmap.stride);
    size_t row_size = (size_t)image->width + 2;
    g_autofree uint8_t *rows = g_malloc0_n(3, row_size);
    compute_darkness(image, -1, rows);
    compute_darkness(image, 0, rows + row_size);
    for (int y = 0; y < image->height; y++) {
        const uint8_t *above = rows + y % 3 * row_size + 1, *row = rows + (y + 1) % 3 * row_size + 1;
        uint8_t *below = rows + (y + 2) % 3 * row_size + 1;
        compute_darkness(image, y + 1, below - 1);
        uint8_t *bits = bitmap.bits + (size_t)(layout.top + y) * bitmap.stride;
        for (int x = 0; x < image->width; x++)
            if (row[x] >= MIN_LINE_DARKNESS &&
                (row[x] >= BLACK_THRESHOLD || is_line_center(row[x - 1], row[x], row[x + 1]) ||
                 is_line_center(above[x], row[x], below[x])))
                bits[(layout.left + x) / 8] |= 0x80 >> (layout.left + x) % 8;
    }
    return bitmap;
}
