#include "mask/rasterize.h"

#include "core/digest.h"
#include "core/simd.h"
#include "mask/cryptomatte.h"

#include <math.h>
#include <string.h>

/* Ids that are normalized to 0..1, or stored as floats, are not exact integers. */
static constexpr double ID_TOLERANCE = 0.1;

struct HwFrameMask {
    const HwMaskSource *source;
    HwChannelBinding *channels; /* one for each term of `source`; `image` is null if the term reads none */
    GPtrArray *cryptomattes;    /* HwCryptomatteSelection */
    int height;                 /* of the passes */
};

static const HwMaskTerm *get_term(const HwFrameMask *mask, unsigned index) {
    return &g_array_index(mask->source->terms, HwMaskTerm, index);
}

HwFrameMask *hw_create_frame_mask(const HwMaskSource *mask_source, const HwFrame *frame, const char *view_layer,
                                  HwWarnings *warnings, GError **error) {
    const GPtrArray *patterns = mask_source->cryptomatte_patterns;
    GPtrArray *cryptomattes =
        patterns->len > 0 ? hw_select_cryptomatte_ids(frame, view_layer, patterns, warnings, error) : g_ptr_array_new();
    if (!cryptomattes)
        return nullptr;
    g_autoptr(HwFrameMask) mask = g_new(HwFrameMask, 1);
    *mask = (HwFrameMask){mask_source, g_new(HwChannelBinding, mask_source->terms->len), cryptomattes,
                          hw_get_frame_image(frame, 0)->height};
    for (unsigned i = 0; i < mask_source->terms->len; i++) {
        const HwMaskTerm *term = get_term(mask, i);
        mask->channels[i] = hw_bind_channels(frame, term->source, term->layer);
        if (term->layer && !mask->channels[i].image) {
            hw_fail(error, HW_ERROR_INPUT, "%s lacks the pass %s; render all frames with the same passes",
                    hw_get_frame_image(frame, term->source)->path, term->layer);
            return nullptr;
        }
    }
    return g_steal_pointer(&mask);
}

void hw_list_mask_channels(const HwFrameMask *mask, GPtrArray *bindings) {
    for (unsigned i = 0; i < mask->source->terms->len; i++)
        if (mask->channels[i].image)
            g_ptr_array_add(bindings, &mask->channels[i]);
    for (unsigned i = 0; i < mask->cryptomattes->len; i++) {
        const GArray *layers = ((const HwCryptomatteSelection *)mask->cryptomattes->pdata[i])->layers;
        for (unsigned k = 0; k < layers->len; k++)
            g_ptr_array_add(bindings, &g_array_index(layers, HwChannelBinding, k));
    }
}

uint64_t hw_digest_mask_ids(uint64_t digest, const HwFrameMask *mask) {
    for (unsigned i = 0; i < mask->cryptomattes->len; i++) {
        const GArray *ids = ((const HwCryptomatteSelection *)mask->cryptomattes->pdata[i])->ids;
        digest = hw_digest_bytes(digest, ids->data, ids->len * sizeof(uint32_t));
    }
    return digest;
}

HW_VECTORIZED static void select_range(const float *values, float min, float max, int width, float *selected) {
    HW_SIMD_FOR (x, 0, width)
        selected[x] = (values[x] >= min) & (values[x] <= max) ? 1 : 0;
}

HW_VECTORIZED static void accumulate_max(float *values, const float *other, int width) {
    HW_SIMD_FOR (x, 0, width)
        values[x] = hw_max(other[x], values[x]);
}

/* Writes the maximum of the color channels, premultiplied by alpha. */
static void read_matte_row(const HwChannelBinding *binding, HwPassReader *reader, int y, int width, float *scratch,
                           float *selected) {
    hw_read_pass_row(reader, binding, 0, y, selected);
    for (int i = 1; i < 3 && binding->channels[i] != binding->channels[0]; i++) {
        hw_read_pass_row(reader, binding, i, y, scratch);
        accumulate_max(selected, scratch, width);
    }
    const HwPart *part = hw_get_part(binding->image, hw_get_channel(binding->image, binding->channels[0])->part);
    if (part->is_premultiplied || binding->channels[HW_ALPHA] < 0)
        return;
    hw_read_pass_row(reader, binding, HW_ALPHA, y, scratch);
    for (int x = 0; x < width; x++)
        selected[x] *= scratch[x];
}

/* The source pixels that a box filter covers. A box of one source pixel interpolates linearly. */
typedef struct {
    double start, end;
} Footprint;

