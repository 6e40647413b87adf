#include "formats/icc_profile.h"

#include "formats/color.h"

#include <libavutil/intreadwrite.h>
#include <math.h>
#include <string.h>

/* Sizes and offsets in bytes, from ICC.1:2022. */
constexpr size_t HEADER_SIZE = 128;
constexpr size_t TAG_ENTRY_SIZE = 12;
constexpr size_t XYZ_VALUES_OFFSET = 8;
constexpr size_t CURVE_VALUES_OFFSET = 12;
/* Profiles of sRGB differ from it, and from each other, by rounding. These tolerances cover that. */
constexpr double CURVE_TOLERANCE = 1e-3;
constexpr double PRIMARY_TOLERANCE = 2e-3;

/* Colorants are adapted to the D50 white point of the profile connection space. */
static const HwChromaticities SRGB_AT_D50 = {{0.6484, 0.3309}, {0.3212, 0.5979}, {0.1559, 0.0661}, {0.3457, 0.3585}};

typedef struct {
    const uint8_t *data;
    size_t size;
} ByteSpan;

/* Returns an empty span if the tag is missing. */
static ByteSpan find_tag(ByteSpan profile, const char signature[4]) {
    size_t first_entry = HEADER_SIZE + 4;
    size_t tag_count = profile.size < first_entry ? 0 : AV_RB32(profile.data + HEADER_SIZE);
    for (size_t i = 0; i < tag_count && first_entry + (i + 1) * TAG_ENTRY_SIZE <= profile.size; i++) {
        const uint8_t *entry = profile.data + first_entry + i * TAG_ENTRY_SIZE;
        uint64_t offset = AV_RB32(entry + 4), size = AV_RB32(entry + 8);
        if (memcmp(entry, signature, 4) == 0 && offset + size <= profile.size)
            return (ByteSpan){profile.data + offset, size};
    }
    return (ByteSpan){};
}

static double read_s15_fixed16(const uint8_t *bytes) {
    return (int32_t)AV_RB32(bytes) / 65536.0;
}

/* curveType: no value is the identity, one is a gamma, more are a table. Returns NaN if the tag is invalid. */
static double evaluate_sampled_curve(ByteSpan tag, double x) {
    size_t count = AV_RB32(tag.data + 8);
    const uint8_t *values = tag.data + CURVE_VALUES_OFFSET;
    if (CURVE_VALUES_OFFSET + 2 * count > tag.size)
        return NAN;
    if (count < 2)
        return count == 0 ? x : pow(x, AV_RB16(values) / 256.0);
    double position = x * (double)(count - 1);
    size_t index = MIN((size_t)position, count - 2);
    double low = AV_RB16(values + 2 * index), high = AV_RB16(values + 2 * index + 2);
    return (low + (high - low) * (position - (double)index)) / G_MAXUINT16;
}

/* parametricCurveType, with the specification's names for the parameters. Returns NaN if the tag is invalid. */
static double evaluate_parametric_curve(ByteSpan tag, double x) {
    static const size_t parameter_counts[] = {1, 3, 4, 5, 7};
    size_t function_type = AV_RB16(tag.data + 8);
    if (function_type >= G_N_ELEMENTS(parameter_counts) ||
        CURVE_VALUES_OFFSET + 4 * parameter_counts[function_type] > tag.size)
        return NAN;
    double parameters[7] = {1, 1};
    for (size_t i = 0; i < parameter_counts[function_type]; i++)
        parameters[i] = read_s15_fixed16(tag.data + CURVE_VALUES_OFFSET + 4 * i);
    double g = parameters[0], a = parameters[1], b = parameters[2], c = parameters[3], d = parameters[4],
           e = parameters[5], f = parameters[6];
    double power = pow(MAX(a * x + b, 0), g);
    return function_type <= 2 ? power + c : x >= d ? power + e : c * x + f;
}

static double evaluate_curve(ByteSpan tag, double x) {
    if (tag.size >= CURVE_VALUES_OFFSET && memcmp(tag.data, "curv", 4) == 0)
        return evaluate_sampled_curve(tag, x);
    if (tag.size >= CURVE_VALUES_OFFSET && memcmp(tag.data, "para", 4) == 0)
        return evaluate_parametric_curve(tag, x);
    return NAN;
}

static bool read_transfer(ByteSpan tag, HwColorSpace *space) {
    bool is_srgb = true, is_linear = true;
    for (int i = 0; i < HW_TRANSFER_TABLE_SIZE; i++) {
        double x = (double)i / (HW_TRANSFER_TABLE_SIZE - 1), y = evaluate_curve(tag, x);
        if (!isfinite(y))
            return false;
        space->table[i] = (float)CLAMP(y, 0, 1);
        is_srgb &= fabs(y - hw_decode_srgb(x)) < CURVE_TOLERANCE;
        is_linear &= fabs(y - x) < CURVE_TOLERANCE;
    }
    space->transfer = is_srgb ? HW_TRANSFER_SRGB : is_linear ? HW_TRANSFER_LINEAR : HW_TRANSFER_TABLE;
    return true;
}

static bool read_colorant(ByteSpan tag, double xy[2]) {
    if (tag.size < XYZ_VALUES_OFFSET + 3 * 4)
        return false;
    const uint8_t *values = tag.data + XYZ_VALUES_OFFSET;
    double x = read_s15_fixed16(values), y = read_s15_fixed16(values + 4), sum = x + y + read_s15_fixed16(values + 8);
    xy[0] = x / sum;
    xy[1] = y / sum;
    return sum > 0;
}

static bool is_same_primary(const double a[2], const double b[2]) {
    return hypot(a[0] - b[0], a[1] - b[1]) < PRIMARY_TOLERANCE;
}

static bool read_primaries(ByteSpan profile, HwColorSpace *space) {
    HwChromaticities gamut = SRGB_AT_D50;
    if (!read_colorant(find_tag(profile, "rXYZ"), gamut.red) ||
        !read_colorant(find_tag(profile, "gXYZ"), gamut.green) || !read_colorant(find_tag(profile, "bXYZ"), gamut.blue))
        return false;
    if (!is_same_primary(gamut.red, SRGB_AT_D50.red) || !is_same_primary(gamut.green, SRGB_AT_D50.green) ||
        !is_same_primary(gamut.blue, SRGB_AT_D50.blue))
        space->chromaticities = gamut;
    return true;
}

bool hw_apply_icc_profile(HwColorSpace *space, const uint8_t *profile, size_t size) {
    ByteSpan bytes = {profile, size};
    HwColorSpace parsed = {.is_tagged = true};
    /* The green curve stands for all three, which are equal in every working space. */
    if (!read_transfer(find_tag(bytes, "kTRC"), &parsed) &&
        !(read_transfer(find_tag(bytes, "gTRC"), &parsed) && read_primaries(bytes, &parsed)))
        return false;
    *space = parsed;
    return true;
}
