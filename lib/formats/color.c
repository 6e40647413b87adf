#include "formats/color.h"

#include "core/simd.h"

#include <math.h>

/* In cd/m2, from ITU-R BT.2408 and BT.2100. */
constexpr double HDR_REFERENCE_WHITE = 203;
constexpr double PQ_PEAK_LUMINANCE = 10000;
constexpr double HLG_PEAK_LUMINANCE = 1000;
/* Chromaticities are equal if the absolute differences of their coordinates sum to less than this. */
constexpr double CHROMATICITY_TOLERANCE = 1e-3;
/* A matrix whose determinant is further from 1 than this factor comes from invalid chromaticities. */
constexpr double MAX_DETERMINANT = 1e3;

double hw_decode_srgb(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

double hw_encode_srgb(double value) {
    return value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

/* The EOTF of SMPTE ST 2084. */
static double decode_pq(double value) {
    constexpr double m1 = 2610.0 / 16384;
    constexpr double m2 = 2523.0 / 32;
    constexpr double c1 = 3424.0 / 4096;
    constexpr double c2 = 2413.0 / 128;
    constexpr double c3 = 2392.0 / 128;
    double root = pow(CLAMP(value, 0, 1), 1 / m2);
    return pow(MAX(root - c1, 0) / (c2 - c3 * root), 1 / m1) * PQ_PEAK_LUMINANCE / HDR_REFERENCE_WHITE;
}

/* The EOTF of BT.2100 HLG, with the system gamma applied to each channel instead of to the luminance. */
static double decode_hlg(double value) {
    constexpr double a = 0.17883277;
    constexpr double b = 0.28466892;
    constexpr double c = 0.55991073;
    constexpr double system_gamma = 1.2;
    double scene_light = value <= 0.5 ? value * value / 3 : (exp((value - c) / a) + b) / 12;
    return pow(scene_light, system_gamma) * HLG_PEAK_LUMINANCE / HDR_REFERENCE_WHITE;
}

/* Extrapolates the first and last segments. */
static double interpolate_table(const float table[HW_TRANSFER_TABLE_SIZE], double value) {
    double position = value * (HW_TRANSFER_TABLE_SIZE - 1);
    int index = (int)fmin(fmax(position, 0), HW_TRANSFER_TABLE_SIZE - 2);
    return table[index] + (table[index + 1] - table[index]) * (position - index);
}

double hw_linearize_value(const HwColorSpace *space, double value) {
    switch (space->transfer) {
    case HW_TRANSFER_SRGB:
        return hw_decode_srgb(value);
    case HW_TRANSFER_GAMMA:
        return copysign(pow(fabs(value), space->gamma), value);
    case HW_TRANSFER_PQ:
        return decode_pq(value);
    case HW_TRANSFER_HLG:
        return decode_hlg(value);
    case HW_TRANSFER_TABLE:
        return interpolate_table(space->table, value);
    default:
        return value;
    }
}

const float *hw_get_decoding_table(int bits, bool srgb) {
    static float tables[2][2][1 << 16];
    static size_t initialized[2][2];
    bool is_16_bit = bits > 8;
    float *table = tables[is_16_bit][srgb];
    if (g_once_init_enter(&initialized[is_16_bit][srgb])) {
        int max_value = is_16_bit ? G_MAXUINT16 : G_MAXUINT8;
        for (int i = 0; i <= max_value; i++)
            table[i] = (float)(srgb ? hw_decode_srgb((double)i / max_value) : (double)i / max_value);
        g_once_init_leave(&initialized[is_16_bit][srgb], 1);
    }
    return table;
}

static HwVector convert_xy_to_xyz(const double xy[2]) {
    return (HwVector){xy[0] / xy[1], 1, (1 - xy[0] - xy[1]) / xy[1]};
}

static double measure_xy_distance(const double a[2], const double b[2]) {
    return fabs(a[0] - b[0]) + fabs(a[1] - b[1]);
}

static HwMatrix compute_rgb_to_xyz(const HwChromaticities *gamut) {
    const double *r = gamut->red, *g = gamut->green, *b = gamut->blue;
    HwMatrix primaries = {
        {{r[0], g[0], b[0]}, {r[1], g[1], b[1]}, {1 - r[0] - r[1], 1 - g[0] - g[1], 1 - b[0] - b[1]}}};
    HwMatrix inverse = hw_invert(primaries);
    return hw_multiply(primaries, hw_diagonal(hw_transform(&inverse, convert_xy_to_xyz(gamut->white))));
}

/* Bradford chromatic adaptation. The equal-energy white point marks plain XYZ data, which is not adapted. */
static HwMatrix compute_adaptation_to_d65(const double white[2]) {
    static const HwMatrix xyz_to_lms = {
        {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    if (measure_xy_distance(white, (double[]){1.0 / 3, 1.0 / 3}) < CHROMATICITY_TOLERANCE)
        return HW_IDENTITY;
    HwVector source = hw_transform(&xyz_to_lms, convert_xy_to_xyz(white));
    HwVector target = hw_transform(&xyz_to_lms, convert_xy_to_xyz(HW_REC709_CHROMATICITIES.white));
    HwMatrix gains = hw_diagonal((HwVector){target.x / source.x, target.y / source.y, target.z / source.z});
    return hw_multiply(hw_invert(xyz_to_lms), hw_multiply(gains, xyz_to_lms));
}

bool hw_get_color_matrix(const HwPart *part, HwMatrix *to_rec709) {
    const HwChromaticities *rec709 = &HW_REC709_CHROMATICITIES;
    const HwChromaticities *gamut =
        part->color_space.chromaticities.white[1] > 0 ? &part->color_space.chromaticities : rec709;
    double distance = measure_xy_distance(gamut->red, rec709->red) + measure_xy_distance(gamut->green, rec709->green) +
                      measure_xy_distance(gamut->blue, rec709->blue) + measure_xy_distance(gamut->white, rec709->white);
    *to_rec709 = hw_multiply(hw_invert(compute_rgb_to_xyz(rec709)),
                             hw_multiply(compute_adaptation_to_d65(gamut->white), compute_rgb_to_xyz(gamut)));
    double determinant = fabs(hw_determinant(*to_rec709));
    return distance > CHROMATICITY_TOLERANCE && determinant > 1 / MAX_DETERMINANT && determinant < MAX_DETERMINANT;
}

HW_VECTORIZED void hw_transform_rows(const HwMatrix *matrix, float *const rows[3], int count) {
    float m[3][3], *restrict red = rows[0], *restrict green = rows[1], *restrict blue = rows[2];
    for (int i = 0; i < 3; i++) {
        m[i][0] = (float)matrix->row[i].x;
        m[i][1] = (float)matrix->row[i].y;
        m[i][2] = (float)matrix->row[i].z;
    }
    for (int i = 0; i < count; i++) {
        float r = red[i], g = green[i], b = blue[i];
        red[i] = m[0][0] * r + m[0][1] * g + m[0][2] * b;
        green[i] = m[1][0] * r + m[1][1] * g + m[1][2] * b;
        blue[i] = m[2][0] * r + m[2][1] * g + m[2][2] * b;
    }
}
