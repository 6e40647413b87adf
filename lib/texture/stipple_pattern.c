/* Mitchell's best-candidate sampling, with a few relaxation steps for each new dot. */
#include "texture/stipple_pattern.h"

#include <math.h>

constexpr int TEXTURE_SIZE = 256;
constexpr int UNITS_PER_TEXEL = 16;
constexpr int PERIOD = TEXTURE_SIZE * UNITS_PER_TEXEL;
constexpr int DOT_COUNT = 16384;
constexpr int DENSITY_LEVEL_COUNT = 8;
constexpr int DOTS_PER_TEXEL = 4;
constexpr size_t LAYER_BYTES = DOTS_PER_TEXEL * (size_t)TEXTURE_SIZE * TEXTURE_SIZE;
constexpr int CANDIDATE_COUNT = 7;
constexpr int RELAXATION_STEP_COUNT = 3;
constexpr float RELAXATION_RATE = 0.7F;
/* The mean number of dots within a texel's search radius. */
constexpr float MEAN_NEIGHBOR_COUNT = 3.9F;

typedef struct {
    int x, y;
} Dot;

/* A spatial index with at most one dot per cell. */
typedef struct {
    int size, cell_size;
    Dot *cells; /* x is negative in an empty cell */
} Grid;

/* Returns the shortest offset on the torus. */
static int wrap_offset(int offset) {
    return ((offset + PERIOD / 2) & (PERIOD - 1)) - PERIOD / 2;
}

static Dot *get_cell(const Grid *grid, Dot dot) {
    return &grid->cells[dot.y / grid->cell_size * grid->size + dot.x / grid->cell_size];
}

/* Returns the repulsion energy of `dot` from the dots within `radius`, and sets the force on it. */
static float compute_repulsion(const Grid *grid, Dot dot, float radius, float force[2]) {
    float energy = 0, inverse_squared_radius = 1 / (radius * radius);
    int column = dot.x / grid->cell_size, row = dot.y / grid->cell_size, mask = grid->size - 1;
    int cell_radius = (int)(radius / (float)grid->cell_size + 0.75F);
    force[0] = force[1] = 0;
    for (int y = row - cell_radius; y <= row + cell_radius; y++)
        for (int x = column - cell_radius; x <= column + cell_radius; x++) {
            Dot other = grid->cells[(y & mask) * grid->size + (x & mask)];
            float dx = (float)wrap_offset(dot.x - other.x), dy = (float)wrap_offset(dot.y - other.y);
            float weight = other.x < 0 ? 0 : MAX(1 - (dx * dx + dy * dy) * inverse_squared_radius, 0);
            energy += weight * weight * weight;
            force[0] += weight * weight * dx;
            force[1] += weight * weight * dy;
        }
    return energy;
}

static Dot find_next_dot(const Grid *grid, float radius, GRand *random) {
    Dot best = {};
    float min_energy = INFINITY, force[2];
    for (int candidate_count = 0; candidate_count < CANDIDATE_COUNT;) {
        uint32_t bits = g_rand_int(random);
        Dot candidate = {(int)(bits % PERIOD), (int)(bits / PERIOD % PERIOD)};
        if (get_cell(grid, candidate)->x >= 0)
            continue;
        candidate_count++;
        float energy = compute_repulsion(grid, candidate, radius, force);
        if (energy < min_energy) {
            min_energy = energy;
            best = candidate;
        }
    }
    for (int i = 0; i < RELAXATION_STEP_COUNT; i++) {
        compute_repulsion(grid, best, radius, force);
        best = (Dot){(best.x + (int)(RELAXATION_RATE * force[0])) & (PERIOD - 1),
                     (best.y + (int)(RELAXATION_RATE * force[1])) & (PERIOD - 1)};
    }
    return best;
}

static void generate_dots(Dot *dots) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree Dot *cells = g_new(Dot, (size_t)TEXTURE_SIZE * TEXTURE_SIZE);
    Grid grid = {1, PERIOD, cells};
    for (int count = 0; count < DOT_COUNT; count++) {
        if (count == 0 || 2 * count >= grid.size * grid.size) {
            grid.size *= 2;
            grid.cell_size /= 2;
            memset(cells, 0xFF, sizeof(Dot) * grid.size * grid.size);
            for (int i = 0; i < count; i++)
                *get_cell(&grid, dots[i]) = dots[i];
        }
        /* The radius is a little over the mean distance between dots. */
        dots[count] = find_next_dot(&grid, 1.15F * PERIOD / sqrtf((float)count + 8), random);
        *get_cell(&grid, dots[count]) = dots[count];
    }
}

/* Fills three layers from the first `dot_count` dots. */
static void fill_density_level(const Dot *dots, float dot_count, uint8_t *layers) {
    uint8_t *x_layer = layers, *y_layer = x_layer + LAYER_BYTES, *rank_layer = y_layer + LAYER_BYTES;
    g_autofree uint8_t *used_slot_counts = g_malloc0(LAYER_BYTES / DOTS_PER_TEXEL);
    memset(rank_layer, UINT8_MAX, LAYER_BYTES);
    int radius = (int)(PERIOD * sqrtf(MEAN_NEIGHBOR_COUNT / (float)G_PI / dot_count));
    int texel_radius = radius / UNITS_PER_TEXEL + 1;
    for (int rank = 0; rank < (int)dot_count; rank++) {
        int column = dots[rank].x / UNITS_PER_TEXEL, row = dots[rank].y / UNITS_PER_TEXEL;
        for (int y = row - texel_radius; y <= row + texel_radius; y++)
            for (int x = column - texel_radius; x <= column + texel_radius; x++) {
                int dx = dots[rank].x - x * UNITS_PER_TEXEL, dy = dots[rank].y - y * UNITS_PER_TEXEL;
                int center_dx = dx - UNITS_PER_TEXEL / 2, center_dy = dy - UNITS_PER_TEXEL / 2;
                int texel = (y & (TEXTURE_SIZE - 1)) * TEXTURE_SIZE + (x & (TEXTURE_SIZE - 1));
                if (center_dx * center_dx + center_dy * center_dy > radius * radius ||
                    used_slot_counts[texel] == DOTS_PER_TEXEL)
                    continue;
                int slot = DOTS_PER_TEXEL * texel + used_slot_counts[texel]++;
                x_layer[slot] = dx + 128;
                y_layer[slot] = dy + 128;
                rank_layer[slot] = (uint8_t)(UINT8_MAX * (float)rank / dot_count);
            }
    }
}

HwTexture *hw_create_stipple_pattern(void) {
    g_autofree Dot *dots = g_new(Dot, DOT_COUNT);
    generate_dots(dots);
    HwTexture *texture = hw_create_texture(TEXTURE_SIZE, TEXTURE_SIZE, 3 * DENSITY_LEVEL_COUNT);
    uint8_t *texels = hw_add_texture_level(texture);
    for (int level = 0; level < DENSITY_LEVEL_COUNT; level++)
        fill_density_level(dots, DOT_COUNT * exp2f(-0.5F * (float)level), texels + 3 * LAYER_BYTES * level);
    return texture;
}
