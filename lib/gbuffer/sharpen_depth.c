#include "gbuffer/sharpen_depth.h"

#include "core/vector_math.h"

/* The half width of the widest ramp is this fraction of the image height. */
constexpr int RADII_PER_HEIGHT = 96;
constexpr int MIN_RADIUS = 4;

/* A window has up to this many taps on each side of its center, whatever its size. */
constexpr int TAPS_PER_SIDE = 6;

constexpr double RAMP_WEIGHT = 1e-4;

typedef struct {
    int width, height, radius;
    const float *depth; /* inverse */
    uint8_t *is_ramp;
    uint8_t *guide; /* RGB: the square root of the beauty */
} Sharpener;

static size_t get_clamped_index(const Sharpener *sharpener, int x, int y) {
    return (size_t)CLAMP(y, 0, sharpener->height - 1) * sharpener->width + CLAMP(x, 0, sharpener->width - 1);
}

static float get_depth(const Sharpener *sharpener, int x, int y) {
    return sharpener->depth[get_clamped_index(sharpener, x, y)];
}

static void read_guide(const HwConversion *conversion, HwPassReader *reader, uint8_t *guide) {
    g_autoptr(HwRow) row = hw_create_row(conversion->size.width, 0);
    for (int y = 0; y < conversion->size.height; y++) {
        hw_read_color_row(reader, &conversion->passes[HW_PASS_BEAUTY], y, row->scratch);
        for (int x = 0; x < row->width; x++)
            for (int i = 0; i < 3; i++)
                *guide++ = (uint8_t)(UINT8_MAX * sqrtf(hw_clamp(row->scratch[i][x], 0, 1)));
    }
}

/* Whether the slope along (dx, dy) exceeds that on both sides by enough to add up to a discontinuity. */
static bool is_steep(const Sharpener *sharpener, int x, int y, int dx, int dy) {
    constexpr float MIN_RELATIVE_STEP = 0.06F;
    constexpr float MIN_SLOPE_RATIO = 1.5F;
    int radius = sharpener->radius;
    float slope = get_depth(sharpener, x + dx, y + dy) - get_depth(sharpener, x - dx, y - dy);
    float min_slope = MIN_RELATIVE_STEP / (float)radius * get_depth(sharpener, x, y);
    if (fabsf(slope) <= min_slope)
        return false;
    for (int side = -2 * radius; side <= 2 * radius; side += 4 * radius) {
        float side_slope = get_depth(sharpener, x + (side + 1) * dx, y + (side + 1) * dy) -
                           get_depth(sharpener, x + (side - 1) * dx, y + (side - 1) * dy);
        if (fabsf(slope) <= MIN_SLOPE_RATIO * (slope > 0 ? side_slope : -side_slope) + min_slope)
            return false;
    }
    return true;
}

/* The margin covers a ramp's shallow ends. */
static void mark_ramps(const Sharpener *sharpener) {
    int margin = 3 * sharpener->radius / 4;
    for (int y = 0; y < sharpener->height; y++)
        for (int x = 0; x < sharpener->width; x++) {
            if (!is_steep(sharpener, x, y, 1, 0) && !is_steep(sharpener, x, y, 0, 1))
                continue;
            for (int dy = -margin; dy <= margin; dy++)
                for (int dx = -margin; dx <= margin; dx++)
                    sharpener->is_ramp[get_clamped_index(sharpener, x + dx, y + dy)] = true;
        }
}

/* The taps lie on a grid that is fixed to the image, so that a weighted sum varies smoothly with the center. */
typedef struct {
    int x, y, radius, step;
    int first_x, first_y, last_x, last_y;
} Window;

static Window create_window(const Sharpener *sharpener, int x, int y, int radius) {
    int step = (radius + TAPS_PER_SIDE - 1) / TAPS_PER_SIDE;
    return (Window){x,
                    y,
                    radius,
                    step,
                    .first_x = (MAX(x - radius, 0) + step - 1) / step * step,
                    .first_y = (MAX(y - radius, 0) + step - 1) / step * step,
                    .last_x = MIN(x + radius, sharpener->width - 1),
                    .last_y = MIN(y + radius, sharpener->height - 1)};
}

#define FOR_EACH_TAP(window, x, y)                                                                                     \
    for (int y = (window).first_y; (y) <= (window).last_y; (y) += (window).step)                                       \
        for (int x = (window).first_x; (x) <= (window).last_x; (x) += (window).step)

/* Falls smoothly to 0 at the window's radius. */
static float compute_tap_weight(const Window *window, int x, int y) {
    int distance_squared = (x - window->x) * (x - window->x) + (y - window->y) * (y - window->y);
    float falloff = hw_max(1 - (float)distance_squared / (float)(window->radius * window->radius), 0);
    return falloff * falloff;
}

