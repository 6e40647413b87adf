#include "strokes/chain.h"

#include "core/simd.h"
#include "strokes/point_index.h"
#include "strokes/primitives.h"

constexpr float CELL_SIZE = 4;
constexpr int MAX_CROWDING = 15;

/* Two adjacent cells both detect a ridge that runs along their border. Sets the width of one of the points to 0. */
static void merge_duplicate_points(HwStrokeSet *set, const HwPointIndex *index) {
    constexpr float MAX_DISTANCE = 0.9F;
    constexpr float MIN_COSINE = 0.8F;
    for (unsigned i = 0; i < set->vertex_count; i++) {
        HwVertex *point = &set->vertices[i];
        HwPointQuery query = hw_query_points(index, point->position, MAX_DISTANCE);
        for (unsigned j; point->width > 0 && hw_get_next_point(&query, &j);) {
            HwVertex *other = &set->vertices[j];
            if (j <= i || other->width == 0 || fabsf(hw_dot2(point->tangent, other->tangent)) < MIN_COSINE)
                continue;
            point->position = 0.5F * (point->position + other->position);
            point->width = hw_max(point->width, other->width);
            other->width = 0;
        }
    }
}

static void propose_link(HwMatch *matches, HwVertex *points, unsigned i, unsigned j) {
    constexpr float MIN_COSINE = 0.7F;
    constexpr float MAX_OFFSET = 1.1F;
    constexpr float OFFSET_COST = 2;
    constexpr float ANGLE_COST = 4;
    float cosine = hw_dot2(points[i].tangent, points[j].tangent), sign = copysignf(1, cosine);
    /* Across the mean of the two tangents, a point on the same arc has no offset. */
    HwPoint direction = 0.5F * (points[i].tangent + sign * points[j].tangent);
    HwPoint delta = points[j].position - points[i].position;
    float along = hw_dot2(delta, direction), offset = fabsf(hw_cross2(delta, direction));
    if (fabsf(cosine) < MIN_COSINE || offset > hw_min(MAX_OFFSET, fabsf(along))) {
        points[i].crowding += points[i].crowding < MAX_CROWDING;
        points[j].crowding += points[j].crowding < MAX_CROWDING;
        return;
    }
    hw_propose_match(matches, 2 * i + (along > 0), 2 * j + (along * sign < 0),
                     fabsf(along) + OFFSET_COST * offset + ANGLE_COST * (1 - fabsf(cosine)));
}

HwStrokeSet hw_link_points(HwStrokeSet *set) {
    constexpr float MAX_DISTANCE = 3.8F;
    HwStrokeSet isolated = {set->size};
    if (set->vertex_count == 0)
        return isolated;
    g_auto(HwPointIndex) index =
        hw_create_point_index(&set->vertices->position, sizeof(HwVertex), set->vertex_count, set->size, CELL_SIZE);
    merge_duplicate_points(set, &index);
    g_autofree HwMatch *matches = hw_create_matches(set);
    for (unsigned i = 0; i < set->vertex_count; i++) {
        HwPointQuery query = hw_query_points(&index, set->vertices[i].position, MAX_DISTANCE);
        for (unsigned j; set->vertices[i].width > 0 && hw_get_next_point(&query, &j);)
            if (j > i && set->vertices[j].width > 0)
                propose_link(matches, set->vertices, i, j);
    }
    hw_join_strokes(set, matches);
    unsigned kept_count = 0;
    for (unsigned i = 0; i < set->stroke_count; i++) {
        const HwVertex *first = &set->vertices[set->strokes[i].first];
        if (set->strokes[i].count > 1) {
            set->strokes[kept_count++] = set->strokes[i];
        } else if (first->width > 0) {
            hw_add_stroke(&isolated);
            hw_add_vertex(&isolated, *first);
        }
    }
    set->stroke_count = kept_count;
    return isolated;
}

/* The index wraps around in a closed stroke, and is clamped in an open one. */
static const HwVertex *get_vertex(const HwStrokeSet *set, const HwStroke *stroke, int index) {
    int count = (int)stroke->count;
    if (index < 0 || index >= count)
        index = stroke->is_closed ? (index % count + count) % count : CLAMP(index, 0, count - 1);
    return &set->vertices[stroke->first + index];
}

