/* Each stroke direction has one unbounded sequence of strokes. Every tone and mip level draws a prefix of it, so all of
 * them nest. The strokes lie end to end on tracks: lines that wrap around the tile until they close. Each generation of
 * tracks bisects the gaps between the earlier ones. */
#include "texture/tonal_art_map.h"

#include "core/simd.h"

#include <math.h>

constexpr int MAX_TRACK_TILES = 48;
constexpr int MAX_FIRST_TRACK_COUNT = 24;
constexpr double MAX_DIRECTION_ERROR = 0.01; /* in radians */
constexpr double MEAN_TAPER = 0.78;          /* a stroke's mean width over its full width */
constexpr int TEXEL_BYTES = 4;

/* Positions and lengths are in pixels of the largest level. */
typedef struct {
    float x, y;   /* the center */
    float dx, dy; /* the direction */
    float length, width;
    float bow, s_curve; /* the quadratic and cubic deviations from a straight line */
    float opacity;
    float sort_key; /* within its generation */
} Stroke;

/* One mip level while it is drawn. */
typedef struct {
    int size;
    float scale;     /* relative to the largest level */
    uint8_t *pixels; /* 255 for bare paper */
    int64_t pixel_sum;
} Raster;

/* The strokes of one direction, generated on demand. */
typedef struct {
    const HwTonalArtMapSpec *spec;
    int tiles_x, tiles_y; /* that a track crosses before it closes */
    int first_track_count, track_count;
    GArray *strokes;
    GRand *random;
} StrokeSequence;

static float get_random_float(GRand *random, float min, float max) {
    return min + (max - min) * (float)g_rand_int(random) * 0x1p-32F;
}

/* For `x` > -32768; much faster than floorf. */
static int floor_to_int(float x) {
    return (int)(x + 32768.0F) - 32768;
}

static size_t get_wrapped_index(const Raster *raster, int x, int y) {
    return (size_t)(y & (raster->size - 1)) * raster->size + (x & (raster->size - 1));
}

/* `t` runs from -1 to 1 along the stroke. */
static float compute_deviation(const Stroke *stroke, float t) {
    return (stroke->bow + stroke->s_curve * t) * (1 - t * t) - 0.5F * stroke->bow;
}

/* Rises over the first tenth of the stroke, and falls over the last two fifths. */
static float compute_taper(float t) {
    float rise = hw_clamp(5 * (1 + t), 0, 1), fall = hw_clamp(1.25F * (1 - t), 0, 1);
    return rise * (2 - rise) * fall * (2 - fall);
}

/* Steps along the stroke's major axis, and fills an antialiased span on the minor axis at each step. */
static void draw_stroke(Raster *raster, const Stroke *stroke) {
    bool is_steep = fabsf(stroke->dy) > fabsf(stroke->dx);
    float major_center = raster->scale * (is_steep ? stroke->y : stroke->x);
    float minor_center = raster->scale * (is_steep ? stroke->x : stroke->y);
    float major_step = is_steep ? stroke->dy : stroke->dx, slope = (is_steep ? stroke->dx : stroke->dy) / major_step;
    float half_extent = 0.5F * raster->scale * stroke->length * major_step;
    float width_scale = 1 / fabsf(major_step), deviation_scale = (is_steep ? -1 : 1) / major_step;
    int last_major = floor_to_int(major_center + fabsf(half_extent));
    for (int major = floor_to_int(major_center - fabsf(half_extent)); major <= last_major; major++) {
        float offset = (float)major + 0.5F - major_center, t = hw_clamp(offset / half_extent, -1, 1);
        float center = minor_center + slope * offset + deviation_scale * raster->scale * compute_deviation(stroke, t);
        float taper = compute_taper(t), half_width = 0.5F * stroke->width * taper * width_scale;
        float opacity = stroke->opacity * (0.75F + 0.25F * taper);
        int last_minor = floor_to_int(center + half_width), ink_sum = 0;
        for (int minor = floor_to_int(center - half_width); minor <= last_minor; minor++) {
            float coverage = MIN((float)minor + 1, center + half_width) - MAX((float)minor, center - half_width);
            uint8_t *pixel =
                &raster->pixels[get_wrapped_index(raster, is_steep ? minor : major, is_steep ? major : minor)];
            int ink = (int)((float)*pixel * hw_clamp(coverage, 0, 1) * opacity + 0.5F);
            *pixel -= ink;
            ink_sum += ink;
        }
        raster->pixel_sum -= ink_sum;
    }
}

