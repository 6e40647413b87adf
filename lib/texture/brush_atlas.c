#include "texture/brush_atlas.h"

#include "core/simd.h"

#include <math.h>

constexpr int ATLAS_SIZE = 512;
constexpr int BRISTLE_COUNT = 64;
/* Narrower strokes read the edge noise at twice the frequency. */
constexpr float WIDE_STROKE_WIDTH = 60;

typedef struct {
    int cluster_count, strokes_per_cluster;
    float length, width; /* in texels */
    float max_angle;     /* from the x axis, in radians */
    float edge_noise;    /* its amplitude, as a fraction of the width */
    float dryness;       /* the fraction of the tail that breaks into bristle marks */
} Brush;

static const Brush BRUSHES[] = {
    {.cluster_count = 9, .strokes_per_cluster = 1, .length = 230, .width = 105, .max_angle = 0.5F, .edge_noise = 0.55F},
    {.cluster_count = 11,
     .strokes_per_cluster = 2,
     .length = 210,
     .width = 30,
     .max_angle = 0.16F,
     .edge_noise = 0.3F,
     .dryness = 0.9F},
    {.cluster_count = 13,
     .strokes_per_cluster = 4,
     .length = 50,
     .width = 17,
     .max_angle = 0.4F,
     .edge_noise = 0.35F,
     .dryness = 0.25F},
    {.cluster_count = 12, .strokes_per_cluster = 7, .length = 6, .width = 5, .max_angle = 1.5F, .edge_noise = 0.2F},
};

typedef struct {
    float x, y, angle, length, width, bow, opacity;
} Stroke;

static float get_random_float(GRand *random, float min, float max) {
    return (float)g_rand_double_range(random, min, max);
}

static float interpolate_hermite(float a, float b, float t) {
    return a + (b - a) * t * t * (3 - 2 * t);
}

/* Interpolates each row of lattice values once, then the texel rows between those. */
static void add_noise_octave(float *noise, int cell_count, float amplitude, GRand *random) {
    g_autofree float *lattice_rows = g_new(float, (size_t)cell_count *ATLAS_SIZE);
    int cell_size = ATLAS_SIZE / cell_count;
    for (int row = 0; row < cell_count; row++) {
        float first = get_random_float(random, -amplitude, amplitude), left = first;
        for (int cell = 0; cell < cell_count; cell++) {
            float right = cell + 1 < cell_count ? get_random_float(random, -amplitude, amplitude) : first;
            for (int x = 0; x < cell_size; x++)
                lattice_rows[row * ATLAS_SIZE + cell * cell_size + x] =
                    interpolate_hermite(left, right, (float)x / (float)cell_size);
            left = right;
        }
    }
    for (int y = 0; y < ATLAS_SIZE; y++) {
        const float *top = lattice_rows + (size_t)(y / cell_size) * ATLAS_SIZE;
        const float *bottom = lattice_rows + (size_t)((y / cell_size + 1) % cell_count) * ATLAS_SIZE;
        for (int x = 0; x < ATLAS_SIZE; x++)
            noise[y * ATLAS_SIZE + x] +=
                interpolate_hermite(top[x], bottom[x], (float)(y % cell_size) / (float)cell_size);
    }
}

/* Tiling fractal value noise, within about -1 to 1. */
static float *create_noise(GRand *random) {
    constexpr float PERSISTENCE = 0.52F;
    float *noise = g_new0(float, (size_t)ATLAS_SIZE *ATLAS_SIZE), amplitude = 0.7F;
    for (int cell_count = 8; cell_count <= 128; cell_count *= 2, amplitude *= PERSISTENCE)
        add_noise_octave(noise, cell_count, amplitude, random);
    return noise;
}

static int get_wrapped_index(int x, int y) {
    return (y & (ATLAS_SIZE - 1)) * ATLAS_SIZE + (x & (ATLAS_SIZE - 1));
}

