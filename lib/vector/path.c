#include "vector/path.h"

#include "core/simd.h"
#include "vector/tracing.h"

HwPathList hw_create_path_list(void) {
    return (HwPathList){g_array_new(false, false, sizeof(HwPath)), g_array_new(false, false, sizeof(HwPathCommand))};
}

void hw_clear_path_list(HwPathList *list) {
    g_clear_pointer(&list->paths, g_array_unref);
    g_clear_pointer(&list->commands, g_array_unref);
}

static void begin_path(HwPathList *list, float width) {
    g_array_append_vals(list->paths, &(HwPath){width, list->commands->len}, 1);
}

static void add_command(HwPathList *list, HwPathCommand command) {
    g_array_append_val(list->commands, command);
    g_array_index(list->paths, HwPath, list->paths->len - 1).command_count++;
}

/* A polyline that is being fitted. */
typedef struct {
    HwPathList *list;
    float tolerance; /* in pixels */
    HwPoint *points;
    float *distances; /* along it, to each point */
    int count;
} Curve;

static Curve create_curve(HwPathList *list, const HwStrokeSet *set, float tolerance) {
    unsigned capacity = 2;
    for (unsigned i = 0; i < set->stroke_count; i++)
        capacity = MAX(capacity, set->strokes[i].count + 1);
    return (Curve){list, tolerance, g_new0(HwPoint, capacity), g_new0(float, capacity)};
}

static void clear_curve(Curve *curve) {
    g_free(curve->points);
    g_free(curve->distances);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Curve, clear_curve)

static void add_point(Curve *curve, HwPoint point) {
    constexpr float MIN_DISTANCE = 0.02F;
    int last = curve->count - 1;
    float step = last < 0 ? 0 : hw_length2(point - curve->points[last]);
    if (last >= 0 && step < MIN_DISTANCE)
        return;
    curve->distances[curve->count] = last < 0 ? 0 : curve->distances[last] + step;
    curve->points[curve->count++] = point;
}

static bool is_line(const Curve *curve, int first, int last) {
    HwPoint chord = curve->points[last] - curve->points[first];
    float length = hw_length2(chord);
    for (int i = first + 1; i < last; i++)
        if (fabsf(hw_cross2(curve->points[i] - curve->points[first], chord)) >= curve->tolerance * length)
            return false;
    return true;
}

static float get_parameter(const Curve *curve, int first, int last, int index) {
    return (curve->distances[index] - curve->distances[first]) / (curve->distances[last] - curve->distances[first]);
}

/* With the end points fixed, solves for both handles by least squares. */
static HwPathCommand fit_cubic(const Curve *curve, int first, int last) {
    constexpr float DAMPING = 1e-4F;
    HwPoint start = curve->points[first], chord = curve->points[last] - start, sums[2] = {};
    float a = DAMPING, b = 0, c = DAMPING;
    for (int i = first + 1; i < last; i++) {
        float t = get_parameter(curve, first, last, i), w0 = 3 * t * (1 - t) * (1 - t), w1 = 3 * t * t * (1 - t);
        HwPoint residual = curve->points[i] - start - t * chord;
        a += w0 * w0;
        b += w0 * w1;
        c += w1 * w1;
        sums[0] += w0 * residual;
        sums[1] += w1 * residual;
    }
    float inverse = 1 / (a * c - b * b);
    return (HwPathCommand){HW_PATH_CUBIC,
                           start + chord,
                           {start + chord / 3 + (c * sums[0] - b * sums[1]) * inverse,
                            start + 2 * chord / 3 + (a * sums[1] - b * sums[0]) * inverse}};
}

/* Only the error across the curve counts, which saves reparameterizing it. */
static bool is_close(const Curve *curve, int first, int last, const HwPathCommand *cubic) {
    constexpr float ALONG_WEIGHT = 0.1F;
    HwPoint p0 = curve->points[first], p1 = cubic->handles[0], p2 = cubic->handles[1], p3 = cubic->end;
    for (int i = first + 1; i < last; i++) {
        float t = get_parameter(curve, first, last, i), s = 1 - t;
        HwPoint error = s * s * (s * p0 + 3 * t * p1) + t * t * (3 * s * p2 + t * p3) - curve->points[i];
        HwPoint tangent = hw_normalize2(curve->points[i + 1] - curve->points[i - 1]);
        if (fabsf(hw_cross2(error, tangent)) + ALONG_WEIGHT * fabsf(hw_dot2(error, tangent)) > curve->tolerance)
            return false;
    }
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): logarithmic depth
static void fit_run(const Curve *curve, int first, int last) {
    if (is_line(curve, first, last)) {
        add_command(curve->list, (HwPathCommand){HW_PATH_LINE, curve->points[last]});
        return;
    }
    HwPathCommand cubic = fit_cubic(curve, first, last);
    if (is_close(curve, first, last, &cubic)) {
        add_command(curve->list, cubic);
        return;
    }
    fit_run(curve, first, (first + last) / 2);
    fit_run(curve, (first + last) / 2, last);
}

