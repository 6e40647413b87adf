#include "analysis/surface_samples.h"

#include "analysis/decode_sample.h"
#include "core/simd.h"

/* The largest ratio of the second to the first difference of the depth on a smooth surface. */
constexpr double MAX_CURVATURE_RATIO = 0.25;

static GArray *create_sample_array(unsigned capacity) {
    return g_array_sized_new(false, false, sizeof(HwSurfaceSample), capacity);
}

static HwSurfaceSample create_surface_sample(const HwSampleGrid *grid, const HwGridSample *sample) {
    HwSurfaceSample surface = {.x = sample->x, .y = sample->y, .weight = 1};
    for (int axis = 0; axis < 2; axis++)
        surface.radius[axis] = grid->stencil_radius / grid->pixels_per_unit[axis];
    for (int pixel = 0; pixel < HW_STENCIL_SIZE; pixel++)
        surface.depth[pixel] = hw_get_sample_depth(sample, pixel);
    return surface;
}

static bool has_all_positions(const HwGridSample *sample) {
    for (int pixel = 0; pixel < HW_STENCIL_SIZE; pixel++) {
        HwVector position = hw_get_sample_position(sample, pixel);
        if (hw_dot(position, position) == 0)
            return false;
    }
    return true;
}

/* Returns the smaller singular value of the position's Jacobian, which the surface's slope does not affect. */
static double estimate_view_width(const HwGridSample *sample, const double radius[2]) {
    HwVector dx = hw_subtract(hw_get_sample_position(sample, HW_RIGHT), hw_get_sample_position(sample, HW_LEFT));
    HwVector dy = hw_subtract(hw_get_sample_position(sample, HW_BELOW), hw_get_sample_position(sample, HW_ABOVE));
    dy = hw_scale(dy, radius[0] / radius[1]);
    double xx = hw_dot(dx, dx), yy = hw_dot(dy, dy), xy = hw_dot(dx, dy);
    double min_eigenvalue = (xx + yy - sqrt((xx - yy) * (xx - yy) + 4 * xy * xy)) / 2;
    return sqrt(MAX(min_eigenvalue, 0)) / (2 * radius[0]);
}

GArray *hw_select_position_samples(const HwSampleGrid *grid, const HwDecodeParameters *parameters, bool use_depth) {
    GArray *selected = create_sample_array(hw_count_samples(grid));
    HW_FOR_EACH_SAMPLE (sample, grid) {
        if (!has_all_positions(sample) || (use_depth && !hw_sample_has_depth(parameters, sample, HW_CENTER)))
            continue;
        HwSurfaceSample surface = create_surface_sample(grid, sample);
        surface.position = hw_get_sample_position(sample, HW_CENTER);
        surface.view_width = use_depth ? 1 : estimate_view_width(sample, surface.radius);
        if (surface.view_width > 0)
            g_array_append_val(selected, surface);
    }
    return selected;
}

/* Sets the normal of `surface`. Returns whether the normals of the whole stencil are close to it. */
static bool read_uniform_normal(const HwDecodeParameters *parameters, const HwGridSample *sample,
                                HwSurfaceSample *surface) {
    constexpr double MIN_COSINE = 0.95;
    surface->normal = hw_normalize(hw_decode_sample_normal(parameters, sample, HW_CENTER));
    for (int pixel = 0; pixel < HW_STENCIL_SIZE; pixel++)
        if (!(hw_dot(surface->normal, hw_decode_sample_normal(parameters, sample, pixel)) > MIN_COSINE))
            return false;
    return true;
}

/* At a discontinuity, the second difference is as large as the first. */
static bool is_depth_smooth(const double depth[HW_STENCIL_SIZE], double depth_step) {
    double slope = fabs(depth[HW_RIGHT] - depth[HW_LEFT]) + fabs(depth[HW_BELOW] - depth[HW_ABOVE]);
    double curvature = fabs(depth[HW_RIGHT] + depth[HW_LEFT] - 2 * depth[HW_CENTER]) +
                       fabs(depth[HW_BELOW] + depth[HW_ABOVE] - 2 * depth[HW_CENTER]);
    return curvature <= MAX_CURVATURE_RATIO * slope + 2 * depth_step;
}

