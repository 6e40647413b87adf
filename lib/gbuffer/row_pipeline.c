#include "gbuffer/row_pipeline.h"

#include "gbuffer/apply_view.h"
#include "gbuffer/classify_background.h"
#include "gbuffer/decode_color.h"
#include "gbuffer/decode_depth.h"
#include "gbuffer/decode_geometry.h"
#include "gbuffer/decode_material.h"
#include "gbuffer/denoise_depth.h"
#include "gbuffer/reconstruct_shading.h"
#include "mask/rasterize.h"

struct HwRowPipeline {
    const HwConversion *conversion;
    HwPassReader *reader;
    HwDepthDenoiser *denoiser; /* null unless the depth is noisy */
    int lookahead;             /* how many rows decoding runs ahead of classification */
    GPtrArray *ring;           /* HwRow */
    int next_decoded_y, next_classified_y, next_finished_y;
};

HwRowPipeline *hw_create_row_pipeline(const HwConversion *conversion, HwPassReader *reader) {
    constexpr int SHADING_ROW_COUNT = 3;
    HwRowPipeline *pipeline = g_new(HwRowPipeline, 1);
    *pipeline =
        (HwRowPipeline){conversion, reader, .lookahead = conversion->parameters->depth_is_noisy ? HW_DENOISE_RADIUS : 0,
                        .ring = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_row)};
    for (int i = 0; i < SHADING_ROW_COUNT + pipeline->lookahead; i++)
        g_ptr_array_add(pipeline->ring, hw_create_row(conversion->size.width, (int)conversion->mattes->len));
    return pipeline;
}

void hw_free_row_pipeline(HwRowPipeline *pipeline) {
    if (!pipeline)
        return;
    hw_free_depth_denoiser(pipeline->denoiser);
    g_ptr_array_unref(pipeline->ring);
    g_free(pipeline);
}

void hw_seek_row_pipeline(HwRowPipeline *pipeline, int y) {
    pipeline->next_finished_y = y;
    pipeline->next_decoded_y = pipeline->next_classified_y = MAX(y - 1 - pipeline->lookahead, 0);
    g_clear_pointer(&pipeline->denoiser, hw_free_depth_denoiser);
    if (pipeline->conversion->parameters->depth_is_noisy)
        pipeline->denoiser = hw_create_depth_denoiser(pipeline->conversion, pipeline->next_decoded_y);
}

static int clamp_y(const HwRowPipeline *pipeline, int y) {
    return CLAMP(y, 0, pipeline->conversion->size.height - 1);
}

static HwRow *get_row(const HwRowPipeline *pipeline, int y) {
    return pipeline->ring->pdata[clamp_y(pipeline, y) % pipeline->ring->len];
}

static void decode_row(HwRowPipeline *pipeline, int y) {
    const HwConversion *conversion = pipeline->conversion;
    HwRow *row = get_row(pipeline, y);
    hw_decode_geometry(conversion, pipeline->reader, y, row);
    hw_decode_colors(conversion, pipeline->reader, y, row);
    if (hw_requires_shading(conversion))
        hw_decode_materials(conversion, pipeline->reader, y, row);
    for (unsigned i = 0; i < conversion->mattes->len; i++)
        hw_read_mask_row(conversion->mattes->pdata[i], pipeline->reader, y, row->width, row->scratch,
                         row->channels[HW_ROW_FIRST_MATTE + i]);
    if (pipeline->denoiser)
        hw_push_denoiser_row(pipeline->denoiser, row);
}

static void classify_row(HwRowPipeline *pipeline, int y) {
    while (pipeline->next_decoded_y <= clamp_y(pipeline, y + pipeline->lookahead))
        decode_row(pipeline, pipeline->next_decoded_y++);
    if (pipeline->denoiser)
        hw_denoise_row(pipeline->denoiser, y, get_row(pipeline, y));
    hw_classify_background(pipeline->conversion, get_row(pipeline, y));
}

static double encode_mask_depth(const void *conversion, double depth) {
    return hw_compute_inverse_depth(conversion, depth);
}

static void finish_row(HwRowPipeline *pipeline, int y) {
    const HwConversion *conversion = pipeline->conversion;
    while (pipeline->next_classified_y <= clamp_y(pipeline, y + 1))
        classify_row(pipeline, pipeline->next_classified_y++);
    HwRow *row = get_row(pipeline, y);
    hw_reconstruct_shading(conversion, get_row(pipeline, y - 1), row, get_row(pipeline, y + 1));
    if (conversion->view)
        hw_apply_view(conversion, row);
    HwMaskGeometry geometry = {.width = row->width,
                               .inverse_depth = row->channels[HW_ROW_INVERSE_DEPTH],
                               .coverage = row->channels[HW_ROW_COVERAGE],
                               .scratch = row->scratch[0],
                               .encode_depth = encode_mask_depth,
                               .encode_data = conversion};
    for (unsigned i = 0; i < conversion->mattes->len; i++)
        hw_apply_mask_geometry(conversion->mattes->pdata[i], &geometry, row->channels[HW_ROW_FIRST_MATTE + i]);
}

HwRow *hw_get_finished_row(HwRowPipeline *pipeline, int y) {
    while (pipeline->next_finished_y <= y)
        finish_row(pipeline, pipeline->next_finished_y++);
    return get_row(pipeline, y);
}
