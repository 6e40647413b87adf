/* Colors are binned in a 3D histogram. The cluster with the largest squared error is split at its mean, along the axis
 * of largest variance, until the palette is full. Lloyd iterations (k-means) then refine it. */
#include "output/palette.h"

#include <math.h>

constexpr int BIN_BITS = 6; /* per channel */
constexpr int BIN_COUNT = 1 << 3 * BIN_BITS;
constexpr int LLOYD_ITERATIONS = 3;
/* The palette is rebuilt when its mean squared error exceeds the initial one by this factor, plus this margin. */
constexpr double REBUILD_ERROR_FACTOR = 1.5;
constexpr double REBUILD_ERROR_MARGIN = 1;

typedef struct {
    double weight, sum[3];
} ColorSum;

/* A non-empty histogram bin. */
typedef struct {
    float color[3], weight;
    int bin;
} Sample;

typedef struct {
    Sample *samples;
    int sample_count, split_axis;
    double mean[3], squared_error;
} Cluster;

struct HwPalette {
    ColorSum histogram[BIN_COUNT];
    int16_t color_index_cache[BIN_COUNT]; /* -1 until it is looked up */
    float colors[HW_MAX_PALETTE_COLORS][3];
    int color_count, max_color_count;
    double initial_error; /* the mean squared error on the frame that the palette was built from */
    uint32_t generation;
};

HwPalette *hw_create_palette(int max_color_count) {
    HwPalette *palette = g_new0(HwPalette, 1);
    palette->max_color_count = max_color_count;
    return palette;
}

static int compute_bin(const uint8_t *pixel) {
    constexpr int SHIFT = 8 - BIN_BITS;
    return pixel[0] >> SHIFT << 2 * BIN_BITS | pixel[1] >> SHIFT << BIN_BITS | pixel[2] >> SHIFT;
}

/* Returns an array of Sample, and leaves the histogram cleared. */
static GArray *collect_samples(HwPalette *palette, const HwImage *image) {
    for (int y = 0; y < image->height; y++) {
        const uint8_t *pixel = image->data[0] + (size_t)y * image->stride[0];
        for (int x = 0; x < image->width; x++, pixel += 4) {
            ColorSum *total = &palette->histogram[compute_bin(pixel)];
            total->weight++;
            for (int channel = 0; channel < 3; channel++)
                total->sum[channel] += pixel[channel];
        }
    }
    GArray *samples = g_array_new(false, false, sizeof(Sample));
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        ColorSum *total = &palette->histogram[bin];
        if (total->weight == 0)
            continue;
        Sample sample = {.weight = (float)total->weight, .bin = bin};
        for (int channel = 0; channel < 3; channel++)
            sample.color[channel] = (float)(total->sum[channel] / total->weight);
        g_array_append_val(samples, sample);
        *total = (ColorSum){};
    }
    return samples;
}

static Cluster create_cluster(Sample *samples, int sample_count) {
    Cluster cluster = {samples, sample_count};
    double max_channel_error = 0;
    for (int channel = 0; channel < 3; channel++) {
        double weight = 0, sum = 0, square_sum = 0;
        for (int i = 0; i < sample_count; i++) {
            double value = samples[i].color[channel];
            weight += samples[i].weight;
            sum += samples[i].weight * value;
            square_sum += samples[i].weight * value * value;
        }
        cluster.mean[channel] = sum / weight;
        double channel_error = sample_count > 1 ? square_sum - sum * cluster.mean[channel] : 0;
        cluster.squared_error += channel_error;
        if (channel_error > max_channel_error) {
            max_channel_error = channel_error;
            cluster.split_axis = channel;
        }
    }
    return cluster;
}

/* Keeps the samples below the mean in `cluster`, and returns the others. */
static Cluster split_cluster(Cluster *cluster) {
    Cluster parent = *cluster;
    int lower_count = 0;
    for (int i = 0; i < parent.sample_count; i++) {
        Sample sample = parent.samples[i];
        if (sample.color[parent.split_axis] < parent.mean[parent.split_axis]) {
            parent.samples[i] = parent.samples[lower_count];
            parent.samples[lower_count++] = sample;
        }
    }
    lower_count = CLAMP(lower_count, 1, parent.sample_count - 1);
    *cluster = create_cluster(parent.samples, lower_count);
    return create_cluster(parent.samples + lower_count, parent.sample_count - lower_count);
}

