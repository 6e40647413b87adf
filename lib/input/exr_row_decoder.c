#include "input/exr_row_decoder.h"

#include "formats/exr_reader.h"
#include "input/exr_zip.h"
#include "input/half_float.h"
#include "input/retained_chunks.h"

#include <string.h>

typedef uint32_t AliasedUint32 __attribute__((may_alias));

/* The most recently decoded rows of one part. */
typedef struct {
    GArray *channels; /* int: the indices of the selected channels */
    GArray *offsets;  /* size_t: where each of them starts in a row of `block` */
    size_t stride;
    int first_row, row_count;
    HwExrBlock block;
} ChunkCache;

struct HwExrRowDecoder {
    const HwImageFile *image;
    HwExrReader *reader;
    struct libdeflate_decompressor *decompressor;
    ChunkCache *caches;         /* by part */
    ptrdiff_t *channel_offsets; /* by channel, as in ChunkCache.offsets; -1 unless selected */
};

HwExrRowDecoder *hw_create_exr_row_decoder(const HwImageFile *image) {
    HwExrRowDecoder *decoder = g_new0(HwExrRowDecoder, 1);
    decoder->image = image;
    decoder->caches = g_new0(ChunkCache, image->parts->len);
    decoder->channel_offsets = g_new(ptrdiff_t, image->channels->len);
    for (unsigned i = 0; i < image->channels->len; i++)
        decoder->channel_offsets[i] = -1;
    return decoder;
}

void hw_select_exr_channel(HwExrRowDecoder *decoder, int channel_index) {
    if (decoder->channel_offsets[channel_index] >= 0)
        return;
    const HwChannel *channel = hw_get_channel(decoder->image, channel_index);
    const HwPart *part = hw_get_part(decoder->image, channel->part);
    ChunkCache *cache = &decoder->caches[channel->part];
    if (!cache->channels) {
        cache->channels = g_array_new(false, false, sizeof(int));
        cache->offsets = g_array_new(false, false, sizeof(size_t));
    }
    /* A ZIP scan line chunk is decompressed straight into the cache, with all its channels. Otherwise the cache holds
     * only the selected channels, each aligned for floats. */
    bool holds_all_channels = part->is_zip && part->tile_width == 0;
    size_t offset = holds_all_channels ? channel->row_offset : cache->stride;
    size_t float_count = (part->width * hw_get_sample_size(channel->type) + sizeof(float) - 1) / sizeof(float);
    cache->stride = holds_all_channels ? part->row_size : offset + float_count * sizeof(float);
    decoder->channel_offsets[channel_index] = (ptrdiff_t)offset;
    g_array_append_val(cache->channels, channel_index);
    g_array_append_val(cache->offsets, offset);
}

static bool fail_damaged_chunk(const ChunkCache *cache, GError **error) {
    return hw_fail(error, HW_ERROR_INPUT, "the pixel data of row %d is damaged; copy or render the file again",
                   cache->first_row);
}

static bool decode_zip_scan_lines(HwExrRowDecoder *decoder, int part_index, ChunkCache *cache, GError **error) {
    if (hw_take_chunk(decoder->image, part_index, cache->first_row, &cache->block))
        return true;
    const uint8_t *compressed;
    size_t compressed_size;
    if (!hw_read_exr_chunk(decoder->reader, part_index, cache->first_row, &compressed, &compressed_size, error))
        return false;
    return hw_decompress_exr_zip(decoder->decompressor, compressed, compressed_size, &cache->block,
                                 cache->row_count * cache->stride) ||
           fail_damaged_chunk(cache, error);
}

/* Decodes one row of tiles. A tile has the layout of a scan line chunk of the tile's width. */
static bool decode_zip_tiles(HwExrRowDecoder *decoder, int part_index, ChunkCache *cache, GError **error) {
    const HwPart *part = hw_get_part(decoder->image, part_index);
    HwExrBlock tile = {.bytes = cache->block.bytes + cache->row_count * cache->stride};
    for (int left = 0; left < part->width; left += part->tile_width) {
        size_t tile_width = MIN(part->tile_width, part->width - left);
        size_t tile_stride = part->row_size / part->width * tile_width, tile_size = tile_stride * cache->row_count;
        const uint8_t *compressed;
        size_t compressed_size;
        if (!hw_read_exr_tile(decoder->reader, part_index, left / part->tile_width, cache->first_row / part->chunk_rows,
                              tile_size, &compressed, &compressed_size, error))
            return false;
        if (!hw_decompress_exr_zip(decoder->decompressor, compressed, compressed_size, &tile, tile_size))
            return fail_damaged_chunk(cache, error);
        for (unsigned i = 0; i < cache->channels->len; i++) {
            const HwChannel *channel = hw_get_channel(decoder->image, g_array_index(cache->channels, int, i));
            size_t sample_size = hw_get_sample_size(channel->type);
            size_t offset_in_tile = channel->row_offset / part->width * tile_width;
            uint8_t *output = cache->block.bytes + g_array_index(cache->offsets, size_t, i) + left * sample_size;
            for (int y = 0; y < cache->row_count; y++)
                hw_copy_exr_bytes(&tile, offset_in_tile + y * tile_stride, tile_width * sample_size,
                                  output + y * cache->stride);
        }
    }
    return true;
}

