#include "strokes/junctions.h"

#include "core/simd.h"
#include "strokes/point_index.h"

/* How far an end may move along its ray, in pixels. */
constexpr float MAX_EXTENSION = 5.5F;
constexpr float MAX_RETRACTION = 2;

static bool is_free(const HwStrokeSet *set, unsigned end) {
    return !set->strokes[end / 2].is_closed && !set->strokes[end / 2].is_attached[end % 2];
}

static float count_vertices(const HwStrokeSet *set, unsigned end) {
    const HwStroke *stroke = &set->strokes[end / 2];
    return (float)stroke->count;
}

/* A short stroke has an uncertain direction. */
static float get_max_extension(const HwStrokeSet *set, unsigned end, float closure) {
    constexpr float BASE = 2.2F;
    constexpr float PER_VERTEX = 0.55F;
    return BASE + closure * hw_min(PER_VERTEX * count_vertices(set, end), MAX_EXTENSION - BASE);
}

static float get_uncertainty(const HwStrokeSet *set, unsigned end) {
    constexpr float COST = 10; /* in pixels of extension, for one vertex */
    return COST / count_vertices(set, end);
}

/* A sideways move is spread over several vertices, and over all of a straight stroke. */
static void attach_end(HwStrokeSet *set, unsigned end, HwRay ray, HwPoint target) {
    constexpr unsigned CURVE_BLEND_SIZE = 8;
    HwStroke *stroke = &set->strokes[end / 2];
    HwPoint shift = hw_cross2(ray.direction, target - ray.origin) * hw_rotate2(ray.direction);
    unsigned blend_size = stroke->is_straight ? stroke->count - 1 : MIN(stroke->count - 1, CURVE_BLEND_SIZE);
    float blend_length = hw_length2(hw_get_end_vertex(set, end, blend_size)->position - (target - shift)) + 1e-6F;
    bool is_overtaken = true;
    for (unsigned depth = 1; depth < blend_size; depth++) {
        HwPoint *position = &hw_get_end_vertex(set, end, depth)->position;
        is_overtaken &= hw_dot2(*position - target, ray.direction) > 0;
        float weight = hw_max(1 - hw_length2(*position - (target - shift)) / blend_length, 0);
        *position = is_overtaken ? target : *position + (stroke->is_straight ? weight : weight * weight) * shift;
    }
    hw_get_end_vertex(set, end, 0)->position = target;
    stroke->is_attached[end % 2] = true;
}

/* Sets the distances along both rays to their intersection, unless they are nearly parallel. */
static bool intersect_rays(HwRay a, HwRay b, float min_sine, float distances[2]) {
    float sine = hw_cross2(a.direction, b.direction);
    if (fabsf(sine) < min_sine)
        return false;
    distances[0] = hw_cross2(b.origin - a.origin, b.direction) / sine;
    distances[1] = hw_cross2(b.origin - a.origin, a.direction) / sine;
    return true;
}

/* Finds where two ends meet: at the intersection of their rays, or else halfway if they face each other. */
static bool find_corner(const HwStrokeSet *set, const HwRay *rays, unsigned a, unsigned b, float closure,
                        HwPoint *corner, float *cost) {
    constexpr float MIN_SINE = 0.2F;
    constexpr float MIN_FACING_COSINE = 0.5F;
    constexpr float MAX_FACING_DISTANCE = 6;
    constexpr float MAX_FACING_OFFSET = 2;
    constexpr float FACING_COST = 3;
    float distances[2];
    if (intersect_rays(rays[a], rays[b], MIN_SINE, distances) && hw_min(distances[0], distances[1]) > -MAX_RETRACTION &&
        distances[0] < get_max_extension(set, a, closure) && distances[1] < get_max_extension(set, b, closure)) {
        *corner = rays[a].origin + distances[0] * rays[a].direction;
        *cost = fabsf(distances[0]) + fabsf(distances[1]);
        return true;
    }
    HwPoint delta = rays[b].origin - rays[a].origin, direction = 0.5F * (rays[a].direction - rays[b].direction);
    /* The shorter stroke moves more. */
    float count_a = count_vertices(set, a), count_b = count_vertices(set, b);
    *corner = rays[a].origin + delta * (count_b / (count_a + count_b));
    *cost = FACING_COST + hw_length2(delta);
    return -hw_dot2(rays[a].direction, rays[b].direction) > MIN_FACING_COSINE &&
           hw_length2(delta) < closure * MAX_FACING_DISTANCE && fabsf(hw_cross2(delta, direction)) < MAX_FACING_OFFSET;
}

