#include "formats/color_space.h"

#include <libavutil/csp.h>
#include <libavutil/pixdesc.h>
#include <math.h>
#include <string.h>

const HwChromaticities HW_REC709_CHROMATICITIES = {{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}, {0.3127, 0.3290}};

/* Renderers spell names freely, so each gamut is matched by lowercase substrings. */
static const struct {
    const char *name, *substrings[3];
    HwChromaticities chromaticities;
} NAMED_GAMUTS[] = {
    {"AP1", {"acescg", "ap1"}, {{0.713, 0.293}, {0.165, 0.830}, {0.128, 0.044}, {0.32168, 0.33767}}},
    {"AP0", {"aces2065", "ap0"}, {{0.7347, 0.2653}, {0, 1}, {0.0001, -0.0770}, {0.32168, 0.33767}}},
    {"Rec.2020", {"2020"}, {{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, {0.3127, 0.3290}}},
    {"P3-D65", {"p3"}, {{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, {0.3127, 0.3290}}},
    {"AdobeRGB", {"adobe"}, {{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}, {0.3127, 0.3290}}},
    {"XYZ", {"xyzd65"}, {{1, 0}, {0, 1}, {0, 0}, {1.0 / 3, 1.0 / 3}}},
};

static const struct {
    const char *prefix;
    HwTransferFunction transfer;
    double gamma;
} INTEROP_TRANSFERS[] = {
    {"srgb_", HW_TRANSFER_SRGB},      {"srgbe_", HW_TRANSFER_SRGB},     {"g18_", HW_TRANSFER_GAMMA, 1.8},
    {"g22_", HW_TRANSFER_GAMMA, 2.2}, {"g24_", HW_TRANSFER_GAMMA, 2.4}, {"g26_", HW_TRANSFER_GAMMA, 2.6},
    {"pq_", HW_TRANSFER_PQ},          {"hlg_", HW_TRANSFER_HLG},
};

static void set_unsupported_transfer(HwColorSpace *space, const char *name) {
    space->transfer = HW_TRANSFER_UNSUPPORTED;
    g_strlcpy(space->unsupported_name, name, sizeof space->unsupported_name);
    g_strcanon(space->unsupported_name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-:.", '?');
}

static void apply_cicp_transfer(HwColorSpace *space, enum AVColorTransferCharacteristic transfer) {
    switch (transfer) {
    /* These tag SDR video, which desktop players send to an sRGB display unchanged. */
    case AVCOL_TRC_BT709:
    case AVCOL_TRC_SMPTE170M:
    case AVCOL_TRC_SMPTE240M:
    case AVCOL_TRC_BT2020_10:
    case AVCOL_TRC_BT2020_12:
    case AVCOL_TRC_IEC61966_2_1:
        space->transfer = HW_TRANSFER_SRGB;
        break;
    case AVCOL_TRC_GAMMA22:
    case AVCOL_TRC_GAMMA28:
        space->transfer = HW_TRANSFER_GAMMA;
        space->gamma = transfer == AVCOL_TRC_GAMMA22 ? 2.2 : 2.8;
        break;
    case AVCOL_TRC_LINEAR:
        space->transfer = HW_TRANSFER_LINEAR;
        break;
    case AVCOL_TRC_SMPTE2084:
        space->transfer = HW_TRANSFER_PQ;
        break;
    case AVCOL_TRC_ARIB_STD_B67:
        space->transfer = HW_TRANSFER_HLG;
        break;
    case AVCOL_TRC_LOG:
    case AVCOL_TRC_LOG_SQRT:
    case AVCOL_TRC_SMPTE428:
        set_unsupported_transfer(space, av_color_transfer_name(transfer));
        break;
    default:
        break;
    }
}

void hw_apply_cicp_tags(HwColorSpace *space, int primaries, int transfer) {
    apply_cicp_transfer(space, transfer);
    space->is_tagged |= primaries != AVCOL_PRI_UNSPECIFIED || transfer != AVCOL_TRC_UNSPECIFIED;
    const AVColorPrimariesDesc *gamut = av_csp_primaries_desc_from_id(primaries);
    if (gamut)
        space->chromaticities = (HwChromaticities){{av_q2d(gamut->prim.r.x), av_q2d(gamut->prim.r.y)},
                                                   {av_q2d(gamut->prim.g.x), av_q2d(gamut->prim.g.y)},
                                                   {av_q2d(gamut->prim.b.x), av_q2d(gamut->prim.b.y)},
                                                   {av_q2d(gamut->wp.x), av_q2d(gamut->wp.y)}};
}

void hw_apply_color_space_name(HwColorSpace *space, const char *name) {
    g_autofree char *lowercase_name = g_ascii_strdown(name, -1);
    space->is_tagged = true;
    for (size_t i = 0; i < G_N_ELEMENTS(NAMED_GAMUTS); i++)
        for (const char *const *substring = NAMED_GAMUTS[i].substrings; *substring; substring++)
            if (strstr(lowercase_name, *substring)) {
                space->chromaticities = NAMED_GAMUTS[i].chromaticities;
                return;
            }
}

void hw_apply_color_interop_id(HwColorSpace *space, const char *id) {
    hw_apply_color_space_name(space, id);
    const char *namespace_end = strrchr(id, ':'), *name = namespace_end ? namespace_end + 1 : id;
    if (!g_str_has_prefix(name, "lin_") && (g_str_has_prefix(name, "acescc") || strstr(name, "log")))
        set_unsupported_transfer(space, id);
    for (size_t i = 0; i < G_N_ELEMENTS(INTEROP_TRANSFERS); i++)
        if (g_str_has_prefix(name, INTEROP_TRANSFERS[i].prefix)) {
            space->transfer = INTEROP_TRANSFERS[i].transfer;
            space->gamma = INTEROP_TRANSFERS[i].gamma;
        }
}

static bool have_same_primaries(const HwChromaticities *a, const HwChromaticities *b) {
    constexpr double TOLERANCE = 2e-3;
    double distance = 0;
    for (int i = 0; i < 2; i++)
        distance += fabs(a->red[i] - b->red[i]) + fabs(a->green[i] - b->green[i]) + fabs(a->blue[i] - b->blue[i]);
    return distance < TOLERANCE;
}

static const char *get_gamut_name(const HwChromaticities *gamut) {
    for (size_t i = 0; i < G_N_ELEMENTS(NAMED_GAMUTS); i++)
        if (have_same_primaries(gamut, &NAMED_GAMUTS[i].chromaticities))
            return NAMED_GAMUTS[i].name;
    return gamut->white[1] == 0 || have_same_primaries(gamut, &HW_REC709_CHROMATICITIES) ? "Rec.709"
                                                                                         : "custom primaries";
}

char *hw_describe_color_space(const HwColorSpace *space) {
    const char *gamut = get_gamut_name(&space->chromaticities);
    switch (space->transfer) {
    case HW_TRANSFER_LINEAR:
        return g_str_equal(gamut, "AP1")   ? g_strdup("ACEScg")
               : g_str_equal(gamut, "AP0") ? g_strdup("ACES2065-1")
                                           : g_strconcat("Linear ", gamut, nullptr);
    case HW_TRANSFER_SRGB:
        return g_str_equal(gamut, "Rec.709") ? g_strdup("sRGB") : g_strconcat(gamut, ", sRGB curve", nullptr);
    case HW_TRANSFER_PQ:
        return g_strconcat(gamut, ", PQ", nullptr);
    case HW_TRANSFER_HLG:
        return g_strconcat(gamut, ", HLG", nullptr);
    case HW_TRANSFER_UNSUPPORTED:
        return g_strdup(space->unsupported_name);
    default:
        return g_strconcat(gamut, ", custom curve", nullptr);
    }
}
