#include "job/label.h"

#include <math.h>

/* The printable ASCII characters. A glyph is a list of strokes, separated by spaces. A stroke is a list of points, each
 * two hexadecimal digits, x and y. `~` precedes an off-curve control point of a quadratic Bezier spline, as in
 * TrueType. y is 0 at the descender line, 3 at the baseline, a at the x-height and d at the cap height. */
/* clang-format off */
static const char *const glyphs[] = {
    "", "0d06 0303", "0d0a 2d2a", "3d13 6d43 0a7a 0666", "6b~5d3d~0d~0838~68~6333~1305 3e32",
    "9d13 2d~4d~4929~09~0d2d 87~a7~a383~63~6787", "832a~1d3d~6d~6a38~07~0333~6377", "0d0a", "3e~0b~0431", "0e~3b~3401",
    "2d29 0c4a 0a4c", "0767 343a", "1401", "0747", "0303", "5d02",
    /* 0 */ "3d~6d~6333~03~0d3d", "0b3d33", "0b~1d3d~6d6a~680363", "0c~1d3d~6d~6828~68~6333~1304", "535d0676",
    "6d1d08~1939~69~6333~1304", "5d~0d06~0333~63~6939~0906", "0d6d23", "38~08~0d3d~6d~6838~08~0333~63~6838",
    "13~636a~6d3d~0d~0737~676a", "0909 0303", "1919 1401", "6a0764", "0969 0565", "0a6704", "0b~1d3d~6d6a~68~3836 3333",
    "7a75~a3~ad5d~0d~0252 7a~3a~3575",
    /* A */ "034d83 1676", "030d3d~6d~683808 38~78~733303", "8b~7d5d~0d~0353~7385", "030d3d~8d~833303", "6d0d0363 0858",
    "6d0d03 0858", "8b~7d5d~0d~0353~838858", "030d 737d 0878", "030d", "5d56~53~0305", "030d 7d06 2873", "0d0363",
    "030d458d83", "030d737d", "4d~8d~8343~03~0d4d", "030d3d~7d~773707", "4d~8d~8343~03~0d4d 5581",
    "030d3d~7d~773707 3773", "7b~6d3d~0d~0938~77~7343~1305", "0d8d 4d43", "0d07~0343~83878d", "0d438d", "0d336c93cd",
    "0d73 7d03", "0d488d 4843", "0d7d0373", "3e0e0131", "0d52", "0e3e3101", "0a3d6a", "0161", "0d2b",
    /* a */ "6a63 68~5a3a~0a~0333~5365", "0d03 08~1a3a~6a~6333~1305", "59~4a3a~0a~0333~4354",
    "6d63 68~5a3a~0a~0333~5365", "0767~6a3a~0a~0333~5364", "4d~1d1a13 0a4a", "6a63~6030~2011 68~5a3a~0a~0333~5365",
    "0d03 08~1a3a~6a6763", "0a03 0d0d", "2a22~2000 2d2d", "0d03 5a05 2753", "0d05~0323",
    "0a03 08~1a3a~5a5753 58~6a8a~aaa7a3", "0a03 08~1a3a~6a6763", "3a~6a~6333~03~0a3a", "0a00 08~1a3a~6a~6333~1305",
    "6a60 68~5a3a~0a~0333~5365", "0a03 07~1a4a", "59~4a3a~0a08~07~5655~5323~1304", "1c15~1343 0a4a",
    "6a63 0a06~0333~5365", "0a336a", "0a235a83aa", "0a63 6a03", "0a33 6a21~1000", "0a6a0363", "3e~1e~1808~17~1131",
    "0e01", "0e~2e~2838~27~2101", "07~29~4567"};
/* clang-format on */
static_assert(G_N_ELEMENTS(glyphs) == '~' - ' ' + 1);

/* In glyph units. */
constexpr double LETTER_SPACING = 2.8;
constexpr double LINE_HEIGHT = 24;
constexpr double STROKE_RADIUS = 0.6;
constexpr double CENTER_Y = 7;
constexpr int SPACE_WIDTH = 2;

constexpr int SAMPLES_PER_CURVE = 48;
/* Full coverage, 255, darkens a pixel by 255 / COVERAGE_DIVISOR. */
constexpr int COVERAGE_DIVISOR = 300;

