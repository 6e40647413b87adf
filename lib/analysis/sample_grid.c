#include "analysis/sample_grid.h"

#include <string.h>

constexpr int MAX_COLUMN_COUNT = 128;
constexpr int MIN_ROW_COUNT = 32;
constexpr int STENCIL_RADII_PER_WIDTH = 320;
constexpr int MIN_COARSE_ROW_COUNT = 8;
constexpr int ZIP_CHUNK_ROWS = 16;

HwSampleGrid *hw_create_sample_grid(int width, int height, double pixel_aspect_ratio, bool is_coarse) {
    int radius = CLAMP(width / STENCIL_RADII_PER_WIDTH, 1, ZIP_CHUNK_ROWS / 2 - 1);
    HwSampleGrid *grid = g_new(HwSampleGrid, 1);
    *grid =
        (HwSampleGrid){.image_width = width,
                       .pixels_per_unit = {width, width * pixel_aspect_ratio},
                       .origin = {radius, radius},
                       .spacing = {(width + MAX_COLUMN_COUNT - 1) / MAX_COLUMN_COUNT, MAX(height / MIN_ROW_COUNT, 1)},
                       .stencil_radius = radius};
    g_mutex_init(&grid->mutex);
    if (is_coarse && height >= MIN_COARSE_ROW_COUNT * 2 * ZIP_CHUNK_ROWS)
        grid->spacing[1] = height / MIN_COARSE_ROW_COUNT;
    /* Keep each stencil within one EXR chunk, so that the other chunks need no decompression. */
    if (grid->spacing[1] >= ZIP_CHUNK_ROWS) {
        grid->spacing[1] -= grid->spacing[1] % ZIP_CHUNK_ROWS;
        int skipped_chunk_count = is_coarse ? grid->spacing[1] / ZIP_CHUNK_ROWS / 2 : 0;
        grid->origin[1] = skipped_chunk_count * ZIP_CHUNK_ROWS + ZIP_CHUNK_ROWS / 2;
    }
    grid->column_count = MAX(width - grid->origin[0] - radius + grid->spacing[0] - 1, 0) / grid->spacing[0];
    grid->row_count = MAX(height - grid->origin[1] - radius + grid->spacing[1] - 1, 0) / grid->spacing[1];
    grid->samples = g_new0(HwGridSample, hw_count_samples(grid));
    for (int i = 0; i < hw_count_samples(grid); i++) {
        int x = grid->origin[0] + i % grid->column_count * grid->spacing[0];
        int y = grid->origin[1] + i / grid->column_count * grid->spacing[1];
        grid->samples[i].x = (float)((x + 0.5 - width / 2.0) / grid->pixels_per_unit[0]);
        grid->samples[i].y = (float)((y + 0.5 - height / 2.0) / grid->pixels_per_unit[1]);
    }
    return grid;
}

void hw_free_sample_grid(HwSampleGrid *grid) {
    if (!grid)
        return;
    g_mutex_clear(&grid->mutex);
    g_free(grid->samples);
    g_free(grid);
}

/* Returns the samples that are centered on image row `y`, or null. */
static HwGridSample *find_sample_row(const HwSampleGrid *grid, int y) {
    int offset = y - grid->origin[1], row = offset / grid->spacing[1];
    bool is_on_grid = offset >= 0 && offset % grid->spacing[1] == 0 && row < grid->row_count;
    return is_on_grid && grid->samples ? grid->samples + (size_t)row * grid->column_count : nullptr;
}

bool hw_is_sampled_row(const HwSampleGrid *grid, int y) {
    return find_sample_row(grid, y) || find_sample_row(grid, y - grid->stencil_radius) ||
           find_sample_row(grid, y + grid->stencil_radius);
}

bool hw_is_center_row(const HwSampleGrid *grid, int y) {
    return find_sample_row(grid, y) != nullptr;
}

void hw_record_sample_row(HwSampleGrid *grid, HwSampledChannel channel, int y, const float *row) {
    static const int offsets[HW_STENCIL_SIZE][2] = {
        [HW_LEFT] = {-1, 0}, [HW_RIGHT] = {1, 0}, [HW_ABOVE] = {0, -1}, [HW_BELOW] = {0, 1}};
    if (!hw_is_sampled_row(grid, y))
        return;
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&grid->mutex);
    bool is_stencil_channel = channel < HW_STENCIL_CHANNEL_COUNT;
    for (int pixel = 0; pixel < (is_stencil_channel ? HW_STENCIL_SIZE : 1); pixel++) {
        HwGridSample *samples = find_sample_row(grid, y - offsets[pixel][1] * grid->stencil_radius);
        for (int i = 0; samples && i < grid->column_count; i++) {
            int x = grid->origin[0] + i * grid->spacing[0], run_start = x - HW_DEPTH_RUN_LENGTH / 2;
            float value = row[x + offsets[pixel][0] * grid->stencil_radius];
            if (channel == HW_SAMPLED_DEPTH && pixel == HW_CENTER && run_start >= 0 &&
                run_start + HW_DEPTH_RUN_LENGTH <= grid->image_width)
                memcpy(samples[i].depth_run, row + run_start, sizeof samples[i].depth_run);
            if (is_stencil_channel)
                samples[i].stencil[pixel][channel] = value;
            else
                samples[i].center[channel - HW_STENCIL_CHANNEL_COUNT] = fmaxf(value, 0);
        }
    }
}