/* Adds the polyline, with its corners, and empties it. */
static void flush_curve(Curve *curve, HwPathVerb first_verb) {
    constexpr float MIN_SMOOTH_COSINE = 0.8F;
    constexpr float MAX_SMOOTH_EDGE = 40;
    const HwPoint *points = curve->points;
    add_command(curve->list, (HwPathCommand){first_verb, points[0]});
    for (int first = 0, i = 1; i < curve->count; i++) {
        HwPoint before = points[i] - points[i - 1], after = points[MIN(i + 1, curve->count - 1)] - points[i];
        float lengths[] = {hw_length2(before), hw_length2(after)};
        /* A cubic could stray from a long edge, which has no points to hold it. */
        if (hw_dot2(before, after) <= MIN_SMOOTH_COSINE * lengths[0] * lengths[1] ||
            hw_max(lengths[0], lengths[1]) > MAX_SMOOTH_EDGE) {
            fit_run(curve, first, i);
            first = i;
        }
    }
    curve->count = 0;
}

static void add_center_line(Curve *curve, const HwStrokeSet *set, const HwStroke *stroke) {
    for (unsigned i = 0; i < stroke->count + stroke->is_closed; i++)
        add_point(curve, set->vertices[stroke->first + i % stroke->count].position);
    bool is_dot = curve->count == 1;
    HwPoint start = curve->points[0];
    flush_curve(curve, HW_PATH_MOVE);
    if (is_dot || stroke->is_closed)
        add_command(curve->list, (HwPathCommand){is_dot ? HW_PATH_LINE : HW_PATH_CLOSE, start});
}

/* The direction at a vertex, over a base that is long enough to skip coincident vertices. */
static HwPoint get_direction(const HwVertex *vertices, int count, int index) {
    constexpr float MIN_BASE = 0.1F;
    HwPoint base = {};
    for (int radius = 1; radius < count && hw_length2(base) < MIN_BASE; radius *= 2)
        base = vertices[MIN(index + radius, count - 1)].position - vertices[MAX(index - radius, 0)].position;
    return hw_normalize2(base);
}

/* Both sides, each followed by a round cap. */
static void add_stroke_outline(Curve *curve, const HwStrokeSet *set, const HwStroke *stroke) {
    constexpr float CAP_HANDLE = 4.0F / 3;
    const HwVertex *vertices = &set->vertices[stroke->first];
    int count = (int)stroke->count, last = count - !stroke->is_closed;
    for (int side = 0; side < 2; side++) {
        HwPoint offset = {}, center = {};
        for (int step = 0; step <= last; step++) {
            int index = side ? last - step : step;
            index = index == count ? 0 : index;
            center = vertices[index].position;
            offset = hw_rotate2(get_direction(vertices, count, index)) * vertices[index].width * (side ? 0.5F : -0.5F);
            add_point(curve, center + offset);
        }
        unsigned first_command = curve->list->commands->len;
        flush_curve(curve, HW_PATH_MOVE);
        if (side) { /* the cap ends at this side's start */
            g_array_remove_index(curve->list->commands, first_command);
            g_array_index(curve->list->paths, HwPath, curve->list->paths->len - 1).command_count--;
        }
        HwPoint handle = CAP_HANDLE * hw_rotate2(offset);
        add_command(
            curve->list,
            (HwPathCommand){HW_PATH_CUBIC, center - offset, {center + offset + handle, center - offset + handle}});
    }
    add_command(curve->list, (HwPathCommand){HW_PATH_CLOSE});
}

