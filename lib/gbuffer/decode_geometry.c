#include "gbuffer/decode_geometry.h"

#include "gbuffer/decode_depth.h"
#include "gbuffer/decode_normals.h"
#include "gbuffer/derive_normals.h"
#include "gbuffer/sample_passes.h"

#include <string.h>

HW_VECTORIZED static void divide_by_weights(float *values, const float *weights, int width, float max_weight,
                                            float fallback) {
    constexpr float MIN_WEIGHT = 0.2F;
    constexpr float MAX_MAGNITUDE = 1e20F;
    HW_SIMD_FOR (x, 0, width) {
        float value = values[x] / weights[x];
        int is_valid = (weights[x] > MIN_WEIGHT) & (weights[x] < max_weight) & (fabsf(value) < MAX_MAGNITUDE);
        values[x] = is_valid ? value : fallback;
    }
}

constexpr float MAX_REST_WEIGHT = 1.005F;
constexpr float MAX_UV_WEIGHT = 1e6F;

/* Rest positions and UVs are summed over all surfaces that a pixel's rays hit, and their alpha is the total weight. A
 * rest position with a weight above 1 mixes a transparent surface with those behind it, and is invalid. */
static void decode_coordinates(const HwConversion *conversion, HwPassReader *reader, HwPass pass, int y, HwRow *row) {
    const HwChannelBinding *binding = &conversion->passes[pass];
    bool is_rest = pass == HW_PASS_REST;
    float *const *coordinates = row->channels + (is_rest ? HW_ROW_REST : HW_ROW_UV), *weights = row->scratch[0];
    if (binding->channels[HW_ALPHA] >= 0 && binding->image->bits == 0)
        hw_read_pass_row(reader, binding, HW_ALPHA, y, weights);
    else
        hw_fill_row(weights, row->width, 1);
    for (int i = 0; i < (is_rest ? 3 : 2); i++) {
        hw_read_pass_row(reader, binding, i, y, coordinates[i]);
        divide_by_weights(coordinates[i], weights, row->width, is_rest ? MAX_REST_WEIGHT : MAX_UV_WEIGHT,
                          is_rest ? HW_NO_REST_POSITION : 0);
    }
}

HW_VECTORIZED static void replace_zero_ids(HwFloatBits *ids, const HwFloatBits *replacements, int width) {
    HW_SIMD_FOR (x, 0, width) {
        uint32_t id = ids[x].bits, replacement = replacements[x].bits;
        ids[x].bits = id ? id : replacement;
    }
}

/* Where the background covers most of a pixel, it has the first rank, with id 0, and the object has the second. */
static void decode_cryptomatte_ids(const HwChannelBinding *binding, HwPassReader *reader, int y, HwRow *row) {
    constexpr int FIRST_RANK_ID = 0;
    constexpr int SECOND_RANK_ID = 2;
    hw_read_pass_row(reader, binding, FIRST_RANK_ID, y, row->channels[HW_ROW_OBJECT]);
    hw_read_pass_row(reader, binding, SECOND_RANK_ID, y, row->scratch[0]);
    replace_zero_ids((HwFloatBits *)row->channels[HW_ROW_OBJECT], (const HwFloatBits *)row->scratch[0], row->width);
}

/* The id pass holds an index, or a color for each object. */
static void decode_object_indices(const HwChannelBinding *binding, HwPassReader *reader, int y, HwRow *row) {
    float *ids = row->channels[HW_ROW_OBJECT];
    hw_read_pass_row(reader, binding, 0, y, ids);
    for (int i = 1; i < 3 && binding->channels[i] != binding->channels[0]; i++) {
        hw_read_pass_row(reader, binding, i, y, row->scratch[0]);
        for (int x = 0; x < row->width; x++)
            ids[x] = 256 * ids[x] + row->scratch[0][x];
    }
}

void hw_decode_geometry(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row) {
    const HwDecodeParameters *parameters = conversion->parameters;
    hw_decode_alpha(conversion, reader, y, row);
    if (conversion->depth_buffer)
        memcpy(row->channels[HW_ROW_INVERSE_DEPTH], conversion->depth_buffer + (size_t)y * row->width,
               row->width * sizeof(float));
    else
        hw_decode_inverse_depth(conversion, reader, y, row);
    hw_sample_detection_channels(conversion, reader, y, row->scratch[0]);

    if (hw_uses_pass(parameters, HW_PASS_NORMAL))
        hw_decode_normals(conversion, reader, y, row);
    else
        hw_derive_normals(conversion, y, row->channels + HW_ROW_NORMAL);

    if (hw_reads_pass(conversion, HW_PASS_CRYPTOMATTE))
        decode_cryptomatte_ids(&conversion->passes[HW_PASS_CRYPTOMATTE], reader, y, row);
    if (hw_reads_pass(conversion, HW_PASS_ID))
        decode_object_indices(&conversion->passes[HW_PASS_ID], reader, y, row);
    if (hw_reads_pass(conversion, HW_PASS_REST))
        decode_coordinates(conversion, reader, HW_PASS_REST, y, row);
    if (hw_reads_pass(conversion, HW_PASS_UV))
        decode_coordinates(conversion, reader, HW_PASS_UV, y, row);
}
