#include "vector/plotter.h"

#include "core/simd.h"
#include "strokes/point_index.h"
#include "vector/path.h"

/* In pen widths. */
constexpr float ROW_SPACING = 0.9F;
constexpr float MAX_TURN_LENGTH = 2.2F;
constexpr float MIN_DOT_RADIUS = 0.2F;
constexpr float MAX_DOT_RADIUS = 0.75F;
constexpr float DOT_LENGTH = 0.05F;
constexpr float MIN_AREA = 0.4F; /* squared */

/* The mean width of the lines, or else the mean thickness of the regions, which for dots is their diameter. */
static float choose_pen_width(const HwTracing *tracings, unsigned tracing_count, const HwPlotterSpec *spec) {
    double width_sum = 0, vertex_count = 0, area = 0, perimeter = 0;
    for (const HwTracing *tracing = tracings; tracing < tracings + tracing_count; tracing++) {
        for (unsigned i = 0; i < tracing->lines.vertex_count; i++)
            width_sum += tracing->lines.vertices[i].width;
        vertex_count += tracing->lines.vertex_count;
        for (unsigned i = 0; i < tracing->regions.stroke_count; i++) {
            area += hw_measure_area(&tracing->regions, &tracing->regions.strokes[i]);
            perimeter += hw_measure_stroke(&tracing->regions, &tracing->regions.strokes[i]);
        }
    }
    if (width_sum > 0)
        return hw_max((float)(width_sum / vertex_count), spec->min_fill_width / 2);
    return hw_clamp((float)(4 * area / (perimeter + 1e-9)), spec->min_fill_width, spec->max_fill_width);
}

static void append_stroke(HwStrokeSet *plot, const HwStrokeSet *set, unsigned first_end) {
    const HwStroke *stroke = &set->strokes[first_end / 2];
    hw_add_stroke(plot)->is_closed = stroke->is_closed;
    for (unsigned i = 0; i < stroke->count; i++)
        hw_add_vertex(plot, *hw_get_end_vertex(set, first_end, i));
}

static void add_line(HwStrokeSet *plot, HwPoint from, HwPoint to) {
    hw_add_stroke(plot);
    hw_add_vertex(plot, (HwVertex){from});
    hw_add_vertex(plot, (HwVertex){to});
}

static int compare_crossings(const void *a, const void *b) {
    HwPoint difference = *(const HwPoint *)a - *(const HwPoint *)b;
    float key = difference[1] != 0 ? difference[1] : difference[0];
    return (key > 0) - (key < 0);
}

/* Adds the points at which a border crosses the rows that are `spacing` apart. */
static void collect_crossings(GArray *crossings, const HwVertex *vertices, unsigned count, float spacing) {
    for (unsigned i = 0; i < count; i++) {
        HwPoint from = vertices[i].position, to = vertices[(i + 1) % count].position;
        int end_row = (int)ceilf(hw_max(from[1], to[1]) / spacing);
        for (int row = (int)ceilf(hw_min(from[1], to[1]) / spacing); row < end_row; row++) {
            float y = (float)row * spacing;
            HwPoint crossing = {hw_mix(from[0], to[0], (y - from[1]) / (to[1] - from[1])), y};
            g_array_append_val(crossings, crossing);
        }
    }
}

/* Draws a border with the pen just inside it. */
static void add_inset_border(HwStrokeSet *plot, const HwVertex *vertices, unsigned count, float inset) {
    hw_add_stroke(plot)->is_closed = true;
    for (unsigned i = 0; i < count; i++) {
        HwPoint direction = vertices[(i + 2) % count].position - vertices[(i + count - 2) % count].position;
        hw_add_vertex(plot, (HwVertex){vertices[i].position + inset * hw_rotate2(hw_normalize2(direction))});
    }
}