static void close_corners(HwStrokeSet *set, const HwRay *rays, float closure) {
    constexpr float SEARCH_RADIUS = 1.4F * MAX_EXTENSION;
    unsigned end_count = 2 * set->stroke_count;
    g_auto(HwPointIndex) index =
        hw_create_point_index(&rays->origin, sizeof *rays, end_count, set->size, SEARCH_RADIUS);
    g_autofree HwMatch *matches = hw_create_matches(set);
    HwPoint corner;
    float cost;
    for (unsigned a = 0; a < end_count; a++) {
        HwPointQuery query = hw_query_points(&index, rays[a].origin, SEARCH_RADIUS);
        for (unsigned b; is_free(set, a) && hw_get_next_point(&query, &b);)
            if (b > a && is_free(set, b) && (a / 2 != b / 2 || !set->strokes[a / 2].is_straight) &&
                find_corner(set, rays, a, b, closure, &corner, &cost))
                hw_propose_match(matches, a, b, cost + get_uncertainty(set, a) + get_uncertainty(set, b));
    }
    for (unsigned a = 0; a < end_count; a++) {
        unsigned b = hw_get_mutual_match(matches, a);
        if (b != HW_NO_END && b > a && find_corner(set, rays, a, b, closure, &corner, &cost)) {
            attach_end(set, a, rays[a], corner);
            attach_end(set, b, rays[b], corner);
        }
    }
}

typedef struct {
    HwStrokeSet *set;
    HwPointIndex index;       /* of the vertices */
    unsigned *stroke_indices; /* per vertex */
    float closure;
} Scene;

typedef struct {
    HwPoint position;
    float cost;
} Target;

/* Considers a stroke's attached end near the ray, which is a corner of three strokes. */
static void consider_corner(Target *best, HwRay ray, float max_extension, HwPoint corner) {
    constexpr float MAX_OFFSET = 1.3F;
    constexpr float BONUS = 2;
    float along = hw_dot2(corner - ray.origin, ray.direction);
    float offset = fabsf(hw_cross2(corner - ray.origin, ray.direction)), cost = fabsf(along) + offset - BONUS;
    if (along > -MAX_RETRACTION && along < max_extension && offset < MAX_OFFSET && cost < best->cost)
        *best = (Target){corner, cost};
}

/* At an acute angle, two ridges merge long before their lines do, so the limit is on the distance across the edge. */
static void consider_edge(Target *best, HwRay ray, float max_extension, float max_acute_extension, HwPoint from,
                          HwPoint to) {
    constexpr float MIN_SINE = 0.1F;
    constexpr float MAX_ACUTE_DISTANCE = 3.2F;
    constexpr float EDGE_PADDING = 0.1F;
    HwRay edge = {from, hw_normalize2(to - from)};
    float distances[2];
    if (!intersect_rays(ray, edge, MIN_SINE, distances) || distances[1] < -EDGE_PADDING ||
        distances[1] > hw_length2(to - from) + EDGE_PADDING || distances[0] < -MAX_RETRACTION)
        return;
    bool is_close = fabsf(hw_cross2(edge.direction, ray.origin - from)) < MAX_ACUTE_DISTANCE;
    if (distances[0] < (is_close ? max_acute_extension : max_extension) && fabsf(distances[0]) < best->cost)
        *best = (Target){ray.origin + distances[0] * ray.direction, fabsf(distances[0])};
}

/* A line that merges tangentially never hits the other. It bends to a point on it, but only if no ray hits. */
static void consider_nearby_point(Target *best, HwRay ray, float max_extension, float max_offset, HwPoint point) {
    constexpr float BASE_COST = 20;
    constexpr float OFFSET_COST = 4;
    constexpr float MIN_ADVANCE_PER_OFFSET = 0.8F;
    constexpr float FREE_OFFSET = 1.2F;
    float along = hw_dot2(point - ray.origin, ray.direction),
          offset = fabsf(hw_cross2(point - ray.origin, ray.direction));
    float cost = BASE_COST + fabsf(along) + OFFSET_COST * offset;
    if (offset < max_offset && along < max_extension && along > MIN_ADVANCE_PER_OFFSET * (offset - FREE_OFFSET) &&
        cost < best->cost)
        *best = (Target){point, cost};
}