static StrokeSequence create_sequence(const HwTonalArtMapSpec *spec, double degrees, double first_coverage,
                                      uint32_t seed) {
    StrokeSequence sequence = {spec, .strokes = g_array_new(false, false, sizeof(Stroke)),
                               .random = g_rand_new_with_seed(seed)};
    double dx = cos(degrees * G_PI / 180), dy = -sin(degrees * G_PI / 180), major = MAX(fabs(dx), fabs(dy));
    for (int tile_count = 1; tile_count <= MAX_TRACK_TILES; tile_count++) {
        sequence.tiles_x = (int)lround(tile_count * dx / major);
        sequence.tiles_y = (int)lround(tile_count * dy / major);
        if (fabs(sequence.tiles_x * dy - sequence.tiles_y * dx) < MAX_DIRECTION_ERROR * tile_count)
            break;
    }
    /* A complete generation is the most even, so the lightest tone ends on one. */
    double track_count =
        first_coverage * spec->size / (MEAN_TAPER * spec->width * hypot(sequence.tiles_x, sequence.tiles_y));
    while (track_count >= MAX_FIRST_TRACK_COUNT)
        track_count /= 2;
    sequence.first_track_count = MAX((int)ceil(track_count), 1);
    return sequence;
}

/* `phase` is the track's offset, as a fraction of the distance between its own windings. */
static void add_track(StrokeSequence *sequence, double phase, int track_index) {
    const HwTonalArtMapSpec *spec = sequence->spec;
    GRand *random = sequence->random;
    double tile_count = hypot(sequence->tiles_x, sequence->tiles_y);
    double dx = sequence->tiles_x / tile_count, dy = sequence->tiles_y / tile_count;
    int stroke_count = MAX((int)lround(tile_count * spec->size / spec->length), 1);
    float pitch = (float)(tile_count * spec->size / stroke_count);
    float roughness = (float)spec->roughness, width = (float)spec->width;
    /* Irrational steps, here and in the sort key, spread any prefix of a generation evenly. */
    float stagger = 0.382F * (float)track_index + get_random_float(random, 0, 0.3F), start = 0;
    for (int i = 0; i < stroke_count; i++) {
        float end = (float)i + 1 + (i + 1 < stroke_count ? get_random_float(random, -0.25F, 0.25F) : 0);
        double along = pitch * (stagger + 0.5F * (start + end));
        double across = phase * spec->size / tile_count + roughness * width * get_random_float(random, -0.35F, 0.35F);
        float tilt = roughness * width * get_random_float(random, -1.3F, 1.3F) / pitch;
        Stroke stroke = {(float)fmod(along * dx - across * dy, spec->size),
                         (float)fmod(along * dy + across * dx, spec->size), (float)(dx - tilt * dy),
                         (float)(dy + tilt * dx)};
        stroke.length = pitch * (end - start) * (1 + roughness * get_random_float(random, -0.1F, 0.15F));
        stroke.width = width * (1 + roughness * get_random_float(random, -0.28F, 0.28F));
        stroke.bow = roughness * width * get_random_float(random, 0.1F, 0.9F);
        stroke.s_curve = roughness * width * get_random_float(random, -0.5F, 0.5F);
        stroke.opacity = 1 - roughness * get_random_float(random, 0, 0.15F);
        stroke.sort_key =
            fmodf(0.618F * (float)track_index + 0.414F * (float)i + get_random_float(random, 0, 0.25F), 1);
        g_array_append_val(sequence->strokes, stroke);
        start = end;
    }
}

static int compare_strokes(const void *a, const void *b) {
    const Stroke *first = a, *second = b;
    float difference = first->sort_key != second->sort_key ? first->sort_key - second->sort_key : first->x - second->x;
    return (difference > 0) - (difference < 0);
}

/* `index` is at most one past the last index that was requested. */
static const Stroke *get_stroke(StrokeSequence *sequence, unsigned index) {
    if (index == sequence->strokes->len) {
        int new_track_count = sequence->track_count ? sequence->track_count : sequence->first_track_count;
        for (int i = 0; i < new_track_count; i++)
            add_track(sequence, (i + (sequence->track_count ? 0.5 : 0)) / new_track_count, i);
        sequence->track_count += new_track_count;
        qsort(&g_array_index(sequence->strokes, Stroke, index), sequence->strokes->len - index, sizeof(Stroke),
              compare_strokes);
    }
    return &g_array_index(sequence->strokes, Stroke, index);
}

static size_t get_tone_offset(int size, int tone) {
    return tone < 4 ? (size_t)tone : TEXEL_BYTES * (size_t)size * size + tone - 3;
}

const uint8_t *hw_get_tone_texels(const HwTexture *map, int level, int tone) {
    const uint8_t *texels = g_bytes_get_data(map->levels->pdata[level], nullptr);
    return texels + get_tone_offset(map->width >> level, tone);
}

static void copy_to_channel(const Raster *raster, uint8_t *channel) {
    for (size_t i = 0, count = (size_t)raster->size * raster->size; i < count; i++)
        channel[TEXEL_BYTES * i] = raster->pixels[i];
}