static Footprint compute_footprint(int index, int size, int source_size) {
    double scale = (double)source_size / size, center = (index + 0.5) * scale, radius = 0.5 * fmax(scale, 1);
    return (Footprint){fmax(center - radius, 0), fmin(center + radius, source_size)};
}

static float compute_box_weight(Footprint footprint, int source_index) {
    return (float)((MIN(footprint.end, source_index + 1) - MAX(footprint.start, source_index)) /
                   (footprint.end - footprint.start));
}

/* Stretches an image of another size over the passes. */
static void read_resized_matte_row(const HwChannelBinding *binding, HwPassReader *reader, int y, int width, int height,
                                   float *selected) {
    int source_width = binding->image->width;
    g_autofree float *blended = g_new0(float, 3 * (size_t)source_width);
    float *row = blended + source_width, *scratch = row + source_width;
    Footprint rows = compute_footprint(y, height, binding->image->height);
    for (int source_y = (int)rows.start; source_y < rows.end; source_y++) {
        read_matte_row(binding, reader, source_y, source_width, scratch, row);
        float weight = compute_box_weight(rows, source_y);
        for (int x = 0; x < source_width; x++)
            blended[x] += weight * row[x];
    }
    for (int x = 0; x < width; x++) {
        Footprint columns = compute_footprint(x, width, source_width);
        selected[x] = 0;
        for (int source_x = (int)columns.start; source_x < columns.end; source_x++)
            selected[x] += compute_box_weight(columns, source_x) * blended[source_x];
    }
}

static void read_id_row(const HwMaskTerm *term, const HwChannelBinding *binding, HwPassReader *reader, int y, int width,
                        float *selected) {
    int bits = binding->image->bits;
    double step = bits ? 1.0 / ((1 << bits) - 1) : 1;
    hw_read_pass_row(reader, binding, 0, y, selected);
    select_range(selected, (float)((term->min - ID_TOLERANCE) * step), (float)((term->max + ID_TOLERANCE) * step),
                 width, selected);
}

void hw_read_mask_row(const HwFrameMask *mask, HwPassReader *reader, int y, int width, float *const scratch[3],
                      float *values) {
    float *selected = scratch[2];
    memset(values, 0, width * sizeof *values);
    for (unsigned i = 0; i < mask->cryptomattes->len; i++) {
        hw_read_cryptomatte_row(mask->cryptomattes->pdata[i], reader, y, width, scratch, selected);
        accumulate_max(values, selected, width);
    }
    for (unsigned i = 0; i < mask->source->terms->len; i++) {
        const HwMaskTerm *term = get_term(mask, i);
        const HwChannelBinding *binding = &mask->channels[i];
        if (!binding->image)
            continue;
        if (term->type == HW_TERM_ID)
            read_id_row(term, binding, reader, y, width, selected);
        else if (term->type == HW_TERM_ALBEDO_ALPHA)
            hw_read_pass_row(reader, binding, HW_ALPHA, y, selected);
        else if (binding->image->width != width || binding->image->height != mask->height)
            read_resized_matte_row(binding, reader, y, width, mask->height, selected);
        else
            read_matte_row(binding, reader, y, width, scratch[0], selected);
        accumulate_max(values, selected, width);
    }
}

void hw_apply_mask_geometry(const HwFrameMask *mask, const HwMaskGeometry *geometry, float *values) {
    bool selects_background = false;
    for (unsigned i = 0; i < mask->source->terms->len; i++) {
        const HwMaskTerm *term = get_term(mask, i);
        selects_background |= term->type == HW_TERM_BACKGROUND;
        if (term->type != HW_TERM_DEPTH)
            continue;
        float at_far = (float)geometry->encode_depth(geometry->encode_data, term->max);
        float at_near = (float)geometry->encode_depth(geometry->encode_data, term->min);
        select_range(geometry->inverse_depth, at_far, at_near, geometry->width, geometry->scratch);
        accumulate_max(values, geometry->scratch, geometry->width);
    }
    /* The background and an object share a silhouette pixel, so their coverage is added. */
    for (int x = 0; selects_background && x < geometry->width; x++)
        values[x] = hw_min(values[x] + 1 - geometry->coverage[x], 1);
}

void hw_free_frame_mask(HwFrameMask *mask) {
    if (!mask)
        return;
    g_ptr_array_unref(mask->cryptomattes);
    g_free(mask->channels);
    g_free(mask);
}
