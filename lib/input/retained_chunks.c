#include "input/retained_chunks.h"

constexpr size_t MAX_RETAINED_BYTES = 128 << 20;

typedef struct {
    int part_index, first_row;
    HwExrBlock block;
} Chunk;

/* Kept in HwImageFile.pixels, which an EXR does not use otherwise. */
typedef struct {
    GMutex mutex;
    GArray *chunks;     /* Chunk */
    size_t byte_budget; /* 0 while retention is disabled */
} Store;

static void free_store(void *data) {
    Store *store = data;
    for (unsigned i = 0; i < store->chunks->len; i++)
        g_free(g_array_index(store->chunks, Chunk, i).block.bytes);
    g_array_unref(store->chunks);
    g_mutex_clear(&store->mutex);
    g_free(store);
}

void hw_set_chunk_retention(HwImageFile *image, bool is_enabled) {
    if (!image->is_exr)
        return;
    Store *store = image->pixels;
    if (!store) {
        store = image->pixels = g_new0(Store, 1);
        image->free_pixels = free_store;
        g_mutex_init(&store->mutex);
        store->chunks = g_array_new(false, false, sizeof(Chunk));
    }
    store->byte_budget = is_enabled ? MAX_RETAINED_BYTES : 0;
}

void hw_offer_chunk(const HwImageFile *image, int part_index, int first_row, size_t size, HwExrBlock *block) {
    Store *store = image->pixels;
    if (!store)
        return;
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    if (size > store->byte_budget)
        return;
    store->byte_budget -= size;
    g_array_append_vals(store->chunks, (&(Chunk){part_index, first_row, *block}), 1);
    block->bytes = nullptr;
}

bool hw_take_chunk(const HwImageFile *image, int part_index, int first_row, HwExrBlock *block) {
    Store *store = image->pixels;
    if (!store)
        return false;
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    for (unsigned i = 0; i < store->chunks->len; i++) {
        const Chunk *chunk = &g_array_index(store->chunks, Chunk, i);
        if (chunk->part_index == part_index && chunk->first_row == first_row) {
            g_free(block->bytes);
            *block = chunk->block;
            g_array_remove_index_fast(store->chunks, i);
            return true;
        }
    }
    return false;
}