static float measure_turn(HwPoint from, HwPoint to) {
    return hw_length2(to - from); /* about the angle between the unit vectors */
}

/* Returns by how much two lines that meet at a vertex fit its neighbors better than one curve. Positive at a corner. */
static float compute_corner_score(const HwStrokeSet *set, const HwStroke *stroke, int index) {
    constexpr int ARM_SIZE = 4;
    constexpr int WINDOW_SIZE = 2 * ARM_SIZE + 1;
    constexpr float MIN_LOCAL_TURN = 0.2F;
    constexpr float MIN_TURN = 0.3F;
    constexpr float LINE_PENALTY = 1.3F;
    constexpr float NOISE_RMS = 0.04F;
    constexpr float ARM_TURN_WEIGHT = 0.9F;
    HwPoint before = get_vertex(set, stroke, index - 1)->tangent, after = get_vertex(set, stroke, index + 1)->tangent;
    if (measure_turn(before, after) < MIN_LOCAL_TURN)
        return 0;
    int before_count = stroke->is_closed ? ARM_SIZE : MIN(index, ARM_SIZE);
    int after_count = stroke->is_closed ? ARM_SIZE : MIN((int)stroke->count - 1 - index, ARM_SIZE);
    HwVertex window[WINDOW_SIZE] = {};
    for (int i = -before_count; i <= after_count; i++)
        window[before_count + i] = *get_vertex(set, stroke, index + i);
    HwPoint center = window[before_count].position, projected[WINDOW_SIZE];
    float turn = measure_turn(hw_normalize2(center - window[0].position),
                              hw_normalize2(window[before_count + after_count].position - center));
    /* On an arc, the tangents also turn within each arm. */
    int last = before_count + after_count;
    float arm_turn = measure_turn(window[0].tangent, window[before_count - 2].tangent) +
                     measure_turn(window[before_count + 2].tangent, window[last].tangent);
    if (turn < MIN_TURN + ARM_TURN_WEIGHT * arm_turn)
        return 0;
    float line_error = 0.5F * (hw_measure_fit(hw_project_to_line, window, before_count, projected) +
                               hw_measure_fit(hw_project_to_line, window + before_count + 1, after_count, projected));
    float curve_error = hw_measure_fit(hw_project_to_parabola, window, before_count + after_count + 1, projected);
    return hw_min(curve_error, 1) - LINE_PENALTY * line_error - NOISE_RMS;
}

/* A small ellipse bends so sharply that it would seem to have corners. */
static bool is_small_ellipse(const HwStrokeSet *set, const HwStroke *stroke) {
    constexpr unsigned MIN_SIZE = 8;
    constexpr unsigned MAX_SIZE = 96;
    constexpr float TOLERANCE = 0.6F;
    constexpr float MAX_CHORD_PER_VERTEX = 1.2F;
    const HwVertex *vertices = &set->vertices[stroke->first];
    HwPoint projected[MAX_SIZE];
    return stroke->count >= MIN_SIZE && stroke->count <= MAX_SIZE &&
           hw_length2(vertices[stroke->count - 1].position - vertices[0].position) <
               MAX_CHORD_PER_VERTEX * (float)stroke->count &&
           hw_try_fit(hw_project_to_ellipse, TOLERANCE, vertices, (int)stroke->count, projected);
}

static bool is_corner(const float *scores, int count, int index) {
    if (scores[index] <= 0)
        return false;
    for (int distance = 1; distance <= 2; distance++)
        if (scores[(index + distance) % count] > scores[index] ||
            scores[(index + count - distance) % count] >= scores[index])
            return false;
    return true;
}

