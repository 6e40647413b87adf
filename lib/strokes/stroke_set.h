/* Strokes as polylines with a width at each vertex. Positions are in pixels, with the image's corner at the origin. */
#pragma once

#include "strokes/point.h"

#include <glib.h>

typedef struct {
    HwPoint position;
    HwPoint tangent; /* of unit length, as detected; in a chain, it points to the next vertex */
    float width;
    unsigned cell : 27;        /* the texel in which it was detected */
    unsigned crowding : 4;     /* the number of points of other ridges next to it */
    unsigned is_uncertain : 1; /* it is next to a corner or a junction, which displaces a ridge */
} HwVertex;

typedef struct {
    unsigned first, count; /* its vertices */
    bool is_closed;        /* the last vertex connects to the first */
    bool is_straight;
    bool is_attached[2]; /* whether its start and its end lie on another stroke or on the image's border */
} HwStroke;

typedef struct {
    HwPoint size; /* of the image */
    HwVertex *vertices;
    HwStroke *strokes;
    unsigned vertex_count, stroke_count, vertex_capacity, stroke_capacity;
} HwStrokeSet;

void hw_clear_stroke_set(HwStrokeSet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HwStrokeSet, hw_clear_stroke_set)

/* Returns an empty set with room for the vertices of `model`, and its size. */
HwStrokeSet hw_create_similar_set(const HwStrokeSet *model);

HwStrokeSet hw_copy_stroke_set(const HwStrokeSet *set);

/* Clears `set`, and moves `replacement` into it. */
void hw_replace_stroke_set(HwStrokeSet *set, HwStrokeSet replacement);

/* Starts a stroke, which gets the vertices that are added next. The result is valid until the next call. */
static inline HwStroke *hw_add_stroke(HwStrokeSet *set) {
    if (set->stroke_count == set->stroke_capacity)
        set->strokes = g_renew(HwStroke, set->strokes, set->stroke_capacity = 2 * set->stroke_capacity + 64);
    set->strokes[set->stroke_count] = (HwStroke){set->vertex_count};
    return &set->strokes[set->stroke_count++];
}

static inline void hw_add_vertex(HwStrokeSet *set, HwVertex vertex) {
    if (set->vertex_count == set->vertex_capacity)
        set->vertices = g_renew(HwVertex, set->vertices, set->vertex_capacity = 2 * set->vertex_capacity + 64);
    set->vertices[set->vertex_count++] = vertex;
    set->strokes[set->stroke_count - 1].count++;
}

/* An end is identified by twice its stroke's index, plus 1 for the last vertex. Returns the vertex that is `depth`
 * steps inside the stroke, or its other end if it is shorter. */
static inline HwVertex *hw_get_end_vertex(const HwStrokeSet *set, unsigned end, unsigned depth) {
    const HwStroke *stroke = &set->strokes[end / 2];
    depth = MIN(depth, stroke->count - 1);
    return &set->vertices[stroke->first + (end % 2 ? stroke->count - 1 - depth : depth)];
}

float hw_measure_stroke(const HwStrokeSet *set, const HwStroke *stroke);

constexpr unsigned HW_NO_END = G_MAXUINT;

/* The cheapest partner that has been proposed for an end. */
typedef struct {
    unsigned partner; /* an end, or HW_NO_END */
    float cost;
} HwMatch;

/* Returns a match without a partner for each end. Free with g_free. */
HwMatch *hw_create_matches(const HwStrokeSet *set);

static inline void hw_propose_match(HwMatch *matches, unsigned a, unsigned b, float cost) {
    if (cost < matches[a].cost)
        matches[a] = (HwMatch){b, cost};
    if (cost < matches[b].cost)
        matches[b] = (HwMatch){a, cost};
}

/* Returns the partner of an end if the choice is mutual, or else HW_NO_END. */
static inline unsigned hw_get_mutual_match(const HwMatch *matches, unsigned end) {
    unsigned partner = matches[end].partner;
    return partner != HW_NO_END && matches[partner].partner == end ? partner : HW_NO_END;
}

/* Concatenates the strokes whose ends match mutually. */
void hw_join_strokes(HwStrokeSet *set, const HwMatch *matches);

/* Concatenates the strokes whose ends are within `max_distance`, preferring straight continuations. */
void hw_join_touching_strokes(HwStrokeSet *set, float max_distance);

/* An end as a ray that points out of its stroke. */
typedef struct {
    HwPoint origin, direction;
} HwRay;

/* Returns the ray of each end, along its last edge. Free with g_free. */
HwRay *hw_compute_end_rays(const HwStrokeSet *set);