typedef struct {
    double x, y;
} Point;

typedef struct {
    uint8_t *coverage; /* width * height; null to measure without drawing */
    int width, height;
    Point origin; /* of the current glyph, in pixels */
    double scale; /* pixels per glyph unit */
} Rasterizer;

static Point interpolate_points(Point a, Point b, double t) {
    return (Point){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
}

static void draw_disk(const Rasterizer *rasterizer, Point center) {
    double radius = STROKE_RADIUS * rasterizer->scale;
    for (int y = MAX(0, (int)(center.y - radius - 1)); y < MIN(rasterizer->height, center.y + radius + 1); y++) {
        for (int x = MAX(0, (int)(center.x - radius - 1)); x < MIN(rasterizer->width, center.x + radius + 1); x++) {
            double coverage = radius + 0.5 - hypot(x + 0.5 - center.x, y + 0.5 - center.y);
            uint8_t *pixel = &rasterizer->coverage[(size_t)y * rasterizer->width + x];
            *pixel = (uint8_t)fmax(*pixel, UINT8_MAX * fmin(coverage, 1));
        }
    }
}

static void draw_quadratic_bezier(const Rasterizer *rasterizer, Point start, Point control, Point end) {
    for (int i = 0; i <= SAMPLES_PER_CURVE; i++) {
        double t = (double)i / SAMPLES_PER_CURVE;
        draw_disk(rasterizer,
                  interpolate_points(interpolate_points(start, control, t), interpolate_points(control, end, t), t));
    }
}

/* Returns the glyph's advance width, in glyph units. */
static double draw_glyph(const Rasterizer *rasterizer, char character) {
    Point position = {}, previous = {};
    bool in_stroke = false, previous_is_control = false;
    int max_x = character == ' ' ? SPACE_WIDTH : 0;
    for (const char *code = glyphs[(g_ascii_isprint(character) ? character : '?') - ' ']; *code; code += 2) {
        if (*code == ' ') {
            in_stroke = false;
            code++;
        }
        bool is_control = *code == '~';
        code += is_control;
        int x = g_ascii_xdigit_value(code[0]), y = g_ascii_xdigit_value(code[1]);
        max_x = MAX(max_x, x);
        Point point = {rasterizer->origin.x + x * rasterizer->scale, rasterizer->origin.y - y * rasterizer->scale};
        /* Two consecutive control points imply an on-curve point halfway between them. */
        Point end = is_control ? interpolate_points(previous, point, 0.5) : point;
        if (previous_is_control || !is_control) {
            Point control = previous_is_control ? previous : interpolate_points(position, end, 0.5);
            if (in_stroke && rasterizer->coverage)
                draw_quadratic_bezier(rasterizer, position, control, end);
            position = end;
        }
        in_stroke = true;
        previous_is_control = is_control;
        previous = point;
    }
    return max_x + LETTER_SPACING;
}

void hw_draw_label(HwImage *image, const char *text, int left, int top, int width, int height) {
    g_autofree char *utf8 = g_utf8_make_valid(text, -1), *ascii = g_str_to_ascii(utf8, "C");
    double text_width = -LETTER_SPACING;
    for (const char *character = ascii; *character; character++)
        text_width += draw_glyph(&(Rasterizer){}, *character);
    double scale = fmin(height / LINE_HEIGHT, width / (text_width + 2 * LETTER_SPACING));
    g_autofree uint8_t *coverage = g_malloc0((size_t)width * height);
    Point origin = {(width - text_width * scale) / 2, height / 2.0 + CENTER_Y * scale};
    Rasterizer rasterizer = {coverage, width, height, origin, scale};
    for (const char *character = ascii; *character; character++)
        rasterizer.origin.x += draw_glyph(&rasterizer, *character) * scale;

    for (size_t y = 0; y < (size_t)height; y++) {
        uint8_t *pixel = image->data[0] + (top + y) * image->stride[0] + 4 * (size_t)left;
        for (int x = 0; x < width; x++, pixel += 4)
            for (int c = 0; c < 3; c++)
                pixel[c] -= pixel[c] * coverage[y * width + x] / COVERAGE_DIVISOR;
    }
}