static float compute_squared_distance(const float a[3], const float b[3]) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

static int find_nearest_color(const HwPalette *palette, const float color[3]) {
    int nearest_index = 0;
    float min_distance = INFINITY;
    for (int i = 0; i < palette->color_count; i++) {
        float distance = compute_squared_distance(palette->colors[i], color);
        if (distance < min_distance) {
            min_distance = distance;
            nearest_index = i;
        }
    }
    return nearest_index;
}

/* Fills the cache for the samples' bins, and returns the mean squared error. */
static double assign_samples(HwPalette *palette, const GArray *samples) {
    double squared_error = 0, weight = 0;
    for (unsigned i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        int16_t *index = &palette->color_index_cache[sample->bin];
        if (*index < 0)
            *index = (int16_t)find_nearest_color(palette, sample->color);
        squared_error += sample->weight * compute_squared_distance(palette->colors[*index], sample->color);
        weight += sample->weight;
    }
    return squared_error / weight;
}

static void run_lloyd_iteration(HwPalette *palette, const GArray *samples) {
    ColorSum totals[HW_MAX_PALETTE_COLORS] = {};
    for (unsigned i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        ColorSum *total = &totals[find_nearest_color(palette, sample->color)];
        total->weight += sample->weight;
        for (int channel = 0; channel < 3; channel++)
            total->sum[channel] += sample->weight * sample->color[channel];
    }
    for (int i = 0; i < palette->color_count; i++)
        for (int channel = 0; channel < 3 && totals[i].weight > 0; channel++)
            palette->colors[i][channel] = (float)round(totals[i].sum[channel] / totals[i].weight);
}

static void build_palette(HwPalette *palette, GArray *samples) {
    Cluster clusters[HW_MAX_PALETTE_COLORS];
    clusters[0] = create_cluster(&g_array_index(samples, Sample, 0), (int)samples->len);
    for (palette->color_count = 1; palette->color_count < palette->max_color_count; palette->color_count++) {
        Cluster *worst = clusters;
        for (int i = 1; i < palette->color_count; i++)
            if (clusters[i].squared_error > worst->squared_error)
                worst = &clusters[i];
        if (worst->squared_error <= 0)
            break;
        clusters[palette->color_count] = split_cluster(worst);
    }
    for (int i = 0; i < palette->color_count; i++)
        for (int channel = 0; channel < 3; channel++)
            palette->colors[i][channel] = (float)clusters[i].mean[channel];
    for (int i = 0; i < LLOYD_ITERATIONS; i++)
        run_lloyd_iteration(palette, samples);
    memset(palette->color_index_cache, -1, sizeof palette->color_index_cache);
    palette->initial_error = assign_samples(palette, samples);
    palette->generation++;
}

void hw_map_to_palette(HwPalette *palette, const HwImage *image, AVFrame *frame) {
    g_autoptr(GArray) samples = collect_samples(palette, image);
    if (palette->color_count == 0 ||
        assign_samples(palette, samples) > REBUILD_ERROR_FACTOR * palette->initial_error + REBUILD_ERROR_MARGIN)
        build_palette(palette, samples);

    uint32_t *argb_entries = (uint32_t *)frame->data[1];
    for (int i = 0; i < HW_MAX_PALETTE_COLORS; i++) {
        const float *color = palette->colors[MIN(i, palette->color_count - 1)];
        argb_entries[i] = 0xffU << 24 | (uint32_t)color[0] << 16 | (uint32_t)color[1] << 8 | (uint32_t)color[2];
    }
    /* Makes each palette unique. FFmpeg diffs a frame's indices against the previous frame's whenever its palette
     * equals the first one, even if the previous frame used another. */
    argb_entries[HW_MAX_PALETTE_COLORS] = palette->generation;

    for (int y = 0; y < image->height; y++) {
        const uint8_t *pixel = image->data[0] + (size_t)y * image->stride[0];
        uint8_t *indices = frame->data[0] + (size_t)y * frame->linesize[0];
        for (int x = 0; x < image->width; x++, pixel += 4)
            indices[x] = (uint8_t)palette->color_index_cache[compute_bin(pixel)];
    }
}

void hw_free_palette(HwPalette *palette) {
    g_free(palette);
}
