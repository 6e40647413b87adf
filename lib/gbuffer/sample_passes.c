#include "gbuffer/sample_passes.h"

#include "core/parallel_for.h"

/* Detection samples the passes up to HW_PASS_BEAUTY. Those from HW_PASS_ALBEDO on are colors. */
constexpr int SAMPLED_PASS_COUNT = HW_PASS_BEAUTY + 1;

static const HwSampledChannel FIRST_SAMPLED_CHANNELS[SAMPLED_PASS_COUNT] = {
    [HW_PASS_NORMAL] = HW_SAMPLED_NORMAL, [HW_PASS_DEPTH] = HW_SAMPLED_DEPTH, [HW_PASS_POSITION] = HW_SAMPLED_POSITION,
    [HW_PASS_ALBEDO] = HW_SAMPLED_ALBEDO, [HW_PASS_LIGHT] = HW_SAMPLED_LIGHT, [HW_PASS_INDIRECT] = HW_SAMPLED_INDIRECT,
    [HW_PASS_BEAUTY] = HW_SAMPLED_BEAUTY,
};

static HwSampledChannel get_sampled_channel(HwPass pass, int component) {
    if (component == HW_ALPHA)
        return HW_SAMPLED_ALPHA;
    if (pass == HW_PASS_DEPTH && component > 0)
        return component == 1 ? HW_SAMPLED_DEPTH_GREEN : HW_SAMPLED_DEPTH_BLUE;
    return FIRST_SAMPLED_CHANNELS[pass] + component;
}

void hw_read_and_sample_channel(const HwConversion *conversion, HwPassReader *reader, HwPass pass, int component, int y,
                                float *values) {
    hw_read_pass_row(reader, &conversion->passes[pass], component, y, values);
    if (conversion->sample_grid)
        hw_record_sample_row(conversion->sample_grid, get_sampled_channel(pass, component), y, values);
}

void hw_read_and_sample_color(const HwConversion *conversion, HwPassReader *reader, HwPass pass, int y,
                              float *const values[3]) {
    hw_read_color_row(reader, &conversion->passes[pass], y, values);
    /* A conversion samples only for the camera fit, which needs no colors. */
    for (int i = 0; i < 3 && !conversion->parameters; i++)
        hw_record_sample_row(conversion->sample_grid, FIRST_SAMPLED_CHANNELS[pass] + i, y, values[i]);
}

void hw_sample_detection_channels(const HwConversion *conversion, HwPassReader *reader, int y, float *scratch) {
    if (!conversion->sample_grid || !hw_is_sampled_row(conversion->sample_grid, y))
        return;
    for (int i = 0; i < 3 && conversion->passes[HW_PASS_POSITION].image; i++)
        hw_read_and_sample_channel(conversion, reader, HW_PASS_POSITION, i, y, scratch);
}

bool hw_can_sample_while_converting(const HwConversion *conversion) {
    return conversion->crop.height == conversion->size.height && !hw_needs_depth_buffer(conversion->parameters);
}

static void sample_row(const HwConversion *conversion, HwPassReader *reader, int y, float *const scratch[3]) {
    const HwChannelBinding *passes = conversion->passes;
    for (int i = 0; i < 3 && passes[HW_PASS_NORMAL].image; i++)
        hw_read_and_sample_channel(conversion, reader, HW_PASS_NORMAL, i, y, scratch[0]);
    const HwChannelBinding *depth = &passes[HW_PASS_DEPTH];
    for (int i = 0; i < 3 && depth->image && (i == 0 || depth->channels[i] != depth->channels[0]); i++)
        hw_read_and_sample_channel(conversion, reader, HW_PASS_DEPTH, i, y, scratch[0]);
    hw_sample_detection_channels(conversion, reader, y, scratch[0]);
    if (!hw_is_center_row(conversion->sample_grid, y))
        return;
    for (int pass = HW_PASS_ALBEDO; pass < SAMPLED_PASS_COUNT; pass++)
        if (passes[pass].image)
            hw_read_and_sample_color(conversion, reader, pass, y, scratch);
    if (passes[HW_PASS_BEAUTY].image)
        hw_read_and_sample_channel(conversion, reader, HW_PASS_BEAUTY, HW_ALPHA, y, scratch[0]);
}

typedef struct {
    const HwConversion *conversion;
    const GPtrArray *bindings;
} SamplingTask;

static void sample_rows(HwWorker *worker, const void *data, GError **error) {
    const SamplingTask *task = data;
    g_autoptr(HwPassReader) reader = hw_create_pass_reader(task->bindings);
    g_autoptr(HwRow) row = hw_create_row(task->conversion->size.width, 0);
    for (int y; hw_check_pass_reader(reader, error) && (y = hw_get_next_index(worker)) >= 0;)
        if (hw_is_sampled_row(task->conversion->sample_grid, y))
            sample_row(task->conversion, reader, y, row->scratch);
}

bool hw_fill_sample_grid(const HwConversion *conversion, int thread_count, GError **error) {
    g_autoptr(GPtrArray) bindings = g_ptr_array_new();
    for (int pass = 0; pass < SAMPLED_PASS_COUNT; pass++)
        if (conversion->passes[pass].image)
            g_ptr_array_add(bindings, (void *)&conversion->passes[pass]);
    return hw_load_bound_images(bindings, thread_count, error) &&
           hw_run_parallel_for(sample_rows, &(SamplingTask){conversion, bindings}, conversion->size.height,
                               HW_MIN_ROWS_PER_RANGE, thread_count, error);
}
