/* Chains start and end elsewhere in each frame. So all that varies along a stroke comes from its vertices' anchors or
 * positions, and only tapers and overshoots depend on its ends. */
#include "strokes/outline.h"

#include "core/simd.h"

typedef struct {
    const HwOutlineStyle *style;
    const HwTexelGrid *attributes, *displacement;
    HwStrokeSet result;
    HwPoint scale;      /* output pixels per G-buffer pixel */
    HwVertex *vertices; /* of the current stroke, in output pixels; their widths are weights */
    HwStroke stroke;
    float length;
} Styler;

typedef enum : int { ATTRIBUTE_OFFSET_X, ATTRIBUTE_OFFSET_Y, ATTRIBUTE_DRAWN_FRACTION, ATTRIBUTE_WIDTH_ROOT } Attribute;

static float get_attribute(const Styler *styler, const HwVertex *vertex, Attribute attribute) {
    return (float)((const uint8_t *)styler->attributes->texels)[4 * (size_t)vertex->cell + attribute] * (1.0F / 255);
}

static HwPoint sample_displacement(const Styler *styler, HwPoint position) {
    const HwTexelGrid *grid = styler->displacement;
    HwPoint texel = position * grid->extent / styler->style->output_size - 0.5F;
    float x = hw_clamp(texel[0], 0, (float)grid->width - 1), y = hw_clamp(texel[1], 0, (float)grid->height - 1);
    int column = (int)x, row = (int)y, step = column + 1 < grid->width;
    const HwPoint *top = (const HwPoint *)grid->texels + (size_t)row * grid->width + column;
    const HwPoint *bottom = row + 1 < grid->height ? top + grid->width : top;
    HwPoint upper = top[0] + (x - (float)column) * (top[step] - top[0]);
    HwPoint lower = bottom[0] + (x - (float)column) * (bottom[step] - bottom[0]);
    return upper + (y - (float)row) * (lower - upper);
}

static void emit_vertex(Styler *styler, const HwVertex *source, HwPoint position, float weight) {
    float root = styler->attributes->texels ? get_attribute(styler, source, ATTRIBUTE_WIDTH_ROOT) : 1;
    if (styler->displacement->texels)
        position -= sample_displacement(styler, position);
    hw_add_vertex(&styler->result, (HwVertex){position, .width = hw_max(weight * root * root * styler->style->width,
                                                                        styler->style->min_width)});
}

/* A ridge is weaker at junctions, so this takes a value above the median of the weights around a vertex. */
static float compute_typical_weight(const HwVertex *vertices, int count, int index) {
    constexpr int RADIUS = 12;
    constexpr float QUANTILE = 0.6F;
    float sorted[2 * RADIUS + 1] = {};
    int size = MIN(count, 2 * RADIUS + 1), first = CLAMP(index - RADIUS, 0, count - size);
    for (int i = 0; i < size; i++) {
        int k = i;
        for (; k > 0 && sorted[k - 1] > vertices[first + i].width; k--)
            sorted[k] = sorted[k - 1];
        sorted[k] = vertices[first + i].width;
    }
    return sorted[(int)(QUANTILE * (float)size)];
}

/* The root mean square, because an aliased depth edge is weak at every other point. */
static float smooth_weight(const HwVertex *vertices, const HwStroke *stroke, int index) {
    static const float KERNEL[] = {0.07F, 0.14F, 0.19F, 0.2F, 0.19F, 0.14F, 0.07F};
    constexpr int RADIUS = G_N_ELEMENTS(KERNEL) / 2;
    int last = (int)stroke->count - 1;
    float sum = 0;
    for (int i = -RADIUS; i <= RADIUS; i++) {
        float weight = vertices[CLAMP(index + i, 0, last)].width;
        sum += KERNEL[i + RADIUS] * weight * weight;
    }
    /* Short, light chains are mostly noise. */
    constexpr float FADE_PER_MISSING_VERTEX = 0.2F;
    constexpr int FULL_COUNT = 4;
    float fade = FADE_PER_MISSING_VERTEX * (float)MAX(FULL_COUNT - 1 - last, 0) * hw_max(1 - sum, 0);
    return sqrtf(sum) * (1 - fade);
}

static void load_stroke(Styler *styler, const HwStrokeSet *traced, const HwStroke *stroke) {
    const HwVertex *source = &traced->vertices[stroke->first];
    float uniformity = styler->style->uniformity;
    styler->stroke = *stroke;
    styler->length = 0;
    for (int i = 0; i < (int)stroke->count; i++) {
        HwVertex *vertex = &styler->vertices[i];
        *vertex = source[i];
        vertex->position *= styler->scale;
        vertex->width = smooth_weight(source, stroke, i);
        if (uniformity > 0)
            vertex->width = hw_mix(vertex->width, compute_typical_weight(source, (int)stroke->count, i), uniformity);
        vertex->width /= 1 + styler->style->thinning * vertex->width * (float)vertex->crowding;
        if (i > 0)
            styler->length += hw_length2(vertex->position - vertex[-1].position);
    }
    if (stroke->is_closed) {
        styler->vertices[styler->stroke.count++] = styler->vertices[0];
        styler->length += hw_length2(styler->vertices[0].position - styler->vertices[stroke->count - 1].position);
    }
}

