/* The color space of an image file, as its tags state it. It applies to color passes only, never to data passes. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum : int {
    HW_TRANSFER_LINEAR,
    HW_TRANSFER_SRGB,
    HW_TRANSFER_GAMMA,
    HW_TRANSFER_PQ,
    HW_TRANSFER_HLG,
    HW_TRANSFER_TABLE,
    HW_TRANSFER_UNSUPPORTED, /* such as a camera log curve */
} HwTransferFunction;

/* CIE xy coordinates. */
typedef struct {
    double red[2], green[2], blue[2], white[2];
} HwChromaticities;

constexpr int HW_TRANSFER_TABLE_SIZE = 256;

/* All zeros is linear Rec. 709. */
typedef struct {
    HwTransferFunction transfer;
    double gamma;                        /* HW_TRANSFER_GAMMA: linear = encoded ^ gamma */
    float table[HW_TRANSFER_TABLE_SIZE]; /* HW_TRANSFER_TABLE: linear values at even steps from 0 to 1 */
    char unsupported_name[48];           /* HW_TRANSFER_UNSUPPORTED: for the error message */
    HwChromaticities chromaticities;     /* zeros for Rec. 709 */
    bool is_tagged;                      /* else the space is the default of the sample type */
} HwColorSpace;

extern const HwChromaticities HW_REC709_CHROMATICITIES;

/* Takes the code points of ITU-T H.273, which video and PNG's cICP chunk use. "Unspecified" changes nothing. */
void hw_apply_cicp_tags(HwColorSpace *space, int primaries, int transfer);

/* Sets the chromaticities from a free-form color space name, such as "ACEScg". An unknown name changes nothing. */
void hw_apply_color_space_name(HwColorSpace *space, const char *name);

/* Sets the chromaticities and the transfer function from a Color Interop Forum ID, such as "srgb_p3d65_display". */
void hw_apply_color_interop_id(HwColorSpace *space, const char *id);

/* Returns a name for reports, such as "ACEScg" or "Rec.2020, PQ". Free with g_free. */
char *hw_describe_color_space(const HwColorSpace *space);

G_END_DECLS