/* Draws the rows between pairs of crossings. Alternate rows link to the next at their right ends and at their left. */
static void add_zigzags(HwStrokeSet *plot, GArray *crossings, float pen_width) {
    g_array_sort(crossings, compare_crossings);
    g_auto(HwStrokeSet) rows = {plot->size};
    for (unsigned i = 1; i < crossings->len; i += 2) {
        HwPoint from = g_array_index(crossings, HwPoint, i - 1), to = g_array_index(crossings, HwPoint, i);
        if (to[0] - from[0] > 2 * pen_width)
            add_line(&rows, from + (HwPoint){pen_width, 0}, to - (HwPoint){pen_width, 0});
    }
    if (rows.stroke_count == 0)
        return;
    float max_distance = MAX_TURN_LENGTH * pen_width, spacing = ROW_SPACING * pen_width;
    g_auto(HwPointIndex) index = hw_create_point_index(&rows.vertices->position, sizeof(HwVertex), rows.vertex_count,
                                                       rows.size, 2 * max_distance);
    g_autofree HwMatch *matches = hw_create_matches(&rows);
    for (unsigned i = 0; i < rows.stroke_count; i++) {
        long row = lroundf(rows.vertices[2 * (size_t)i].position[1] / spacing);
        unsigned end = 2 * i + (row & 1); /* also its vertex */
        HwPointQuery query = hw_query_points(&index, rows.vertices[end].position, max_distance);
        for (unsigned other; hw_get_next_point(&query, &other);)
            if (other % 2 == end % 2 && lroundf(rows.vertices[other].position[1] / spacing) == row + 1)
                hw_propose_match(matches, end, other,
                                 hw_length2(rows.vertices[other].position - rows.vertices[end].position));
    }
    hw_join_strokes(&rows, matches);
    for (unsigned i = 0; i < rows.stroke_count; i++)
        append_stroke(plot, &rows, 2 * i);
}

/* A dot is one touch of the pen. A larger region gets its borders, and a zigzag of rows between them. */
static void fill_regions(HwStrokeSet *plot, const HwStrokeSet *regions, float pen_width) {
    g_autoptr(GArray) crossings = g_array_new(false, false, sizeof(HwPoint));
    bool is_skipped = false; /* the current region, with its holes */
    for (unsigned i = 0; i < regions->stroke_count; i++) {
        const HwStroke *border = &regions->strokes[i];
        const HwVertex *vertices = &regions->vertices[border->first];
        float area = hw_measure_area(regions, border), radius;
        HwPoint center;
        bool is_dot = hw_fit_dot(regions, i, &center, &radius) && radius < MAX_DOT_RADIUS * pen_width;
        bool is_small = fabsf(area) < MIN_AREA * pen_width * pen_width;
        is_skipped = area > 0 ? is_dot || is_small : is_skipped;
        if (is_dot && radius > MIN_DOT_RADIUS * pen_width)
            add_line(plot, center, center + (HwPoint){DOT_LENGTH * pen_width, 0});
        if (is_skipped || is_small)
            continue;
        float thickness = area > 0 ? 2 * area / hw_measure_stroke(regions, border) : pen_width;
        add_inset_border(plot, vertices, border->count, hw_min(thickness, pen_width) / 2);
        collect_crossings(crossings, vertices, border->count, ROW_SPACING * pen_width);
    }
    add_zigzags(plot, crossings, pen_width);
}

/* The ends of the strokes that remain to be drawn. */
typedef struct {
    HwPointIndex index;
    unsigned *ends; /* per indexed point */
    unsigned stroke_count;
} EndIndex;

static void rebuild_end_index(EndIndex *remaining, const HwStrokeSet *set, const bool *is_drawn,
                              unsigned stroke_count) {
    g_autofree HwPoint *points = g_new(HwPoint, 2 * (size_t)stroke_count);
    unsigned count = 0;
    for (unsigned end = 0; end < 2 * set->stroke_count; end++) {
        if (is_drawn[end / 2] || (end % 2 && set->strokes[end / 2].is_closed))
            continue;
        remaining->ends[count] = end;
        points[count++] = hw_get_end_vertex(set, end, 0)->position;
    }
    hw_clear_point_index(&remaining->index);
    float cell_size = sqrtf(set->size[0] * set->size[1] / (float)stroke_count);
    remaining->index = hw_create_point_index(points, sizeof *points, count, set->size, hw_max(cell_size, 1));
    remaining->stroke_count = stroke_count;
}