void hw_add_line_paths(HwPathList *list, const HwStrokeSet *lines) {
    constexpr float TOLERANCE = 0.09F;
    constexpr float MAX_WIDTH_RATIO = 1.25F;
    constexpr float MIN_WIDTH = 0.02F;
    g_auto(Curve) curve = create_curve(list, lines, TOLERANCE);
    for (const HwStroke *stroke = lines->strokes; stroke < lines->strokes + lines->stroke_count; stroke++) {
        float min_width = INFINITY, max_width = 0, width_sum = 0;
        for (unsigned i = 0; i < stroke->count; i++) {
            float width = lines->vertices[stroke->first + i].width;
            min_width = hw_min(min_width, width);
            max_width = hw_max(max_width, width);
            width_sum += width;
        }
        if (max_width < MIN_WIDTH)
            continue;
        bool is_constant = max_width <= MAX_WIDTH_RATIO * min_width;
        begin_path(list, is_constant ? width_sum / (float)stroke->count : 0);
        (is_constant ? add_center_line : add_stroke_outline)(&curve, lines, stroke);
    }
}

bool hw_fit_dot(const HwStrokeSet *regions, unsigned index, HwPoint *center, float *radius) {
    constexpr unsigned MAX_COUNT = 160;
    constexpr float MAX_DEVIATION = 0.55F;
    constexpr float DEVIATION_PER_RADIUS = 0.06F;
    constexpr float CORNER_AREA = 0.5F; /* what the border's edges cut off the pixels of any region */
    const HwStroke *border = &regions->strokes[index];
    const HwVertex *vertices = &regions->vertices[border->first];
    bool has_holes = index + 1 < regions->stroke_count && regions->vertices[border[1].first].cell == vertices->cell;
    float area = border->count <= MAX_COUNT && !has_holes ? hw_measure_area(regions, border) : 0;
    if (area <= 0)
        return false;
    *radius = sqrtf((area + CORNER_AREA) / (float)G_PI);
    HwPoint sum = {};
    for (unsigned i = 0; i < border->count; i++)
        sum += vertices[i].position - vertices[0].position;
    *center = vertices[0].position + sum / (float)border->count;
    for (unsigned i = 0; i < border->count; i++)
        if (fabsf(hw_length2(vertices[i].position - *center) - *radius) >
            MAX_DEVIATION + DEVIATION_PER_RADIUS * *radius)
            return false;
    return true;
}

void hw_add_region_paths(HwPathList *list, const HwStrokeSet *regions) {
    constexpr float TOLERANCE = 0.2F;
    g_auto(Curve) curve = create_curve(list, regions, TOLERANCE);
    for (unsigned i = 0; i < regions->stroke_count; i++) {
        const HwStroke *border = &regions->strokes[i];
        bool is_outer = i == 0 || regions->vertices[border->first].cell != regions->vertices[border[-1].first].cell;
        if (is_outer)
            begin_path(list, 0);
        HwPoint center;
        float radius;
        if (is_outer && hw_fit_dot(regions, i, &center, &radius))
            add_command(list, (HwPathCommand){HW_PATH_CIRCLE, center, {{radius, radius}}});
        else
            add_center_line(&curve, regions, border);
    }
}

static HwVertex clamp_vertex(HwVertex vertex, HwPoint size) {
    vertex.position = (HwPoint){hw_clamp(vertex.position[0], 0, size[0]), hw_clamp(vertex.position[1], 0, size[1])};
    return vertex;
}

static bool is_visible(const HwVertex *vertex, HwPoint size, float min_width) {
    HwPoint point = vertex->position;
    return vertex->width >= min_width && point[0] >= 0 && point[1] >= 0 && point[0] <= size[0] && point[1] <= size[1];
}

/* An edge stays if either of its vertices is visible. */
void hw_trim_strokes(HwStrokeSet *set, float min_width) {
    HwStrokeSet result = hw_create_similar_set(set);
    for (const HwStroke *stroke = set->strokes; stroke < set->strokes + set->stroke_count; stroke++) {
        const HwVertex *vertices = &set->vertices[stroke->first];
        bool is_continued = false, is_whole = true;
        for (unsigned i = 1; i < stroke->count + stroke->is_closed; i++) {
            const HwVertex *from = &vertices[i - 1], *to = &vertices[i % stroke->count];
            bool is_kept = is_visible(from, set->size, min_width) || is_visible(to, set->size, min_width);
            if (is_kept && !is_continued) {
                hw_add_stroke(&result);
                hw_add_vertex(&result, clamp_vertex(*from, set->size));
            }
            is_whole &= is_kept;
            if (i == stroke->count && is_whole)
                result.strokes[result.stroke_count - 1].is_closed = true;
            else if (is_kept)
                hw_add_vertex(&result, clamp_vertex(*to, set->size));
            is_continued = is_kept;
        }
    }
    hw_replace_stroke_set(set, result);
}
