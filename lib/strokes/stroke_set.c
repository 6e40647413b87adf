#include "strokes/stroke_set.h"

#include "strokes/point_index.h"

void hw_clear_stroke_set(HwStrokeSet *set) {
    g_free(set->vertices);
    g_free(set->strokes);
    *set = (HwStrokeSet){};
}

HwStrokeSet hw_create_similar_set(const HwStrokeSet *model) {
    return (HwStrokeSet){model->size, g_new(HwVertex, model->vertex_count), .vertex_capacity = model->vertex_count};
}

HwStrokeSet hw_copy_stroke_set(const HwStrokeSet *set) {
    return (HwStrokeSet){set->size,
                         g_memdup2(set->vertices, set->vertex_count * sizeof(HwVertex)),
                         g_memdup2(set->strokes, set->stroke_count * sizeof(HwStroke)),
                         set->vertex_count,
                         set->stroke_count,
                         set->vertex_count,
                         set->stroke_count};
}

void hw_replace_stroke_set(HwStrokeSet *set, HwStrokeSet replacement) {
    hw_clear_stroke_set(set);
    *set = replacement;
}

float hw_measure_stroke(const HwStrokeSet *set, const HwStroke *stroke) {
    const HwVertex *vertices = &set->vertices[stroke->first];
    float length = stroke->is_closed ? hw_length2(vertices[0].position - vertices[stroke->count - 1].position) : 0;
    for (unsigned i = 1; i < stroke->count; i++)
        length += hw_length2(vertices[i].position - vertices[i - 1].position);
    return length;
}

HwMatch *hw_create_matches(const HwStrokeSet *set) {
    HwMatch *matches = g_new0(HwMatch, 2 * (size_t)set->stroke_count + 1);
    for (unsigned end = 0; end < 2 * set->stroke_count; end++)
        matches[end] = (HwMatch){HW_NO_END, INFINITY};
    return matches;
}

/* Copies the strokes that are linked to one another, entering the first at `first_end`. */
static void append_linked_strokes(HwStrokeSet *result, const HwStrokeSet *set, const HwMatch *matches,
                                  unsigned first_end, bool *is_copied) {
    HwStroke *joined = hw_add_stroke(result);
    unsigned end = first_end;
    do {
        const HwStroke *stroke = &set->strokes[end / 2];
        is_copied[end / 2] = true;
        for (unsigned i = 0; i < stroke->count; i++) {
            HwVertex vertex = *hw_get_end_vertex(set, end, i);
            vertex.tangent = end % 2 ? -vertex.tangent : vertex.tangent;
            hw_add_vertex(result, vertex);
        }
        joined->is_closed = stroke->is_closed;
        end = hw_get_mutual_match(matches, end ^ 1);
    } while (end != HW_NO_END && end != first_end);
    joined->is_closed |= end == first_end;
}

void hw_join_strokes(HwStrokeSet *set, const HwMatch *matches) {
    HwStrokeSet result = hw_create_similar_set(set);
    g_autofree bool *is_copied = g_new0(bool, set->stroke_count + 1);
    for (unsigned end = 0; end < 2 * set->stroke_count; end++)
        if (!is_copied[end / 2] && hw_get_mutual_match(matches, end) == HW_NO_END)
            append_linked_strokes(&result, set, matches, end, is_copied);
    for (unsigned i = 0; i < set->stroke_count; i++) /* the cycles */
        if (!is_copied[i])
            append_linked_strokes(&result, set, matches, 2 * i, is_copied);
    hw_replace_stroke_set(set, result);
}

HwRay *hw_compute_end_rays(const HwStrokeSet *set) {
    HwRay *rays = g_new0(HwRay, 2 * (size_t)set->stroke_count + 1);
    for (unsigned end = 0; end < 2 * set->stroke_count; end++) {
        HwPoint origin = hw_get_end_vertex(set, end, 0)->position;
        rays[end] = (HwRay){origin, hw_normalize2(origin - hw_get_end_vertex(set, end, 1)->position)};
    }
    return rays;
}

void hw_join_touching_strokes(HwStrokeSet *set, float max_distance) {
    constexpr float CELL_SIZE = 8;
    /* An end whose first choice was not mutual gets its second one in the next round. */
    constexpr int ROUND_COUNT = 2;
    for (int round = 0; round < ROUND_COUNT; round++) {
        g_autofree HwRay *rays = hw_compute_end_rays(set);
        g_autofree HwMatch *matches = hw_create_matches(set);
        g_auto(HwPointIndex) index =
            hw_create_point_index(&rays->origin, sizeof *rays, 2 * set->stroke_count, set->size, CELL_SIZE);
        for (unsigned a = 0; a < 2 * set->stroke_count; a++) {
            HwPointQuery query = hw_query_points(&index, rays[a].origin, max_distance);
            for (unsigned b; !set->strokes[a / 2].is_closed && hw_get_next_point(&query, &b);)
                if (b > a && !set->strokes[b / 2].is_closed && (b / 2 != a / 2 || set->strokes[a / 2].count > 3))
                    hw_propose_match(matches, a, b, hw_dot2(rays[a].direction, rays[b].direction));
        }
        hw_join_strokes(set, matches);
    }
}