static void add_averaged_level(HwTexture *map) {
    const uint8_t *source = hw_get_tone_texels(map, (int)map->levels->len - 1, 0);
    size_t size = map->width >> map->levels->len, source_stride = 2 * size * TEXEL_BYTES;
    uint8_t *output = hw_add_texture_level(map);
    for (size_t y = 0; y < size * map->depth; y++)
        for (size_t i = 0; i < TEXEL_BYTES * size; i++) {
            const uint8_t *top = source + 2 * y * source_stride + i / TEXEL_BYTES * 2 * TEXEL_BYTES + i % TEXEL_BYTES;
            const uint8_t *bottom = top + source_stride;
            /* Alternating the rounding keeps the mean. */
            *output++ = (top[0] + top[TEXEL_BYTES] + bottom[0] + bottom[TEXEL_BYTES] + 1 + (y & 1)) / 4;
        }
}

static void add_stroked_level(HwTexture *map, const HwTonalArtMapSpec *spec, StrokeSequence sequences[2]) {
    int size = spec->size >> map->levels->len;
    int64_t blank_sum = UINT8_MAX * (int64_t)size * size;
    g_autofree uint8_t *pixels = memset(g_malloc((size_t)size * size), UINT8_MAX, (size_t)size * size);
    Raster raster = {size, (float)size / (float)spec->size, pixels, blank_sum};
    uint8_t *texels = hw_add_texture_level(map);
    unsigned next_index[2] = {};
    for (int tone = 0; tone < spec->tone_count; tone++) {
        /* Stop within half a stroke of the target. */
        int64_t target_sum = (int64_t)((1 - spec->coverage[tone]) * (double)blank_sum), last_stroke_ink = 0;
        for (int count = 0; raster.pixel_sum - last_stroke_ink / 2 > target_sum; count++) {
            /* The darkest tones alternate between the two directions. */
            int direction = tone >= spec->uncrossed_tone_count && (tone < spec->uncrossed_tone_count + 2 || count % 2);
            int64_t previous_sum = raster.pixel_sum;
            draw_stroke(&raster, get_stroke(&sequences[direction], next_index[direction]++));
            last_stroke_ink = previous_sum - raster.pixel_sum;
        }
        copy_to_channel(&raster, texels + get_tone_offset(size, tone));
        if (tone == 3 && map->depth == 2)
            copy_to_channel(&raster, texels + get_tone_offset(size, 4) - 1);
    }
}

HwTexture *hw_create_tonal_art_map(const HwTonalArtMapSpec *spec) {
    const double *coverage = spec->coverage, *last_uncrossed = &coverage[spec->uncrossed_tone_count - 1];
    double first_cross_coverage = spec->uncrossed_tone_count < spec->tone_count
                                      ? (last_uncrossed[1] - last_uncrossed[0]) / (1 - last_uncrossed[0])
                                      : 0;
    StrokeSequence sequences[2] = {
        create_sequence(spec, spec->angle, coverage[0] > 0 ? coverage[0] : coverage[1], 2 * spec->seed),
        create_sequence(spec, spec->angle + spec->cross_angle, first_cross_coverage, 2 * spec->seed + 1)};
    HwTexture *map = hw_create_texture(spec->size, spec->size, spec->tone_count > 4 ? 2 : 1);
    for (int level = 0; level < spec->level_count; level++)
        if (spec->size >> level >= HW_TAM_MIN_STROKED_SIZE)
            add_stroked_level(map, spec, sequences);
        else
            add_averaged_level(map);
    for (int i = 0; i < 2; i++) {
        g_array_unref(sequences[i].strokes);
        g_rand_free(sequences[i].random);
    }
    return map;
}

/* At 1080 lines a map is shown at half size, which fits a CPU's cache. The device averages its mip levels, so that
 * hairlines fade in a small image. */
static const HwTonalArtMapSpec BUILTIN_SPEC = {
    .size = 512, .level_count = 1, .uncrossed_tone_count = 3, .width = 3.1, .cross_angle = 90};

static HwTexture *create_builtin_map(const double *coverage, int tone_count, double length, double roughness) {
    HwTonalArtMapSpec spec = BUILTIN_SPEC;
    memcpy(spec.coverage, coverage, tone_count * sizeof *coverage);
    spec.tone_count = tone_count;
    spec.length = length;
    spec.roughness = roughness;
    return hw_create_tonal_art_map(&spec);
}

HwTexture *hw_create_hatch_texture(void) {
    return create_builtin_map((double[]){0.085, 0.17, 0.335, 0.47, 0.6, 0.8}, 6, 170, 0.9);
}

HwTexture *hw_create_flicks_texture(void) {
    return create_builtin_map((double[]){0, 0.13, 0.26, 0.46}, 4, 128, 1.1);
}