static bool decode_with_library(HwExrRowDecoder *decoder, int part_index, ChunkCache *cache, GError **error) {
    return hw_read_exr_band(decoder->reader,
                            &(HwExrBand){.part = part_index,
                                         .first_row = cache->first_row,
                                         .row_count = cache->row_count,
                                         .channel_count = (int)cache->channels->len,
                                         .channels = (const int *)cache->channels->data,
                                         .offsets = (const size_t *)cache->offsets->data,
                                         .stride = cache->stride,
                                         .pixels = cache->block.bytes},
                            error);
}

/* For ZIP tiles, the cached rows are followed by scratch space for one tile. */
static bool allocate_buffers(HwExrRowDecoder *decoder, const HwPart *part, ChunkCache *cache, GError **error) {
    size_t tile_stride = part->is_zip ? part->row_size / part->width * MIN(part->tile_width, part->width) : 0;
    size_t max_row_count = MIN(part->chunk_rows, part->height);
    if (!cache->block.bytes)
        cache->block.bytes = g_try_malloc(max_row_count * (cache->stride + tile_stride) + HW_EXR_ZIP_PADDING);
    if (!decoder->decompressor)
        decoder->decompressor = libdeflate_alloc_decompressor();
    return (cache->block.bytes && decoder->decompressor) || hw_fail_out_of_memory(error, "decoding the EXR file");
}

/* Only a ZIP scan line chunk holds all channels, whichever the next decoder selects. */
static void release_chunk(const HwExrRowDecoder *decoder, int part_index) {
    const HwPart *part = hw_get_part(decoder->image, part_index);
    ChunkCache *cache = &decoder->caches[part_index];
    if (cache->row_count > 0 && part->is_zip && part->tile_width == 0)
        hw_offer_chunk(decoder->image, part_index, cache->first_row, cache->row_count * cache->stride, &cache->block);
    cache->row_count = 0;
}

static bool load_chunk(HwExrRowDecoder *decoder, int part_index, int row, GError **error) {
    const HwPart *part = hw_get_part(decoder->image, part_index);
    ChunkCache *cache = &decoder->caches[part_index];
    release_chunk(decoder, part_index);
    if (!decoder->reader)
        decoder->reader = hw_create_exr_reader(decoder->image, error);
    if (!decoder->reader || !allocate_buffers(decoder, part, cache, error))
        return false;
    cache->first_row = row - row % part->chunk_rows;
    cache->row_count = MIN(part->chunk_rows, part->height - cache->first_row);
    bool success = !part->is_zip          ? decode_with_library(decoder, part_index, cache, error)
                   : part->tile_width > 0 ? decode_zip_tiles(decoder, part_index, cache, error)
                                          : decode_zip_scan_lines(decoder, part_index, cache, error);
    if (!success)
        cache->row_count = 0;
    return success;
}

static void convert_samples(const HwExrBlock *block, size_t offset, HwSampleType type, int count, float *values) {
    if (type != HW_SAMPLE_HALF)
        hw_copy_exr_bytes(block, offset, count * sizeof *values, (uint8_t *)values);
    else if (block->odd_bytes_offset > 0)
        hw_convert_split_halves(block->bytes + offset / 2, block->bytes + block->odd_bytes_offset + offset / 2, count,
                                values);
    else
        hw_convert_halves(block->bytes + offset, sizeof(uint16_t), count, values);
    for (int i = 0; type == HW_SAMPLE_UINT32 && i < count; i++)
        values[i] = (float)((const AliasedUint32 *)values)[i];
}

bool hw_decode_exr_row(HwExrRowDecoder *decoder, int channel_index, int y, float *values, GError **error) {
    const HwChannel *channel = hw_get_channel(decoder->image, channel_index);
    const HwPart *part = hw_get_part(decoder->image, channel->part);
    const ChunkCache *cache = &decoder->caches[channel->part];
    int width = decoder->image->width;
    int64_t row = (int64_t)y - part->y, left = MAX(part->x, 0), right = MIN((int64_t)part->x + part->width, width);
    bool intersects_data_window = row >= 0 && row < part->height && left < right;
    if (!intersects_data_window || right - left < width)
        memset(values, 0, width * sizeof *values);
    if (!intersects_data_window)
        return true;
    bool is_cached = row >= cache->first_row && row < cache->first_row + cache->row_count;
    if (!is_cached && !load_chunk(decoder, channel->part, (int)row, error))
        return false;
    size_t offset = (row - cache->first_row) * cache->stride + decoder->channel_offsets[channel_index] +
                    (left - part->x) * hw_get_sample_size(channel->type);
    convert_samples(&cache->block, offset, channel->type, (int)(right - left), values + left);
    return true;
}

void hw_free_exr_row_decoder(HwExrRowDecoder *decoder) {
    if (!decoder)
        return;
    for (unsigned i = 0; i < decoder->image->parts->len; i++) {
        release_chunk(decoder, (int)i);
        g_clear_pointer(&decoder->caches[i].channels, g_array_unref);
        g_clear_pointer(&decoder->caches[i].offsets, g_array_unref);
        g_free(decoder->caches[i].block.bytes);
    }
    hw_free_exr_reader(decoder->reader);
    libdeflate_free_decompressor(decoder->decompressor);
    g_free(decoder->caches);
    g_free(decoder->channel_offsets);
    g_free(decoder);
}
