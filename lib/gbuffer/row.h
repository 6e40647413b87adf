/* One row of the G-buffer's channels as floats: the working format between decoding and packing. */
#pragma once

#include "core/simd.h"
#include "gbuffer/gbuffer.h"

typedef enum : int {
    /* Resampling never blends these across a depth discontinuity. */
    HW_ROW_INVERSE_DEPTH,
    HW_ROW_OBJECT, /* a bit pattern, not a number */
    HW_ROW_REST,
    HW_ROW_UV = HW_ROW_REST + 3,

    HW_ROW_FIRST_FILTERED = HW_ROW_UV + 2,
    HW_ROW_NORMAL = HW_ROW_FIRST_FILTERED,
    HW_ROW_ALBEDO = HW_ROW_NORMAL + 3,
    HW_ROW_NON_DIFFUSE = HW_ROW_ALBEDO + 3,
    HW_ROW_LIGHT,
    HW_ROW_BEAUTY = HW_ROW_LIGHT + 3,
    HW_ROW_COVERAGE = HW_ROW_BEAUTY + 3,
    HW_ROW_SHADOW,
    HW_ROW_ALPHA,
    HW_ROW_FIRST_MATTE,
} HwRowChannel;

/* The consecutive channels from which a plane is packed. */
typedef struct {
    int first, count;
} HwChannelRange;

extern const HwChannelRange hw_plane_channels[HW_PLANE_COUNT];

/* Whether `channel` is needed for `planes`. The inverse depth and the mattes always are. */
bool hw_is_channel_required(HwPlaneSet planes, int channel);

constexpr int HW_ROW_SCRATCH_COUNT = 4;

/* Every array has a margin on both sides, so indices -1 and `width` are valid. */
typedef struct {
    int width, channel_count;
    float **channels;                        /* by HwRowChannel */
    float *alpha;                            /* channels[HW_ROW_ALPHA] */
    float *raw_coverage;                     /* alpha, or else the normal's length, which is also below 1 in creases */
    float *max_non_diffuse, *glass_fraction; /* see decode_material.h */
    float *denoising_albedo[3], *denoising_normal[3];
    float *raw_beauty[3];       /* before any view transform; set only with the denoising albedo */
    uint8_t *is_black_geometry; /* its diffuse albedo is black, as on metal and glass */
    uint8_t *is_opaque_background;
    float *scratch[HW_ROW_SCRATCH_COUNT];
} HwRow;

HwRow *hw_create_row(int width, int matte_count);
void hw_free_row(HwRow *row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwRow, hw_free_row)

/* Marks a value for hw_replace_invalid_values. */
constexpr float HW_INVALID_VALUE = -1e30F;

/* Fills each run of invalid values with an adjacent value or, if it is longer than `max_run_length` or has no
 * neighbor, with `fallback`. */
void hw_replace_invalid_values(float *values, int count, int max_run_length, float fallback);

/* Whether all values lie in [0, max], or [-max, max] if `is_signed`. Much faster than clamping them. */
bool hw_are_values_in_range(const float *values, int count, bool is_signed, float max);