static void split_stroke(HwStrokeSet *result, const HwStrokeSet *set, const HwStroke *stroke, float *scores) {
    constexpr int MIN_PIECE_SIZE = 2;
    int count = (int)stroke->count, margin = stroke->is_closed ? 0 : MIN_PIECE_SIZE;
    bool may_have_corners = count > 2 * MIN_PIECE_SIZE && !is_small_ellipse(set, stroke);
    for (int i = 0; i < count; i++)
        scores[i] = may_have_corners && i >= margin && i < count - margin ? compute_corner_score(set, stroke, i) : 0;
    int start = 0;
    while (stroke->is_closed && start < count && !is_corner(scores, count, start))
        start++;
    hw_add_stroke(result)->is_closed = start == count;
    for (int i = 0; i < count; i++) {
        int index = start + i - (start + i >= count ? count : 0);
        if (!is_corner(scores, count, index))
            hw_add_vertex(result, set->vertices[stroke->first + index]);
        else if (i > 0)
            hw_add_stroke(result);
    }
}

void hw_split_at_corners(HwStrokeSet *set) {
    HwStrokeSet result = hw_create_similar_set(set);
    g_autofree float *scores = g_new(float, set->vertex_count + 1);
    for (unsigned i = 0; i < set->stroke_count; i++)
        split_stroke(&result, set, &set->strokes[i], scores);
    hw_replace_stroke_set(set, result);
}

/* Estimates the ray of an end from the vertices before the last, which is often displaced. */
static HwRay estimate_end_ray(const HwStrokeSet *set, unsigned end) {
    constexpr unsigned MIN_TRIMMED_COUNT = 5;
    unsigned depth = set->strokes[end / 2].count >= MIN_TRIMMED_COUNT;
    const HwVertex *outer = hw_get_end_vertex(set, end, depth), *inner = hw_get_end_vertex(set, end, depth + 2);
    HwPoint chord = hw_normalize2(outer->position - inner->position);
    HwPoint direction = hw_normalize2(2 * chord + (end % 2 ? outer->tangent : -outer->tangent));
    float length = hw_dot2(hw_get_end_vertex(set, end, 0)->position - outer->position, direction);
    return (HwRay){outer->position + length * direction, direction};
}

static void propose_bridge(HwMatch *matches, const HwRay *rays, unsigned a, unsigned b) {
    constexpr float MIN_COSINE = 0.92F;
    constexpr float MAX_OFFSET = 0.8F;
    constexpr float MAX_OVERLAP = 0.5F;
    constexpr float OFFSET_COST = 4;
    constexpr float ANGLE_COST = 30;
    float cosine = -hw_dot2(rays[a].direction, rays[b].direction);
    HwPoint direction = 0.5F * (rays[a].direction - rays[b].direction), delta = rays[b].origin - rays[a].origin;
    float along = hw_dot2(delta, direction), offset = fabsf(hw_cross2(delta, direction));
    if (cosine > MIN_COSINE && along > -MAX_OVERLAP && offset < MAX_OFFSET)
        hw_propose_match(matches, a, b, along + OFFSET_COST * offset + ANGLE_COST * (1 - cosine));
}

void hw_bridge_gaps(HwStrokeSet *set, float max_gap) {
    /* A gap may be this many pixels per vertex of the two chains, so that specks do not grow into lines. */
    constexpr float GAP_PER_VERTEX = 0.7F;
    unsigned end_count = 2 * set->stroke_count;
    g_autofree HwRay *rays = g_new0(HwRay, end_count + 1);
    for (unsigned end = 0; end < end_count; end++) {
        rays[end] = estimate_end_ray(set, end);
        hw_get_end_vertex(set, end, 0)->is_uncertain = !set->strokes[end / 2].is_closed;
    }
    g_auto(HwPointIndex) index = hw_create_point_index(&rays->origin, sizeof *rays, end_count, set->size, max_gap);
    g_autofree HwMatch *matches = hw_create_matches(set);
    for (unsigned a = 0; a < end_count; a++) {
        const HwStroke *stroke = &set->strokes[a / 2];
        HwPointQuery query = hw_query_points(&index, rays[a].origin, max_gap);
        for (unsigned b; !stroke->is_closed && hw_get_next_point(&query, &b);) {
            const HwStroke *other = &set->strokes[b / 2];
            if (b > a && !other->is_closed &&
                hw_length2(rays[b].origin - rays[a].origin) < GAP_PER_VERTEX * (float)(stroke->count + other->count))
                propose_bridge(matches, rays, a, b);
        }
    }
    hw_join_strokes(set, matches);
}