/* A stroke has a round start, a darker edge, and a tail that narrows and fades. */
static void draw_stroke(const Brush *brush, const Stroke *stroke, const float *noise, GRand *random, uint8_t *channel) {
    float bristles[BRISTLE_COUNT + 1];
    for (int i = 0; i <= BRISTLE_COUNT; i++)
        bristles[i] = get_random_float(random, 0, 1);
    int noise_offset = g_rand_int_range(random, 0, ATLAS_SIZE), frequency = stroke->width < WIDE_STROKE_WIDTH ? 2 : 1;
    float dx = cosf(stroke->angle), dy = sinf(stroke->angle), half_width = 0.5F * stroke->width;
    float major_radius = 0.5F * stroke->length * (1 + 0.5F * brush->edge_noise) + 2;
    float minor_radius = half_width * (1 + 1.2F * brush->edge_noise) + fabsf(stroke->bow) + 2;
    int radius_x = (int)(fabsf(dx) * major_radius + fabsf(dy) * minor_radius);
    int radius_y = (int)(fabsf(dy) * major_radius + fabsf(dx) * minor_radius);
    for (int y = -radius_y; y <= radius_y; y++)
        for (int x = -radius_x; x <= radius_x; x++) {
            /* u runs from -1 to 1 along the stroke, and v from -1 to 1 across it. */
            float u = ((float)x * dx + (float)y * dy) * 2 / stroke->length;
            float axis_distance = (float)y * dx - (float)x * dy - stroke->bow * u * u;
            float v = axis_distance / (half_width * MAX(0.9F - 0.22F * u, 0.3F));
            float edge_noise = noise[get_wrapped_index(frequency * x + noise_offset, frequency * y + 3 * noise_offset)];
            float radius = sqrtf(v * v + u * u * (0.4F + 0.6F * u * u));
            float edge_distance = half_width * (1 - radius + brush->edge_noise * edge_noise); /* positive inside */
            if (edge_distance <= -0.5F)
                continue;

            float bristle_position = hw_clamp(0.4F * axis_distance + 0.5F * BRISTLE_COUNT, 0, BRISTLE_COUNT - 1);
            int index = (int)bristle_position;
            float bristle = interpolate_hermite(bristles[index], bristles[index + 1], bristle_position - (float)index);
            float contact =
                hw_clamp(5 * (bristle + 0.35F * edge_noise + 0.25F - brush->dryness * (0.35F + 0.75F * u)), 0, 1);
            float density_noise = noise[get_wrapped_index(x + 5 * noise_offset, y + noise_offset)];
            float density = hw_clamp(0.55F - 0.3F * u + 0.4F * density_noise, 0, 1);
            float rim = 1 / (1 + 0.3F * MAX(edge_distance, 0));
            float alpha = stroke->opacity * hw_clamp(edge_distance + 0.5F, 0, 1) * contact * density * (1 + 0.6F * rim);
            uint8_t *texel = &channel[4 * (size_t)get_wrapped_index((int)stroke->x + x, (int)stroke->y + y)];
            *texel += (uint8_t)((float)(UINT8_MAX - *texel) * hw_clamp(alpha, 0, 1));
        }
}

static void draw_cluster(const Brush *brush, int index, const float *noise, GRand *random, uint8_t *channel) {
    /* The R2 low-discrepancy sequence, with jitter. */
    float x = ATLAS_SIZE * (0.7549F * (float)index + get_random_float(random, 0, 0.15F) + 1);
    float y = ATLAS_SIZE * (0.5698F * (float)index + get_random_float(random, 0, 0.15F) + 1);
    float angle = get_random_float(random, -brush->max_angle, brush->max_angle), spread = MAX(brush->width * 1.3F, 24);
    for (int i = 0; i < brush->strokes_per_cluster; i++) {
        float scale = get_random_float(random, 0.55F, 1.3F);
        Stroke stroke = {.width = brush->width * scale};
        stroke.x = x + get_random_float(random, -1.5F, 1.5F) * spread;
        stroke.y = y + get_random_float(random, -1, 1) * spread;
        stroke.angle = angle + get_random_float(random, -0.3F, 0.3F) * brush->max_angle;
        stroke.length = brush->length * scale * get_random_float(random, 0.8F, 1.2F);
        stroke.bow = stroke.length * get_random_float(random, -0.06F, 0.06F);
        stroke.opacity = get_random_float(random, 0.6F, 1);
        draw_stroke(brush, &stroke, noise, random, channel);
    }
}

HwTexture *hw_create_brush_atlas(void) {
    HwTexture *texture = hw_create_texture(ATLAS_SIZE, ATLAS_SIZE, 1);
    uint8_t *texels = hw_add_texture_level(texture);
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autofree float *noise = create_noise(random);
    for (size_t channel = 0; channel < G_N_ELEMENTS(BRUSHES); channel++)
        for (int i = 0; i < BRUSHES[channel].cluster_count; i++)
            draw_cluster(&BRUSHES[channel], i, noise, random, texels + channel);
    return texture;
}
