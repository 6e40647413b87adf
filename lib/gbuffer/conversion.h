/* The description of one frame's conversion, which all row operations of this module share. */
#pragma once

#include "analysis/decode_parameters.h"
#include "analysis/sample_grid.h"
#include "color/view_lut.h"
#include "gbuffer/crop.h"
#include "gbuffer/row.h"
#include "passes/pass_reader.h"

/* Worker threads write only to the sample grid and to their own rows of the G-buffer. */
typedef struct {
    const HwChannelBinding *passes; /* by HwPass */
    const HwDecodeParameters *parameters;
    const GPtrArray *mattes; /* HwFrameMask */
    HwPlaneSet planes;
    float exposure_gain;
    const HwViewLut *view; /* may be null */
    HwPassSize size;
    HwCrop crop;
    HwSampleGrid *sample_grid; /* filled from the rows that are read; may be null */
    const float *depth_buffer; /* see depth_buffer.h; may be null */
} HwConversion;

/* A worker that starts a range of rows decompresses chunks that another worker also needs, so ranges must be long. */
constexpr int HW_MIN_ROWS_PER_RANGE = 48;

static inline bool hw_requires_plane(const HwConversion *conversion, HwPlane plane) {
    return (conversion->planes & 1U << plane) != 0;
}

/* Whether the depth must be decoded for the whole frame first; see depth_buffer.h. */
static inline bool hw_needs_depth_buffer(const HwDecodeParameters *parameters) {
    return hw_uses_depth_or_position(parameters) &&
           (!hw_uses_pass(parameters, HW_PASS_NORMAL) || parameters->depth_step > 0 || parameters->depth_is_soft);
}

/* Whether a normal's length is the fraction of a pixel's rays that hit a surface, whatever the surface's alpha. */
static inline bool hw_has_premultiplied_normals(const HwConversion *conversion) {
    const HwDecodeParameters *parameters = conversion->parameters;
    return hw_uses_pass(parameters, HW_PASS_NORMAL) && parameters->normal_encoding == HW_NORMAL_SIGNED &&
           !parameters->normals_are_clipped && !parameters->background_has_normals;
}

/* Whether a required plane depends on the reconstructed albedo and light. */
bool hw_requires_shading(const HwConversion *conversion);

/* Whether `pass`, which the shading is reconstructed from, is decoded into the rows. */
bool hw_requires_color_pass(const HwConversion *conversion, HwPass pass);

/* Whether any channel of `pass` is read. */
bool hw_reads_pass(const HwConversion *conversion, HwPass pass);

/* Decodes, in parallel, those images of `bindings` (HwChannelBinding) that cannot be read row by row. */
[[nodiscard]] bool hw_load_bound_images(const GPtrArray *bindings, int thread_count, GError **error);

/* Returns the depth, from the moved eye, at which the orthographic inverse depth is 0. */
static inline double hw_get_orthographic_depth_range(const HwConversion *conversion) {
    return HW_ORTHOGRAPHIC_DEPTH_RANGE * conversion->parameters->camera.scale * conversion->crop.width /
           conversion->size.width;
}

/* These two return the offset of a pixel's center from the principal point, in image widths. */
static inline double hw_get_pixel_offset_x(const HwConversion *conversion, int x) {
    return (x + 0.5) / conversion->size.width - 0.5 - conversion->parameters->camera.center[0];
}

static inline double hw_get_pixel_offset_y(const HwConversion *conversion, int y) {
    HwPassSize size = conversion->size;
    return (y + 0.5 - size.height / 2.0) / (size.width * size.pixel_aspect_ratio) -
           conversion->parameters->camera.center[1];
}
