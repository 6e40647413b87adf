/* A run of vertices that no primitive fits is split into two halves that overlap, whose fits are cross-faded. Unlike a
 * split at one vertex, that leaves no kink, and the result hardly depends on where a chain starts. */
#include "strokes/fit.h"

#include "core/simd.h"
#include "strokes/point_index.h"
#include "strokes/primitives.h"

#include <string.h>

/* Runs of up to this many vertices are not split. */
constexpr int MAX_LEAF_SIZE = 6;
constexpr int MAX_OVERLAP = 8;
constexpr int MIN_ELLIPSE_SIZE = 12;
constexpr int MIN_UNEVEN_SIZE = 10;
/* Factors of the tolerance of a line. */
constexpr float CURVE_TOLERANCE = 0.75F;
constexpr float LEAF_TOLERANCE = 4;

/* An uneven edge is a line, unless an arc fits it much better. */
static bool fit_uneven_line(const HwVertex *vertices, int count, float straightness, HwPoint *projected) {
    constexpr float TOLERANCE_GAIN = 1.2F;
    constexpr float MIN_ARC_ERROR_RATIO = 0.7F;
    float arc_error = hw_measure_fit(hw_project_to_parabola, vertices, count, projected);
    return arc_error > MIN_ARC_ERROR_RATIO * hw_measure_fit(hw_project_to_line, vertices, count, projected) &&
           hw_try_fit(hw_project_to_line, 1 + TOLERANCE_GAIN * straightness, vertices, count, projected);
}

/* Returns whether the run is a line. */
// NOLINTNEXTLINE(misc-no-recursion): logarithmic depth
static bool fit_run(const HwVertex *vertices, int count, float straightness, HwPoint *projected) {
    constexpr int MAX_LINE_SIZE = 3; /* fewer vertices do not determine a curve */
    if (hw_try_fit(hw_project_to_line, count <= MAX_LINE_SIZE ? LEAF_TOLERANCE : 1, vertices, count, projected))
        return true;
    if (count >= MIN_ELLIPSE_SIZE && hw_try_fit(hw_project_to_ellipse, 1, vertices, count, projected))
        return false;
    if (straightness > 0 && count >= MIN_UNEVEN_SIZE && fit_uneven_line(vertices, count, straightness, projected))
        return true;
    bool is_leaf = count <= MAX_LEAF_SIZE;
    if (hw_try_fit(hw_project_to_parabola, is_leaf ? LEAF_TOLERANCE : CURVE_TOLERANCE, vertices, count, projected))
        return false;
    if (is_leaf) {
        for (int i = 0; i < count; i++)
            projected[i] = vertices[i].position;
        return false;
    }
    int overlap = CLAMP(count / 3, 3, MAX_OVERLAP), second_start = (count - overlap) / 2;
    HwPoint first_half[MAX_OVERLAP];
    fit_run(vertices, second_start + overlap, straightness, projected);
    memcpy(first_half, projected + second_start, overlap * sizeof(HwPoint));
    fit_run(vertices + second_start, count - second_start, straightness, projected + second_start);
    for (int i = 0; i < overlap; i++)
        projected[second_start + i] +=
            hw_smoothstep((float)overlap - 0.5F, -0.5F, (float)i) * (first_half[i] - projected[second_start + i]);
    return false;
}

/* Fits a run that passes its start again, and cross-fades the two fits of the vertices there. */
static void fit_loop(const HwVertex *vertices, int count, float straightness, HwPoint *projected) {
    int overlap = MIN(count / 2, MAX_OVERLAP);
    g_autofree HwVertex *unrolled = g_new(HwVertex, count + overlap);
    memcpy(unrolled, vertices, count * sizeof *vertices);
    memcpy(unrolled + count, vertices, overlap * sizeof *vertices);
    fit_run(unrolled, count + overlap, straightness, projected);
    for (int i = 0; i < overlap; i++)
        projected[i] += hw_smoothstep((float)overlap - 0.5F, -0.5F, (float)i) * (projected[count + i] - projected[i]);
}

void hw_fit_strokes(HwStrokeSet *set, float straightness) {
    g_autofree HwPoint *projected = g_new(HwPoint, set->vertex_count + MAX_OVERLAP);
    for (HwStroke *stroke = set->strokes; stroke < set->strokes + set->stroke_count; stroke++) {
        HwVertex *vertices = &set->vertices[stroke->first];
        int count = (int)stroke->count;
        if (stroke->is_closed)
            fit_loop(vertices, count, straightness, projected);
        else
            stroke->is_straight = fit_run(vertices, count, straightness, projected);
        for (int i = 0; i < count; i++)
            vertices[i].position = projected[i];
    }
}

static HwPoint get_chord(const HwStrokeSet *set, const HwStroke *stroke) {
    return set->vertices[stroke->first + stroke->count - 1].position - set->vertices[stroke->first].position;
}

/* Samples the long, straight strokes as rays. */
static GArray *list_guides(const HwStrokeSet *set, float min_length) {
    constexpr unsigned VERTEX_STEP = 6;
    GArray *guides = g_array_new(false, false, sizeof(HwRay));
    for (const HwStroke *stroke = set->strokes; stroke < set->strokes + set->stroke_count; stroke++) {
        HwPoint chord = get_chord(set, stroke);
        for (unsigned i = 0; stroke->is_straight && hw_length2(chord) >= min_length && i < stroke->count;
             i += VERTEX_STEP)
            g_array_append_vals(guides, &(HwRay){set->vertices[stroke->first + i].position, hw_normalize2(chord)}, 1);
    }
    return guides;
}

void hw_align_short_lines(HwStrokeSet *set, float straightness) {
    constexpr float MIN_GUIDE_LENGTH = 24;
    constexpr float SEARCH_RADIUS = 48;
    constexpr float MAX_SHIFT = 1.6F;
    constexpr float MAX_SINE = 0.3F;
    constexpr float DISTANCE_COST = 0.002F;
    g_autoptr(GArray) guides = list_guides(set, MIN_GUIDE_LENGTH);
    if (guides->len == 0)
        return;
    const HwRay *rays = &g_array_index(guides, HwRay, 0);
    g_auto(HwPointIndex) index =
        hw_create_point_index(&rays->origin, sizeof *rays, guides->len, set->size, SEARCH_RADIUS);
    for (const HwStroke *stroke = set->strokes; stroke < set->strokes + set->stroke_count; stroke++) {
        HwVertex *vertices = &set->vertices[stroke->first];
        HwPoint chord = get_chord(set, stroke), center = vertices[0].position + 0.5F * chord;
        float length = hw_length2(chord), min_cost = INFINITY;
        if (!stroke->is_straight || length >= MIN_GUIDE_LENGTH)
            continue;
        HwPoint direction = hw_normalize2(chord);
        float max_sine = straightness * hw_min(MAX_SHIFT / length, MAX_SINE);
        HwPointQuery query = hw_query_points(&index, center, SEARCH_RADIUS);
        for (unsigned i; hw_get_next_point(&query, &i);) {
            float sine = fabsf(hw_cross2(hw_normalize2(chord), rays[i].direction));
            float cost = sine + DISTANCE_COST * hw_length2(rays[i].origin - center);
            if (sine < max_sine && cost < min_cost) {
                min_cost = cost;
                direction = rays[i].direction;
            }
        }
        for (unsigned i = 0; i < stroke->count; i++)
            vertices[i].position = center + hw_dot2(vertices[i].position - center, direction) * direction;
    }
}
