/* Finds the ridges of the blurred coverage (Steger, 1998), and chains them as the outline's are. */
#include "vector/tracing.h"

#include "core/simd.h"
#include "strokes/chain.h"
#include "strokes/fit.h"

/* The detector is tuned to lines of about this spacing and at least this width, in pixels. */
constexpr float DETECTOR_SPACING = 4.5F;
constexpr float DETECTOR_WIDTH = 0.6F;
/* Zeros around a plane, so that no read needs a bounds check. */
constexpr int PADDING = 8;

typedef struct {
    float *values; /* the allocation, with its padding */
    int width, height;
    ptrdiff_t stride;
} Plane;

static Plane create_plane(int width, int height) {
    ptrdiff_t stride = width + 2 * PADDING;
    return (Plane){g_new0(float, stride *(height + 2 * PADDING)), width, height, stride};
}

static void clear_plane(Plane *plane) {
    g_free(plane->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plane, clear_plane)

static inline float *get_row(const Plane *plane, int y) {
    return plane->values + (y + PADDING) * plane->stride + PADDING;
}

static Plane downsample(const HwCoverage *coverage, int factor) {
    Plane plane = create_plane((coverage->width + factor - 1) / factor, (coverage->height + factor - 1) / factor);
    float weight = 1 / (255 * (float)(factor * factor));
    for (int y = 0; y < coverage->height; y++) {
        float *row = get_row(&plane, y / factor);
        const uint8_t *source = coverage->pixels + (size_t)y * coverage->width;
        for (int x = 0; x < coverage->width; x++)
            if (source[x])
                row[x / factor] += weight * (float)source[x];
    }
    return plane;
}

HW_VECTORIZED static void blur_row(float *restrict output, const float *input, ptrdiff_t step, int count) {
    for (int x = 0; x < count; x++)
        output[x] = 0.42F * input[x] + 0.245F * (input[x - step] + input[x + step]) +
                    0.045F * (input[x - 2 * step] + input[x + 2 * step]);
}

static Plane blur(const Plane *plane) {
    Plane result = create_plane(plane->width, plane->height);
    g_auto(Plane) buffer = create_plane(plane->width, 1);
    for (int y = 0; y < plane->height; y++) {
        blur_row(get_row(&buffer, 0), get_row(plane, y), plane->stride, plane->width);
        blur_row(get_row(&result, y), get_row(&buffer, 0), 1, plane->width);
    }
    return result;
}

/* Returns the ridge's curvature, or 0 if none passes through the pixel. */
static float detect_ridge(const Plane *blurred, int x, int y, HwVertex *vertex) {
    constexpr float MIN_VALUE = 0.05F;
    constexpr float MIN_CURVATURE = 0.025F;
    constexpr float MAX_STEP = 0.6F;
    const float *f = get_row(blurred, y) + x;
    ptrdiff_t down = blurred->stride;
    if (f[0] < MIN_VALUE)
        return 0;
    float dxx = f[-1] + f[1] - 2 * f[0], dyy = f[-down] + f[down] - 2 * f[0];
    if (dxx + dyy > -MIN_CURVATURE)
        return 0;
    float dxy = 0.25F * (f[down + 1] - f[1 - down] - f[down - 1] + f[-1 - down]);
    float half_difference = 0.5F * (dyy - dxx), half_gap = hw_length2((HwPoint){half_difference, dxy});
    float curvature = half_gap - 0.5F * (dxx + dyy);
    HwPoint normal = hw_normalize2(half_difference > 0 ? (HwPoint){half_gap + half_difference, -dxy}
                                                       : (HwPoint){-dxy, half_gap - half_difference});
    float step = hw_dot2(normal, (HwPoint){f[1] - f[-1], f[down] - f[-down]}) * (0.5F / curvature);
    if (fabsf(step) > MAX_STEP || half_gap == 0)
        return 0;
    *vertex = (HwVertex){(HwPoint){(float)x, (float)y} + 0.5F + step * normal, hw_rotate2(normal)};
    return curvature;
}

/* Integrates the coverage across the line. */
static float measure_width(const Plane *plane, const HwVertex *vertex, float window) {
    constexpr int SAMPLE_COUNT = 7;
    HwPoint step = hw_rotate2(vertex->tangent) * (window / SAMPLE_COUNT);
    float sum = 0;
    for (int i = -SAMPLE_COUNT / 2; i <= SAMPLE_COUNT / 2; i++) {
        HwPoint point = vertex->position + (float)i * step + (PADDING - 0.5F);
        int x = (int)point[0], y = (int)point[1];
        const float *f = plane->values + y * plane->stride + x;
        float u = point[0] - (float)x;
        sum += hw_mix(hw_mix(f[0], f[1], u), hw_mix(f[plane->stride], f[plane->stride + 1], u), point[1] - (float)y);
    }
    return sum * (window / SAMPLE_COUNT);
}

/* The strongest ridge of each 2x2 pixels. */
static HwStrokeSet detect_points(const Plane *plane, float spacing) {
    constexpr float MAX_WINDOW = 7;
    g_auto(Plane) blurred = blur(plane);
    HwStrokeSet set = {{(float)plane->width, (float)plane->height}};
    for (int y = 0; y < plane->height; y += 2) {
        for (int x = 0; x < plane->width; x += 2) {
            HwVertex best = {}, vertex = {};
            float max_curvature = 0;
            for (int i = 0; i < 4; i++) {
                float curvature = detect_ridge(&blurred, x + i % 2, y + i / 2, &vertex);
                if (curvature > max_curvature) {
                    max_curvature = curvature;
                    best = vertex;
                }
            }
            if (max_curvature == 0)
                continue;
            best.width = measure_width(plane, &best, hw_min(spacing, MAX_WINDOW));
            hw_add_stroke(&set);
            hw_add_vertex(&set, best);
        }
    }
    return set;
}

/* Smooths the widths, and moves each end from its last ridge point to about where the ink ends. */
static void finish_stroke(HwStrokeSet *set, unsigned index) {
    constexpr float EXTENSION = 0.6F;
    const HwStroke *stroke = &set->strokes[index];
    HwVertex *vertices = &set->vertices[stroke->first];
    for (int round = 0; round < 2; round++) {
        float previous = vertices[0].width;
        for (unsigned i = 1; i + 1 < stroke->count; i++) {
            float width = vertices[i].width;
            vertices[i].width = 0.3F * (previous + vertices[i + 1].width) + 0.4F * width;
            previous = width;
        }
    }
    for (unsigned end = 2 * index; end < 2 * index + 2 && !stroke->is_closed; end++) {
        HwPoint *position = &hw_get_end_vertex(set, end, 0)->position;
        *position += EXTENSION * hw_normalize2(*position - hw_get_end_vertex(set, end, 1)->position);
    }
}

HwStrokeSet hw_trace_lines(const HwCoverage *coverage, float spacing, float min_width) {
    constexpr float MAX_GAP = 5;
    int factor = MAX((int)hw_min(spacing / DETECTOR_SPACING, min_width / DETECTOR_WIDTH), 1);
    g_auto(Plane) plane = downsample(coverage, factor);
    HwStrokeSet set = detect_points(&plane, spacing / (float)factor);
    g_auto(HwStrokeSet) isolated = hw_link_points(&set);
    hw_split_at_corners(&set);
    hw_bridge_gaps(&set, MAX_GAP);
    hw_fit_strokes(&set, 0);
    for (unsigned i = 0; i < set.stroke_count; i++)
        finish_stroke(&set, i);
    set.size = (HwPoint){(float)coverage->width, (float)coverage->height};
    for (unsigned i = 0; i < set.vertex_count; i++) {
        set.vertices[i].position *= (float)factor;
        set.vertices[i].width *= (float)factor;
    }
    return set;
}