/* A ridge's last point is about this far from its true end, in G-buffer pixels. */
static void extend_free_ends(Styler *styler) {
    constexpr float EXTENSION = 1.1F;
    unsigned last = styler->stroke.count - 1;
    for (int end = 0; end < 2; end++) {
        if (styler->stroke.is_closed || styler->stroke.is_attached[end])
            continue;
        HwPoint *position = &styler->vertices[end ? last : 0].position;
        *position +=
            EXTENSION * styler->scale * hw_normalize2(*position - styler->vertices[end ? last - 1 : 1].position);
        styler->length += EXTENSION * styler->scale[1];
    }
}

/* Shortens the stroke to the part that `reveal` has drawn. Returns false if there is none. */
static bool apply_reveal(Styler *styler) {
    float fraction = 0;
    HwVertex *vertices = styler->vertices;
    for (unsigned i = 0; i < styler->stroke.count; i++)
        fraction += roundf(255 * get_attribute(styler, &vertices[i], ATTRIBUTE_DRAWN_FRACTION));
    fraction /= 255 * (float)styler->stroke.count;
    if (fraction == 0 || fraction >= 1)
        return fraction > 0;
    float remaining = styler->length *= fraction;
    for (unsigned i = 1; i < styler->stroke.count; i++) {
        HwPoint edge = vertices[i].position - vertices[i - 1].position;
        if (hw_length2(edge) >= remaining) {
            vertices[i].position = vertices[i - 1].position + remaining * hw_normalize2(edge);
            styler->stroke.count = i + 1;
        }
        remaining -= hw_length2(edge);
    }
    styler->stroke.is_closed = styler->stroke.is_attached[1] = false;
    return true;
}

/* The width factor at the tip of a taper. An attached end tapers less, so that corners stay closed. */
constexpr float FREE_END_WIDTH = 0.12F;
constexpr float ATTACHED_END_WIDTH = 0.7F;

static float compute_taper(const Styler *styler, float distance) {
    constexpr float MAX_FRACTION = 0.5F;
    float taper = hw_min(styler->style->taper, MAX_FRACTION * styler->length), factor = 1;
    for (int end = 0; end < 2 && taper > 0 && !styler->stroke.is_closed; end++) {
        float t = hw_clamp((end ? styler->length - distance : distance) / taper, 0, 1);
        factor *= hw_mix(styler->stroke.is_attached[end] ? ATTACHED_END_WIDTH : FREE_END_WIDTH, 1, t * (2 - t));
    }
    return factor;
}

/* A cubic Hermite spline whose tangents follow the adjacent edges, weighted for their unequal lengths. */
static HwPoint interpolate_edge(const Styler *styler, unsigned index, float t) {
    const HwVertex *vertices = styler->vertices;
    unsigned last = styler->stroke.count - 1;
    HwPoint from = vertices[index - 1].position, to = vertices[index].position, edge = to - from;
    bool is_closed = styler->stroke.is_closed;
    HwPoint neighbors[] = {from - vertices[index > 1   ? index - 2
                                           : is_closed ? last - 1
                                                       : 0]
                                      .position,
                           vertices[index < last ? index + 1
                                    : is_closed  ? 1
                                                 : last]
                                   .position -
                               to};
    float length = hw_length2(edge) + 1e-6F;
    HwPoint bends[2];
    for (int i = 0; i < 2; i++) {
        float neighbor_length = hw_length2(neighbors[i]);
        bends[i] = neighbor_length > 1e-3F * length
                       ? (length * hw_normalize2(neighbors[i]) - edge) * (length / (length + neighbor_length))
                       : (HwPoint){};
    }
    return from + t * edge + t * (1 - t) * ((1 - t) * bends[0] - t * bends[1]);
}

static void emit_stroke(Styler *styler) {
    constexpr float MAX_EDGE_LENGTH = 6; /* in output pixels; longer edges of a curve would show as facets */
    const HwVertex *vertices = styler->vertices;
    hw_add_stroke(&styler->result)->is_closed = styler->stroke.is_closed;
    if (!styler->stroke.is_closed)
        emit_vertex(styler, &vertices[0], vertices[0].position, vertices[0].width * compute_taper(styler, 0));
    float distance = 0;
    for (unsigned i = 1; i < styler->stroke.count; i++) {
        float length = hw_length2(vertices[i].position - vertices[i - 1].position);
        int step_count = 1 + (int)(length * (1 / MAX_EDGE_LENGTH));
        for (int step = 1; step < step_count; step++) {
            float t = (float)step / (float)step_count;
            emit_vertex(styler, &vertices[i], interpolate_edge(styler, i, t),
                        hw_mix(vertices[i - 1].width, vertices[i].width, t) *
                            compute_taper(styler, distance + t * length));
        }
        distance += length;
        emit_vertex(styler, &vertices[i], vertices[i].position, vertices[i].width * compute_taper(styler, distance));
    }
}