static Target find_junction(const Scene *scene, unsigned end, HwRay ray) {
    constexpr float MAX_ACUTE_EXTENSION = 14;
    constexpr float ACUTE_EXTENSION_PER_VERTEX = 0.8F;
    constexpr float SEARCH_PADDING = 2;
    constexpr float MAX_OFFSET = 3.6F;
    constexpr float OFFSET_PER_VERTEX = 0.3F;
    constexpr unsigned MIN_LOOP_SIZE = 6;
    const HwStrokeSet *set = scene->set;
    float max_extension = get_max_extension(set, end, scene->closure);
    float max_acute_extension =
        hw_max(scene->closure * scene->closure *
                   hw_min(ACUTE_EXTENSION_PER_VERTEX * count_vertices(set, end), MAX_ACUTE_EXTENSION),
               max_extension);
    const HwStroke *own_stroke = &set->strokes[end / 2];
    float max_offset = scene->closure * hw_min(OFFSET_PER_VERTEX * (float)own_stroke->count, MAX_OFFSET) *
                       (own_stroke->is_straight ? 0.5F : 1);
    float max_merge_extension = 0.5F * (max_extension + max_acute_extension);
    unsigned end_vertex = hw_get_end_vertex(set, end, 0) - set->vertices;
    Target best = {.cost = INFINITY};
    HwPointQuery query = hw_query_points(&scene->index, ray.origin + 0.5F * max_acute_extension * ray.direction,
                                         0.5F * max_acute_extension + SEARCH_PADDING);
    for (unsigned i; hw_get_next_point(&query, &i);) {
        if (scene->stroke_indices[i] == end / 2 && MAX(i, end_vertex) - MIN(i, end_vertex) < MIN_LOOP_SIZE)
            continue;
        const HwStroke *stroke = &set->strokes[scene->stroke_indices[i]];
        unsigned first = stroke->first, last = first + stroke->count - 1;
        HwPoint position = set->vertices[i].position;
        if ((i == first && stroke->is_attached[0]) || (i == last && stroke->is_attached[1]))
            consider_corner(&best, ray, max_extension, position);
        consider_nearby_point(&best, ray, max_merge_extension, max_offset, position);
        if (i < last || stroke->is_closed)
            consider_edge(&best, ray, max_extension, max_acute_extension, position,
                          set->vertices[i < last ? i + 1 : first].position);
        if (i > first) /* the previous vertex may be beyond a bridged gap, and out of range */
            consider_edge(&best, ray, max_extension, max_acute_extension, position, set->vertices[i - 1].position);
    }
    return best;
}

/* No edge is detected in the outermost pixels. */
static Target find_border(HwPoint size, HwRay ray) {
    constexpr float MAX_DISTANCE = 4.5F;
    constexpr float MIN_SINE = 0.2F;
    Target best = {.cost = INFINITY};
    for (int axis = 0; axis < 2; axis++) {
        float speed = fabsf(ray.direction[axis]);
        float distance = ray.direction[axis] > 0 ? size[axis] - ray.origin[axis] : ray.origin[axis];
        if (speed > MIN_SINE && distance < MAX_DISTANCE && distance / speed < best.cost)
            best = (Target){ray.origin + distance / speed * ray.direction, distance / speed};
    }
    return best;
}

void hw_close_junctions(HwStrokeSet *set, float closure) {
    constexpr float CELL_SIZE = 4;
    if (set->stroke_count == 0)
        return;
    g_autofree HwRay *rays = hw_compute_end_rays(set);
    close_corners(set, rays, closure);
    g_autofree unsigned *stroke_indices = g_new(unsigned, set->vertex_count);
    for (unsigned i = 0; i < set->stroke_count; i++)
        for (unsigned k = 0; k < set->strokes[i].count; k++)
            stroke_indices[set->strokes[i].first + k] = i;
    g_auto(HwPointIndex) index =
        hw_create_point_index(&set->vertices->position, sizeof(HwVertex), set->vertex_count, set->size, CELL_SIZE);
    for (unsigned end = 0; end < 2 * set->stroke_count; end++) {
        if (!is_free(set, end))
            continue;
        Target target = find_junction(&(Scene){set, index, stroke_indices, closure}, end, rays[end]);
        Target border = find_border(set->size, rays[end]);
        target = border.cost < target.cost ? border : target;
        if (!isinf(target.cost))
            attach_end(set, end, rays[end], target.position);
    }
}