/* Returns the mean depth of the nearby pixels that have a similar color, and sets `middle` to that of the ramp. */
static float compute_guided_depth(const Sharpener *sharpener, int x, int y, float *middle) {
    constexpr float COLOR_SIGMA = 14; /* in 8-bit levels */
    const uint8_t *color = sharpener->guide + 3 * get_clamped_index(sharpener, x, y);
    float sum = 0, weight_sum = 0, min = INFINITY, max = 0;
    Window window = create_window(sharpener, x, y, 5 * sharpener->radius / 2);
    FOR_EACH_TAP(window, tap_x, tap_y) {
        size_t index = (size_t)tap_y * sharpener->width + tap_x;
        const uint8_t *other = sharpener->guide + 3 * index;
        int red = color[0] - other[0], green = color[1] - other[1], blue = color[2] - other[2];
        float falloff = 1 + (float)(red * red + green * green + blue * blue) / (COLOR_SIGMA * COLOR_SIGMA);
        float weight = compute_tap_weight(&window, tap_x, tap_y) / (falloff * falloff), depth = sharpener->depth[index];
        sum += weight * depth;
        weight_sum += weight;
        min = weight > 0 ? hw_min(depth, min) : min;
        max = weight > 0 ? hw_max(depth, max) : max;
    }
    *middle = (min + max) / 2;
    return sum / weight_sum;
}

/* Fits a plane to the nearby pixels on one side of `middle`, and returns its depth at (x, y). Pixels of the ramp count
 * only where the side has no others, as on a thin object. */
static float extrapolate_side(const Sharpener *sharpener, int x, int y, float middle, bool is_near) {
    constexpr double SLOPE_REGULARIZATION = 0.01;
    constexpr double MIN_FRACTION_OF_MEAN = 0.25; /* keeps geometry from becoming background */
    HwMatrix moments = {};
    HwVector sums = {};
    double background_weight = 0;
    Window window = create_window(sharpener, x, y, 4 * sharpener->radius);
    FOR_EACH_TAP(window, tap_x, tap_y) {
        size_t index = (size_t)tap_y * sharpener->width + tap_x;
        if ((sharpener->depth[index] > middle) != is_near)
            continue;
        HwVector basis = {1, (double)(tap_x - x) / sharpener->radius, (double)(tap_y - y) / sharpener->radius};
        HwVector weighted =
            hw_scale(basis, compute_tap_weight(&window, tap_x, tap_y) * (sharpener->is_ramp[index] ? RAMP_WEIGHT : 1));
        for (int k = 0; k < 3; k++)
            moments.row[k] = hw_add(moments.row[k], hw_scale(weighted, hw_get_component(basis, k)));
        sums = hw_add(sums, hw_scale(weighted, sharpener->depth[index]));
        background_weight += sharpener->depth[index] == 0 ? weighted.x : 0;
    }
    double weight_sum = moments.row[0].x;
    if (weight_sum == 0)
        return get_depth(sharpener, x, y);
    if (background_weight > weight_sum / 2)
        return 0;
    moments.row[1].y += SLOPE_REGULARIZATION * weight_sum;
    moments.row[2].z += SLOPE_REGULARIZATION * weight_sum;
    double mean = sums.x / weight_sum, distance = fabs(mean - middle);
    /* Cramer's rule; the matrix is symmetric. */
    double depth = hw_determinant((HwMatrix){{sums, moments.row[1], moments.row[2]}}) / hw_determinant(moments);
    return (float)CLAMP(depth, MAX(mean - distance, mean * MIN_FRACTION_OF_MEAN), mean + distance);
}

void hw_sharpen_depth(const HwConversion *conversion, HwPassReader *reader, float *inverse_depth) {
    int width = conversion->size.width, height = conversion->size.height;
    size_t pixel_count = (size_t)width * height;
    g_autofree float *original = g_memdup2(inverse_depth, pixel_count * sizeof *inverse_depth);
    g_autofree uint8_t *bytes = g_malloc0_n(pixel_count, 4);
    Sharpener sharpener = {width,    height, MAX(height / RADII_PER_HEIGHT, MIN_RADIUS),
                           original, bytes,  bytes + pixel_count};
    if (hw_uses_pass(conversion->parameters, HW_PASS_BEAUTY))
        read_guide(conversion, reader, sharpener.guide);
    mark_ramps(&sharpener);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            if (!sharpener.is_ramp[(size_t)y * width + x])
                continue;
            float middle, guided = compute_guided_depth(&sharpener, x, y, &middle);
            inverse_depth[(size_t)y * width + x] = extrapolate_side(&sharpener, x, y, middle, guided > middle);
        }
}
