/* Follows the cracks between covered and bare pixels, and interpolates the border's position across each. */
#include "vector/tracing.h"

#include <stdlib.h>

constexpr int THRESHOLD = 128;

typedef struct {
    const HwCoverage *coverage;
    HwStrokeSet set;
    /* For the crack to the left of each pixel, and after each row: 1 + the index of its region, or 0 if unvisited. */
    unsigned *regions;
} Tracer;

static int get_value(const HwCoverage *coverage, int x, int y) {
    bool is_inside = x >= 0 && y >= 0 && x < coverage->width && y < coverage->height;
    return is_inside ? coverage->pixels[(size_t)y * coverage->width + x] : 0;
}

/* A crack is the side of the covered pixel (x, y) that faces (dx, dy). The walk is clockwise around covered pixels. */
static void follow_border(Tracer *tracer, int start_x, int start_y, int start_dx, unsigned region) {
    const HwCoverage *coverage = tracer->coverage;
    hw_add_stroke(&tracer->set)->is_closed = true;
    int x = start_x, y = start_y, dx = start_dx, dy = 0;
    do {
        int inside = get_value(coverage, x, y), outside = get_value(coverage, x + dx, y + dy);
        float t = ((float)(inside - THRESHOLD) + 0.5F) / (float)(inside - outside);
        hw_add_vertex(
            &tracer->set,
            (HwVertex){(HwPoint){(float)x, (float)y} + 0.5F + t * (HwPoint){(float)dx, (float)dy}, .cell = region});
        if (dx)
            tracer->regions[(size_t)y * (coverage->width + 1) + x + (dx > 0)] = region;
        int ahead_x = -dy, ahead_y = dx;
        if (get_value(coverage, x + ahead_x + dx, y + ahead_y + dy) >= THRESHOLD) {
            x += ahead_x + dx;
            y += ahead_y + dy;
            dx = -ahead_x;
            dy = -ahead_y;
        } else if (get_value(coverage, x + ahead_x, y + ahead_y) >= THRESHOLD) {
            x += ahead_x;
            y += ahead_y;
        } else {
            dx = ahead_x;
            dy = ahead_y;
        }
    } while (x != start_x || y != start_y || dx != start_dx);
}

/* Removes the steps that a layer without antialiasing leaves. A dot would shrink instead. */
static void smooth_border(HwVertex *vertices, unsigned count) {
    constexpr unsigned MIN_COUNT = 24;
    HwPoint first = vertices[0].position, previous = vertices[count - 1].position;
    for (unsigned i = 0; i < count && count >= MIN_COUNT; i++) {
        HwPoint position = vertices[i].position;
        vertices[i].position =
            0.5F * position + 0.25F * (previous + (i + 1 < count ? vertices[i + 1].position : first));
        previous = position;
    }
}

static int compare_borders(const void *a, const void *b, void *data) {
    const HwVertex *vertices = data;
    unsigned first_a = ((const HwStroke *)a)->first, first_b = ((const HwStroke *)b)->first;
    int difference = (int)vertices[first_a].cell - (int)vertices[first_b].cell;
    return difference ? difference : (first_a > first_b) - (first_a < first_b);
}

HwStrokeSet hw_trace_regions(const HwCoverage *coverage) {
    g_autofree unsigned *regions = g_new0(unsigned, (size_t)(coverage->width + 1) * coverage->height);
    Tracer tracer = {coverage, {{(float)coverage->width, (float)coverage->height}}, regions};
    unsigned region_count = 0;
    for (int y = 0; y < coverage->height; y++) {
        const uint8_t *row = coverage->pixels + (size_t)y * coverage->width;
        const unsigned *cracks = regions + (size_t)y * (coverage->width + 1);
        for (int x = 0; x < coverage->width; x++) {
            if (row[x] < THRESHOLD)
                continue;
            if (!cracks[x])
                follow_border(&tracer, x, y, -1, ++region_count);
            unsigned region = cracks[x];
            while (x + 1 < coverage->width && row[x + 1] >= THRESHOLD)
                x++;
            if (!cracks[x + 1]) /* a hole */
                follow_border(&tracer, x, y, 1, region);
        }
    }
    HwStrokeSet *set = &tracer.set;
    for (unsigned i = 0; i < set->stroke_count; i++)
        smooth_border(&set->vertices[set->strokes[i].first], set->strokes[i].count);
    if (set->stroke_count > 0)
        qsort_r(set->strokes, set->stroke_count, sizeof(HwStroke), compare_borders, set->vertices);
    return *set;
}

float hw_measure_area(const HwStrokeSet *set, const HwStroke *stroke) {
    const HwVertex *vertices = &set->vertices[stroke->first];
    double sum = 0;
    for (unsigned i = 2; i < stroke->count; i++)
        sum += hw_cross2(vertices[i - 1].position - vertices[0].position, vertices[i].position - vertices[0].position);
    return (float)(sum / 2);
}
