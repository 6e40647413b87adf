/* A uniform grid over 2D points, for range queries. */
#pragma once

#include "strokes/point.h"

#include <glib.h>

typedef struct {
    HwPoint position;
    unsigned id; /* its index in the indexed array */
} HwIndexEntry;

typedef struct {
    float inverse_cell_size;
    int column_count, row_count;
    unsigned *cell_starts; /* per cell in row-major order, and one more: the index of its first entry */
    HwIndexEntry *entries;
} HwPointIndex;

/* Indexes `count` positions that are `stride` bytes apart. Those outside 0 to `size` go into the nearest cell. */
HwPointIndex hw_create_point_index(const HwPoint *positions, size_t stride, unsigned count, HwPoint size,
                                   float cell_size);
void hw_clear_point_index(HwPointIndex *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HwPointIndex, hw_clear_point_index)

typedef struct {
    const HwPointIndex *index;
    HwPoint center;
    float squared_radius;
    int first_column, last_column, row, last_row;
    unsigned next, end; /* the entries that remain in the current row */
} HwPointQuery;

static inline int hw_locate_cell(const HwPointIndex *index, float coordinate, int count) {
    int cell = (int)(coordinate * index->inverse_cell_size);
    return CLAMP(cell, 0, count - 1);
}

static inline HwPointQuery hw_query_points(const HwPointIndex *index, HwPoint center, float radius) {
    return (HwPointQuery){index,
                          center,
                          radius * radius,
                          hw_locate_cell(index, center[0] - radius, index->column_count),
                          hw_locate_cell(index, center[0] + radius, index->column_count),
                          hw_locate_cell(index, center[1] - radius, index->row_count),
                          hw_locate_cell(index, center[1] + radius, index->row_count)};
}

/* Sets `id` to that of the next point within the radius. Returns false if none remains. */
static inline bool hw_get_next_point(HwPointQuery *query, unsigned *id) {
    for (;;) {
        while (query->next < query->end) {
            const HwIndexEntry *entry = &query->index->entries[query->next++];
            HwPoint offset = entry->position - query->center;
            if (hw_dot2(offset, offset) <= query->squared_radius) {
                *id = entry->id;
                return true;
            }
        }
        if (query->row > query->last_row)
            return false;
        const unsigned *starts = query->index->cell_starts + (size_t)query->row++ * query->index->column_count;
        query->next = starts[query->first_column];
        query->end = starts[query->last_column + 1];
    }
}