static unsigned find_nearest_end(const EndIndex *remaining, const HwStrokeSet *set, const bool *is_drawn, HwPoint pen) {
    unsigned nearest = HW_NO_END;
    float min_distance = INFINITY, radius = 1 / remaining->index.inverse_cell_size;
    while (nearest == HW_NO_END) {
        HwPointQuery query = hw_query_points(&remaining->index, pen, radius);
        for (unsigned i; hw_get_next_point(&query, &i);) {
            unsigned end = remaining->ends[i];
            float distance = is_drawn[end / 2] ? INFINITY : hw_length2(hw_get_end_vertex(set, end, 0)->position - pen);
            if (distance < min_distance) {
                min_distance = distance;
                nearest = end;
            }
        }
        radius *= 2;
    }
    return nearest;
}

static HwPoint get_last_position(const HwStrokeSet *set, unsigned index) {
    return hw_get_end_vertex(set, 2 * index + !set->strokes[index].is_closed, 0)->position;
}

/* Greedily, from the origin, and with reversal. */
static void sort_strokes(HwStrokeSet *set) {
    HwStrokeSet sorted = hw_create_similar_set(set);
    g_autofree bool *is_drawn = g_new0(bool, set->stroke_count + 1);
    g_autofree unsigned *ends = g_new(unsigned, 2 * (size_t)set->stroke_count + 1);
    EndIndex remaining = {.ends = ends};
    HwPoint pen = {};
    for (unsigned count = set->stroke_count; count > 0; count--) {
        if (!remaining.index.cell_starts || count <= remaining.stroke_count / 2)
            rebuild_end_index(&remaining, set, is_drawn, count);
        unsigned end = find_nearest_end(&remaining, set, is_drawn, pen);
        is_drawn[end / 2] = true;
        append_stroke(&sorted, set, end);
        pen = get_last_position(&sorted, sorted.stroke_count - 1);
    }
    hw_clear_point_index(&remaining.index);
    hw_replace_stroke_set(set, sorted);
}

HwStrokeSet hw_plan_plot(HwTracing *tracings, unsigned tracing_count, const HwPlotterSpec *spec) {
    constexpr float MIN_WIDTH = 0.3F; /* in pen widths; the pen would darken a fainter line too much */
    float pen_width = choose_pen_width(tracings, tracing_count, spec);
    HwStrokeSet plot = {tracings->regions.size};
    for (HwTracing *tracing = tracings; tracing < tracings + tracing_count; tracing++) {
        hw_trim_strokes(&tracing->lines, MIN_WIDTH * pen_width);
        for (unsigned i = 0; i < tracing->lines.stroke_count; i++)
            append_stroke(&plot, &tracing->lines, 2 * i);
        fill_regions(&plot, &tracing->regions, pen_width);
    }
    hw_join_touching_strokes(&plot, spec->join_distance);
    sort_strokes(&plot);
    for (unsigned i = 0; i < plot.vertex_count; i++)
        plot.vertices[i].width = pen_width;
    return plot;
}

HwPenTravel hw_measure_pen_travel(const HwStrokeSet *plot) {
    HwPenTravel travel = {};
    for (unsigned i = 0; i < plot->stroke_count; i++) {
        travel.down += hw_measure_stroke(plot, &plot->strokes[i]);
        if (i > 0)
            travel.up += hw_length2(hw_get_end_vertex(plot, 2 * i, 0)->position - get_last_position(plot, i - 1));
    }
    return travel;
}