/* As hw_get_depth_step, but recognizes half floats that are stored as floats, as by EEVEE in Blender 3. */
static double measure_depth_step(const HwChannelBinding *binding, const double depth[HW_STENCIL_SIZE]) {
    constexpr uint32_t BITS_BELOW_HALF_MANTISSA = (1 << 13) - 1;
    uint32_t low_bits = 0;
    for (int pixel = 0; pixel < HW_STENCIL_SIZE; pixel++)
        low_bits |= (HwFloatBits){.value = (float)depth[pixel]}.bits & BITS_BELOW_HALF_MANTISSA;
    double step = hw_get_depth_step(binding, depth[HW_CENTER]);
    return low_bits || binding->image->bits ? step : MAX(step, depth[HW_CENTER] * HW_HALF_EPSILON);
}

/* A quantized depth needs a long baseline for its gradient. This moves the two stencil pixels on `axis` outward, from
 * grid sample to grid sample, while they stay on the same smooth surface. */
static void widen_stencil(const HwSampleGrid *grid, const HwDecodeParameters *parameters, const HwGridSample *sample,
                          int axis, double depth_step, HwSurfaceSample *surface) {
    constexpr double MIN_COSINE = 0.98;
    int index = (int)(sample - grid->samples), stride = axis ? grid->column_count : 1;
    int coordinate = axis ? index / grid->column_count : index % grid->column_count;
    int border_distance = MIN(coordinate, (axis ? grid->row_count : grid->column_count) - 1 - coordinate);
    int max_radius = grid->image_width / 16;
    for (int distance = 1; distance <= border_distance && distance * grid->spacing[axis] <= max_radius; distance++) {
        const HwGridSample *before = sample - distance * stride, *after = sample + distance * stride;
        double depth_before = hw_get_sample_depth(before, HW_CENTER),
               depth_after = hw_get_sample_depth(after, HW_CENTER);
        if (!hw_sample_has_depth(parameters, before, HW_CENTER) || !hw_sample_has_depth(parameters, after, HW_CENTER) ||
            fabs(depth_before + depth_after - 2 * surface->depth[HW_CENTER]) >
                MAX_CURVATURE_RATIO * fabs(depth_before - depth_after) + 2 * depth_step ||
            hw_dot(surface->normal, hw_decode_sample_normal(parameters, before, HW_CENTER)) < MIN_COSINE ||
            hw_dot(surface->normal, hw_decode_sample_normal(parameters, after, HW_CENTER)) < MIN_COSINE)
            return;
        surface->radius[axis] = (double)distance * grid->spacing[axis] / grid->pixels_per_unit[axis];
        surface->depth[axis ? HW_ABOVE : HW_LEFT] = depth_before;
        surface->depth[axis ? HW_BELOW : HW_RIGHT] = depth_after;
    }
}

/* Mist is clamped to 1, where it has no gradient. */
static bool has_all_depths(const HwDecodeParameters *parameters, const HwGridSample *sample, bool is_mist) {
    for (int pixel = 0; pixel < HW_STENCIL_SIZE; pixel++)
        if (!hw_sample_has_depth(parameters, sample, pixel) || (is_mist && hw_get_sample_depth(sample, pixel) >= 1))
            return false;
    return true;
}

GArray *hw_select_depth_normal_samples(const HwDetectionInput *input, const HwSampleGrid *grid,
                                       const HwDecodeParameters *parameters) {
    /* of the derived normal, in radians */
    constexpr double TARGET_NOISE = 0.01;
    constexpr double MAX_NOISE = 1;
    constexpr double SIGMA_PER_STEP = 0.3; /* about that of a uniform distribution */
    GArray *selected = create_sample_array(hw_count_samples(grid));
    HW_FOR_EACH_SAMPLE (sample, grid) {
        if (!has_all_depths(parameters, sample, hw_is_mist_depth(input)))
            continue;
        HwSurfaceSample surface = create_surface_sample(grid, sample);
        double step = measure_depth_step(&input->passes[HW_PASS_DEPTH], surface.depth);
        if (!is_depth_smooth(surface.depth, step) || !read_uniform_normal(parameters, sample, &surface))
            continue;
        double relative_step = step / surface.depth[HW_CENTER];
        for (int axis = 0; axis < 2 && relative_step > TARGET_NOISE * surface.radius[axis]; axis++)
            widen_stencil(grid, parameters, sample, axis, step, &surface);
        double noise = SIGMA_PER_STEP * relative_step / MIN(surface.radius[0], surface.radius[1]);
        surface.weight = TARGET_NOISE / hypot(TARGET_NOISE, noise);
        if (noise < MAX_NOISE)
            g_array_append_val(selected, surface);
    }
    return selected;
}

