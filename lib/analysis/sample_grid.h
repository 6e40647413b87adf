/* A sparse regular grid of one frame's stored values. Detection reads no other pixels. */
#pragma once

#include "camera/camera_fit.h"

typedef enum : int {
    /* Recorded at every pixel of a sample's stencil. */
    HW_SAMPLED_DEPTH,
    HW_SAMPLED_NORMAL,
    HW_SAMPLED_POSITION = HW_SAMPLED_NORMAL + 3,
    HW_STENCIL_CHANNEL_COUNT = HW_SAMPLED_POSITION + 3,

    /* Recorded at its center only, and clamped to be at least 0. */
    HW_SAMPLED_ALPHA = HW_STENCIL_CHANNEL_COUNT,
    HW_SAMPLED_ALBEDO,
    HW_SAMPLED_LIGHT = HW_SAMPLED_ALBEDO + 3,
    HW_SAMPLED_INDIRECT = HW_SAMPLED_LIGHT + 3,
    HW_SAMPLED_BEAUTY = HW_SAMPLED_INDIRECT + 3,
    HW_SAMPLED_DEPTH_GREEN = HW_SAMPLED_BEAUTY + 3, /* these two stay 0 unless the depth pass has three channels */
    HW_SAMPLED_DEPTH_BLUE,
    HW_SAMPLED_CHANNEL_COUNT,
} HwSampledChannel;

constexpr int HW_DEPTH_RUN_LENGTH = 8;

typedef struct {
    float x, y; /* image coordinates; see camera/camera.h */
    float stencil[HW_STENCIL_SIZE][HW_STENCIL_CHANNEL_COUNT];
    float center[HW_SAMPLED_CHANNEL_COUNT - HW_STENCIL_CHANNEL_COUNT];
    float depth_run[HW_DEPTH_RUN_LENGTH]; /* adjacent pixels of the center's row; zeros at the image border */
} HwGridSample;

/* A zero-initialized grid is valid, and has no samples. Arrays of two are indexed by axis: x, y. */
typedef struct {
    int image_width;
    double pixels_per_unit[2]; /* pixels in one unit of image coordinates */
    int column_count, row_count;
    int origin[2], spacing[2], stencil_radius; /* in pixels */
    HwGridSample *samples;                     /* row by row */
    GMutex mutex;
} HwSampleGrid;

/* A coarse grid has about a quarter of the rows, and is up to that much faster to read. */
HwSampleGrid *hw_create_sample_grid(int width, int height, double pixel_aspect_ratio, bool is_coarse);
void hw_free_sample_grid(HwSampleGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwSampleGrid, hw_free_sample_grid)

/* Whether any stencil touches image row `y`. */
bool hw_is_sampled_row(const HwSampleGrid *grid, int y);

/* Whether samples are centered on image row `y`. */
bool hw_is_center_row(const HwSampleGrid *grid, int y);

/* Copies the sampled pixels of one image row. Thread-safe and idempotent. */
void hw_record_sample_row(HwSampleGrid *grid, HwSampledChannel channel, int y, const float *row);

static inline int hw_count_samples(const HwSampleGrid *grid) {
    return grid->column_count * grid->row_count;
}

#define HW_FOR_EACH_SAMPLE(sample, grid)                                                                               \
    for (const HwGridSample *sample = (grid)->samples; sample && sample < (grid)->samples + hw_count_samples(grid);    \
         sample++)

static inline float hw_get_center_value(const HwGridSample *sample, HwSampledChannel channel) {
    return channel < HW_STENCIL_CHANNEL_COUNT ? sample->stencil[HW_CENTER][channel]
                                              : sample->center[channel - HW_STENCIL_CHANNEL_COUNT];
}

static inline double hw_get_sample_depth(const HwGridSample *sample, HwStencilPixel pixel) {
    return sample->stencil[pixel][HW_SAMPLED_DEPTH];
}
