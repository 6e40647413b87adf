#include "gbuffer/convert.h"

#include "core/parallel_for.h"
#include "gbuffer/depth_buffer.h"
#include "gbuffer/pack.h"
#include "gbuffer/resample.h"
#include "gbuffer/row_pipeline.h"
#include "mask/rasterize.h"

typedef struct {
    const HwConversion *conversion;
    const GPtrArray *bindings;
    HwGBuffer *gbuffer;
} ConversionTask;

/* `is_consecutive` says that the pipeline has just produced the quad row before. */
static void copy_quad_row(const ConversionTask *task, HwRowPipeline *pipeline, int quad_y, bool is_consecutive) {
    const HwCrop *crop = &task->conversion->crop;
    int top_y = crop->y + 2 * quad_y, bottom_y = MIN(top_y + 1, crop->y + crop->height - 1);
    if (!is_consecutive)
        hw_seek_row_pipeline(pipeline, top_y);
    HwRow *top = hw_get_finished_row(pipeline, top_y);
    hw_pack_quad_row(task->gbuffer, quad_y, top, hw_get_finished_row(pipeline, bottom_y), crop->x);
}

static void produce_resampled_row(HwRowPipeline *pipeline, HwResampler *resampler, int y, bool is_consecutive,
                                  HwRow *output) {
    int first_y, last_y;
    hw_get_source_rows(resampler, y, &first_y, &last_y);
    if (!is_consecutive)
        hw_seek_row_pipeline(pipeline, first_y);
    for (int source_y = first_y; source_y <= last_y; source_y++) {
        const HwRow *source = hw_get_finished_row(pipeline, source_y);
        hw_resample_row(resampler, y, source_y, hw_get_finished_row(pipeline, source_y - 1), source, output);
    }
}

static void resample_quad_row(HwGBuffer *gbuffer, HwRowPipeline *pipeline, HwResampler *resampler, int quad_y,
                              bool is_consecutive, HwRow *top, HwRow *bottom) {
    bool has_bottom = 2 * quad_y + 1 < gbuffer->height;
    produce_resampled_row(pipeline, resampler, 2 * quad_y, is_consecutive, top);
    if (has_bottom)
        produce_resampled_row(pipeline, resampler, 2 * quad_y + 1, true, bottom);
    hw_pack_quad_row(gbuffer, quad_y, top, has_bottom ? bottom : top, 0);
}

static void convert_quad_rows(HwWorker *worker, const void *data, GError **error) {
    const ConversionTask *task = data;
    const HwConversion *conversion = task->conversion;
    HwGBuffer *gbuffer = task->gbuffer;
    g_autoptr(HwPassReader) reader = hw_create_pass_reader(task->bindings);
    g_autoptr(HwRowPipeline) pipeline = hw_create_row_pipeline(conversion, reader);
    g_autoptr(HwResampler) resampler = nullptr;
    g_autoptr(HwRow) top = nullptr, bottom = nullptr;
    if (conversion->crop.width != gbuffer->width || conversion->crop.height != gbuffer->height) {
        resampler = hw_create_resampler(conversion, gbuffer->width, gbuffer->height);
        top = hw_create_row(gbuffer->width, (int)gbuffer->mattes->len);
        bottom = hw_create_row(gbuffer->width, (int)gbuffer->mattes->len);
    }
    for (int quad_y, next_y = -1; hw_check_pass_reader(reader, error) && (quad_y = hw_get_next_index(worker)) >= 0;
         next_y = quad_y + 1) {
        if (resampler)
            resample_quad_row(gbuffer, pipeline, resampler, quad_y, quad_y == next_y, top, bottom);
        else
            copy_quad_row(task, pipeline, quad_y, quad_y == next_y);
    }
}

bool hw_convert_frame(const HwConversion *conversion, int thread_count, HwGBuffer *gbuffer, GError **error) {
    g_autoptr(GPtrArray) bindings = g_ptr_array_new();
    for (int pass = 0; pass < HW_PASS_COUNT; pass++)
        if (conversion->passes[pass].image && hw_reads_pass(conversion, pass))
            g_ptr_array_add(bindings, (void *)&conversion->passes[pass]);
    for (unsigned i = 0; i < conversion->mattes->len; i++)
        hw_list_mask_channels(conversion->mattes->pdata[i], bindings);
    if (!hw_load_bound_images(bindings, thread_count, error))
        return false;

    g_autofree float *depth_buffer = nullptr;
    if (hw_needs_depth_buffer(conversion->parameters)) {
        g_autoptr(HwPassReader) reader = hw_create_pass_reader(bindings);
        depth_buffer = hw_create_depth_buffer(conversion, reader);
        if (!hw_check_pass_reader(reader, error))
            return false;
    }
    HwConversion buffered = *conversion;
    buffered.depth_buffer = depth_buffer;
    return hw_run_parallel_for(convert_quad_rows, &(ConversionTask){&buffered, bindings, gbuffer},
                               (gbuffer->height + 1) / 2, HW_MIN_ROWS_PER_RANGE / 2, thread_count, error);
}