GArray *hw_select_position_normal_samples(const HwSampleGrid *grid, const HwDecodeParameters *parameters,
                                          const HwCamera *camera) {
    constexpr double RELATIVE_DEPTH_STEP = 1e-4;
    GArray *selected = create_sample_array(hw_count_samples(grid));
    HW_FOR_EACH_SAMPLE (sample, grid) {
        HwSurfaceSample surface = create_surface_sample(grid, sample);
        for (int pixel = 0; pixel < HW_STENCIL_SIZE; pixel++)
            surface.depth[pixel] = hw_compute_planar_depth(camera, hw_get_sample_position(sample, pixel));
        if (has_all_positions(sample) &&
            is_depth_smooth(surface.depth, RELATIVE_DEPTH_STEP * surface.depth[HW_CENTER]) &&
            read_uniform_normal(parameters, sample, &surface))
            g_array_append_val(selected, surface);
    }
    return selected;
}

GArray *hw_select_normal_samples(const HwSampleGrid *grid, const HwDecodeParameters *parameters) {
    constexpr double MIN_LENGTH = 0.9;
    GArray *selected = create_sample_array(hw_count_samples(grid));
    HW_FOR_EACH_SAMPLE (sample, grid) {
        HwVector normal = hw_decode_sample_normal(parameters, sample, HW_CENTER);
        HwSurfaceSample surface = {.x = sample->x, .y = sample->y, .normal = hw_normalize(normal)};
        if (hw_length(normal) > MIN_LENGTH &&
            (!hw_uses_pass(parameters, HW_PASS_DEPTH) || hw_sample_has_depth(parameters, sample, HW_CENTER)))
            g_array_append_val(selected, surface);
    }
    return selected;
}

constexpr int BINS_PER_AXIS = 7;
constexpr int BIN_COUNT = BINS_PER_AXIS * BINS_PER_AXIS * BINS_PER_AXIS;

static int get_histogram_bin(HwVector normal) {
    int half = BINS_PER_AXIS / 2;
    return BIN_COUNT / 2 + (int)lround(half * normal.x) +
           BINS_PER_AXIS * (int)(lround(half * normal.y) + BINS_PER_AXIS * lround(half * normal.z));
}

GArray *hw_balance_samples_by_normal(const GArray *samples) {
    constexpr unsigned MIN_BIN_LIMIT = 24;
    unsigned histogram[BIN_COUNT] = {}, visited[BIN_COUNT] = {}, max_count = 0;
    for (unsigned i = 0; i < samples->len; i++) {
        unsigned count = ++histogram[get_histogram_bin(hw_get_surface_sample(samples, i)->normal)];
        max_count = MAX(max_count, count);
    }
    unsigned other_count = samples->len - max_count;
    unsigned bin_limit = other_count < MIN_BIN_LIMIT / 2 ? max_count : MAX(other_count * 2 / 3, MIN_BIN_LIMIT);
    GArray *balanced = create_sample_array(samples->len);
    for (unsigned i = 0; i < samples->len; i++) {
        const HwSurfaceSample *sample = hw_get_surface_sample(samples, i);
        int bin = get_histogram_bin(sample->normal);
        if (visited[bin]++ * bin_limit % histogram[bin] < bin_limit) /* evenly spaced, as in Bresenham's algorithm */
            g_array_append_val(balanced, *sample);
    }
    return balanced;
}