static HwPoint get_construction_point(const Styler *styler, unsigned index) {
    const HwVertex *vertex = &styler->vertices[index];
    if (styler->style->double_offset == 0)
        return vertex->position;
    HwPoint noise = {get_attribute(styler, vertex, ATTRIBUTE_OFFSET_X),
                     get_attribute(styler, vertex, ATTRIBUTE_OFFSET_Y)};
    return vertex->position + styler->style->double_offset * (2 * noise - 1);
}

/* A light, straight line between two vertices, which tapers past both. */
static void emit_construction_line(Styler *styler, unsigned first, unsigned last) {
    constexpr float MIN_LENGTH = 14;  /* in canvas pixels */
    constexpr float FULL_LENGTH = 26; /* in canvas pixels */
    constexpr float TAPER = 2;        /* in canvas pixels */
    constexpr float STEP = 5;         /* in canvas pixels */
    constexpr float MIN_WEIGHT = 0.38F;
    constexpr float FULL_WEIGHT = 0.55F;
    constexpr float WIDTH_FRACTION = 0.62F;
    float pixel = styler->style->canvas_pixel, weight = 0;
    for (unsigned i = first; i <= last; i++)
        weight += styler->vertices[i].width / (float)(last - first + 1);
    HwPoint from = get_construction_point(styler, first), to = get_construction_point(styler, last);
    float length = hw_length2(to - from), overshoot = styler->style->overshoot + TAPER * pixel;
    weight = WIDTH_FRACTION * hw_smoothstep(MIN_WEIGHT, FULL_WEIGHT, weight) *
             hw_smoothstep(MIN_LENGTH * pixel, FULL_LENGTH * pixel, length);
    if (weight == 0)
        return;
    hw_add_stroke(&styler->result);
    int step_count = 2 + (int)((length + 2 * overshoot) / (STEP * pixel));
    for (int step = 0; step <= step_count; step++) {
        float distance = (length + 2 * overshoot) * (float)step / (float)step_count;
        float inset = hw_min(distance, length + 2 * overshoot - distance);
        emit_vertex(styler, &styler->vertices[(first + last) / 2],
                    from + (distance - overshoot) * hw_normalize2(to - from),
                    weight * sqrtf(hw_clamp(inset / overshoot, 0, 1)));
    }
}

/* Splits a run at its farthest vertex from the chord until each part is within `tolerance`, in output pixels. */
// NOLINTNEXTLINE(misc-no-recursion): each call has fewer vertices
static void emit_chords(Styler *styler, unsigned first, unsigned last, float tolerance) {
    HwPoint origin = styler->vertices[first].position, chord = styler->vertices[last].position - origin;
    HwPoint direction = hw_normalize2(chord);
    unsigned farthest = first;
    float max_distance = tolerance;
    for (unsigned i = first + 1; i < last; i++) {
        HwPoint offset = styler->vertices[i].position - origin;
        float distance = hw_length2(offset - hw_dot2(offset, direction) * direction);
        if (distance > max_distance) {
            max_distance = distance;
            farthest = i;
        }
    }
    if (farthest == first) {
        emit_construction_line(styler, first, last);
        return;
    }
    emit_chords(styler, first, farthest, tolerance);
    emit_chords(styler, farthest, last, tolerance);
}

/* Only a line that `double` displaces anyway may cut across a curve. */
static void emit_construction_lines(Styler *styler) {
    constexpr float CHORD_TOLERANCE = 2.5F; /* in canvas pixels */
    if (styler->style->double_offset > 0)
        emit_chords(styler, 0, styler->stroke.count - 1, CHORD_TOLERANCE * styler->style->canvas_pixel);
    else if (styler->style->overshoot > 0 && styler->stroke.is_straight)
        emit_construction_line(styler, 0, styler->stroke.count - 1);
}

HwStrokeSet hw_style_outline(const HwStrokeSet *traced, const HwOutlineStyle *style, const HwTexelGrid *attributes,
                             const HwTexelGrid *displacement) {
    g_autofree HwVertex *vertices = g_new0(HwVertex, traced->vertex_count + 1);
    Styler styler = {
        style, attributes, displacement, hw_create_similar_set(traced), style->output_size / traced->size, vertices};
    styler.result.size = style->output_size;
    for (const HwStroke *stroke = traced->strokes; stroke < traced->strokes + traced->stroke_count; stroke++) {
        load_stroke(&styler, traced, stroke);
        int free_end_count = !stroke->is_attached[0] + !stroke->is_attached[1];
        if (styler.length < 0.5F * (float)free_end_count * style->min_length)
            continue;
        extend_free_ends(&styler);
        if (attributes->texels && !apply_reveal(&styler))
            continue;
        emit_stroke(&styler);
        emit_construction_lines(&styler);
    }
    return styler.result;
}
