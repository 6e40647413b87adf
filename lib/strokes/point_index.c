#include "strokes/point_index.h"

static HwPoint get_position(const HwPoint *positions, size_t stride, unsigned id) {
    return *(const HwPoint *)(const void *)((const char *)positions + id * stride);
}

/* A counting sort by cell. */
HwPointIndex hw_create_point_index(const HwPoint *positions, size_t stride, unsigned count, HwPoint size,
                                   float cell_size) {
    HwPointIndex index = {1 / cell_size, (int)(size[0] / cell_size) + 1, (int)(size[1] / cell_size) + 1};
    size_t cell_count = (size_t)index.column_count * index.row_count;
    index.cell_starts = g_new0(unsigned, cell_count + 1);
    index.entries = g_new(HwIndexEntry, count + 1);
    g_autofree unsigned *cells = g_new(unsigned, count + 1);
    for (unsigned id = 0; id < count; id++) {
        HwPoint position = get_position(positions, stride, id);
        cells[id] = hw_locate_cell(&index, position[1], index.row_count) * index.column_count +
                    hw_locate_cell(&index, position[0], index.column_count);
        index.cell_starts[cells[id]]++;
    }
    unsigned total = 0;
    for (size_t cell = 0; cell <= cell_count; cell++)
        index.cell_starts[cell] = total += index.cell_starts[cell];
    for (unsigned id = count; id-- > 0;)
        index.entries[--index.cell_starts[cells[id]]] = (HwIndexEntry){get_position(positions, stride, id), id};
    return index;
}

void hw_clear_point_index(HwPointIndex *index) {
    g_free(index->cell_starts);
    g_free(index->entries);
}
