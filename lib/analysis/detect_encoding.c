#include "analysis/detect_encoding.h"

#include "analysis/decode_sample.h"
#include "analysis/detect_depth_encoding.h"
#include "analysis/detect_depth_noise.h"
#include "analysis/detect_soft_depth.h"

typedef struct {
    HwNormalEncoding encoding;
    bool is_srgb;
} NormalFormat;

/* The last is what a renderer writes if the normal pass is saved as an ordinary color image. */
static const NormalFormat NORMAL_FORMATS[] = {
    {HW_NORMAL_SIGNED}, {HW_NORMAL_PACKED}, {HW_NORMAL_PACKED_SRGB, true}, {HW_NORMAL_SIGNED, true}};

static bool is_gray(HwVector color) {
    constexpr double MAX_CHROMA = 0.03;
    return fabs(color.x - color.y) + fabs(color.y - color.z) < MAX_CHROMA;
}

/* Counts the samples that decode to unit length in `format` or, if it is null, all. Gray samples are skipped: a
 * background of 0.5 has unit length as packed sRGB. */
static int count_unit_normals(const HwSampleGrid *grid, const NormalFormat *format) {
    constexpr double LENGTH_TOLERANCE = 0.025;
    int count = 0;
    HW_FOR_EACH_SAMPLE (sample, grid) {
        HwVector stored = hw_get_sample_vector(sample, HW_CENTER, HW_SAMPLED_NORMAL);
        count += !is_gray(stored) &&
                 (!format ||
                  fabs(hw_length(hw_unpack_normal(stored, format->is_srgb, format->encoding != HW_NORMAL_SIGNED)) - 1) <
                      LENGTH_TOLERANCE);
    }
    return count;
}

/* Clipping only shortens a normal, and the sRGB curve lengthens it. Axis-aligned normals are the same in both formats,
 * so the counts of unit normals may hardly differ. */
static bool has_overlong_normals(const HwSampleGrid *grid) {
    constexpr double MAX_LENGTH = 1.1;
    constexpr double MIN_FRACTION = 0.002;
    int count = 0;
    HW_FOR_EACH_SAMPLE (sample, grid) {
        HwVector stored = hw_get_sample_vector(sample, HW_CENTER, HW_SAMPLED_NORMAL);
        count += !is_gray(stored) && hw_length(stored) > MAX_LENGTH;
    }
    return count > MIN_FRACTION * hw_count_samples(grid);
}

/* Returns the component that is smallest on average, and so is most often clipped. */
static int find_clipped_axis(const HwSampleGrid *grid) {
    HwVector sum = {};
    HW_FOR_EACH_SAMPLE (sample, grid)
        sum = hw_add(sum, hw_get_sample_vector(sample, HW_CENTER, HW_SAMPLED_NORMAL));
    return sum.x < MIN(sum.y, sum.z) ? 0 : sum.y < sum.z ? 1 : 2;
}

static void detect_normal_encoding(const HwDetectionInput *input, const HwSampleGrid *grid, HwDetectionResult *result) {
    /* Fractions of the samples that have unit length. */
    constexpr double SUFFICIENT_FRACTION = 0.6;
    constexpr double CONFIRMING_FRACTION = 0.25;
    constexpr double MIN_ADVANTAGE_FRACTION = 0.02;
    constexpr double MIN_ADVANTAGE_RATIO = 1.2;
    bool is_integer = input->passes[HW_PASS_NORMAL].image->bits != 0;
    NormalFormat best = {is_integer ? HW_NORMAL_PACKED : HW_NORMAL_SIGNED};
    int total = count_unit_normals(grid, nullptr), best_count = count_unit_normals(grid, &best);
    bool default_suffices = best_count > SUFFICIENT_FRACTION * total;
    for (size_t i = 0; i < G_N_ELEMENTS(NORMAL_FORMATS) - !is_integer && !default_suffices; i++) {
        int count = count_unit_normals(grid, &NORMAL_FORMATS[i]);
        if (count > MIN_ADVANTAGE_RATIO * best_count + MIN_ADVANTAGE_FRACTION * total) {
            best = NORMAL_FORMATS[i];
            best_count = count;
        }
    }
    hw_confirm_convention(result, HW_CONVENTION_NORMAL_ENCODING, best_count > CONFIRMING_FRACTION * total);
    HwNormalEncoding override = input->overrides->normal_encoding;
    if (override && override != best.encoding)
        best = (NormalFormat){override, override == HW_NORMAL_PACKED_SRGB};

    HwDecodeParameters *parameters = &result->parameters;
    parameters->normal_encoding = result->conventions.normal_encoding = best.encoding;
    parameters->normals_are_clipped = is_integer && best.encoding == HW_NORMAL_SIGNED;
    parameters->normals_are_srgb = best.is_srgb || (parameters->normals_are_clipped && has_overlong_normals(grid));
    parameters->clipped_normal_axis = parameters->normals_are_clipped ? find_clipped_axis(grid) : 0;
}

static bool is_blank(const HwSampleGrid *grid, HwSampledChannel first_channel, int channel_count) {
    HW_FOR_EACH_SAMPLE (sample, grid)
        for (int i = 0; i < channel_count; i++)
            if (hw_get_center_value(sample, first_channel + i) != 0)
                return false;
    return true;
}

static bool has_geometry(const HwSampleGrid *grid, const HwDecodeParameters *parameters) {
    int count = 0;
    HW_FOR_EACH_SAMPLE (sample, grid) {
        double depth = hw_get_sample_depth(sample, HW_CENTER);
        count += hw_sample_has_normal(parameters, sample) ||
                 (hw_is_valid_depth(depth) && depth != hw_get_sample_depth(sample, HW_ABOVE)) ||
                 hw_length(hw_get_sample_position(sample, HW_CENTER)) > 0;
    }
    return count > hw_count_samples(grid) / 100;
}

/* A pass that was enabled but not rendered is all zeros. So are the passes of a frame without geometry. */
static void disable_blank_passes(const HwDetectionInput *input, const HwSampleGrid *grid,
                                 HwDecodeParameters *parameters) {
    static const struct {
        HwPass pass;
        HwSampledChannel channel;
        int channel_count;
        bool is_color;
    } checks[] = {
        {HW_PASS_NORMAL, HW_SAMPLED_NORMAL, 3},     {HW_PASS_DEPTH, HW_SAMPLED_DEPTH, 1},
        {HW_PASS_POSITION, HW_SAMPLED_POSITION, 3}, {HW_PASS_ALBEDO, HW_SAMPLED_ALBEDO, 3, true},
        {HW_PASS_LIGHT, HW_SAMPLED_LIGHT, 6, true}, {HW_PASS_BEAUTY, HW_SAMPLED_BEAUTY, 3, true},
    };
    const HwImageFile *beauty = input->passes[HW_PASS_BEAUTY].image;
    bool shows_geometry = has_geometry(grid, parameters), beauty_is_blank = is_blank(grid, HW_SAMPLED_BEAUTY, 3);
    if (shows_geometry ||
        (beauty && beauty->is_exr && !beauty_is_blank && !hw_is_native_blender_pass(input, HW_PASS_NORMAL)))
        parameters->use_alpha &= !is_blank(grid, HW_SAMPLED_ALPHA, 1);
    if (!shows_geometry)
        return;

    /* Blender renders every pass that it writes. Elsewhere, a black beauty with an alpha indicates a fade to black,
     * except in V-Ray, which also writes that when it renders only data passes. */
    HwSourceRenderer renderer = input->bindings->renderer;
    bool scene_is_dark =
        renderer == HW_RENDERER_BLENDER || (renderer != HW_RENDERER_VRAY && parameters->use_alpha && beauty_is_blank);
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        const HwImageFile *image = input->passes[checks[i].pass].image;
        bool may_be_black = checks[i].is_color && (scene_is_dark || (image && !image->is_exr));
        if (!may_be_black && is_blank(grid, checks[i].channel, checks[i].channel_count))
            hw_disable_pass(parameters, checks[i].pass);
    }
    parameters->use_alpha &= hw_uses_pass(parameters, HW_PASS_BEAUTY);
}

static bool background_has_normals(const HwSampleGrid *grid, const HwDecodeParameters *parameters) {
    constexpr double MIN_UNIT_LENGTH = 0.95;
    int background_count = 0, normal_count = 0;
    HW_FOR_EACH_SAMPLE (sample, grid) {
        if (hw_sample_has_depth(parameters, sample, HW_CENTER))
            continue;
        background_count++;
        normal_count += hw_length(hw_decode_sample_normal(parameters, sample, HW_CENTER)) > MIN_UNIT_LENGTH;
    }
    return normal_count > background_count / 2 + 2;
}

static bool background_depth_is_infinite(const HwSampleGrid *grid, const HwDecodeParameters *parameters) {
    int infinite_count = 0, finite_count = 0;
    HW_FOR_EACH_SAMPLE (sample, grid) {
        double depth = hw_get_sample_depth(sample, HW_CENTER);
        infinite_count += isinf(depth) && isinf(hw_get_sample_depth(sample, HW_LEFT));
        finite_count += isfinite(depth) && !hw_sample_has_depth(parameters, sample, HW_CENTER);
    }
    return infinite_count > finite_count;
}

static void compare_depth_with_normals(const HwDetectionInput *input, const HwSampleGrid *grid,
                                       HwDecodeParameters *parameters) {
    parameters->infinite_depth_is_invalid = !background_depth_is_infinite(grid, parameters);
    parameters->depth_is_noisy = hw_detect_depth_noise(input, grid, parameters);
    parameters->background_has_normals = !parameters->depth_is_noisy && background_has_normals(grid, parameters);
}

static void detect_light_kind(const HwDetectionInput *input, HwDetectionResult *result) {
    HwLightKind by_name = input->bindings->passes[HW_PASS_LIGHT].includes_albedo ? HW_LIGHT_LIT : HW_LIGHT_RAW;
    result->conventions.light_kind = input->overrides->light_kind ? input->overrides->light_kind : by_name;
    result->parameters.light_includes_albedo = result->conventions.light_kind == HW_LIGHT_LIT;
    hw_confirm_convention(result, HW_CONVENTION_LIGHT_KIND, input->bindings->renderer != HW_RENDERER_UNKNOWN);
}

void hw_detect_encodings(const HwDetectionInput *input, const HwSampleGrid *grid, HwDetectionResult *result) {
    *result = (HwDetectionResult){.conventions.background = NAN, .parameters.background = NAN};
    HwDecodeParameters *parameters = &result->parameters;
    for (int pass = 0; pass < HW_PASS_COUNT; pass++)
        parameters->passes |= (input->passes[pass].image != nullptr) << pass;
    parameters->use_alpha = input->passes[HW_PASS_BEAUTY].channels[HW_ALPHA] >= 0;
    if (hw_uses_pass(parameters, HW_PASS_NORMAL))
        detect_normal_encoding(input, grid, result);
    disable_blank_passes(input, grid, parameters);

    /* Normals that are derived from the geometry are more accurate than restored ones. */
    if (parameters->normals_are_clipped && hw_uses_depth_or_position(parameters))
        hw_disable_pass(parameters, HW_PASS_NORMAL);
    if (hw_uses_pass(parameters, HW_PASS_DEPTH))
        hw_detect_depth_encoding(input, grid, result);
    if (hw_uses_pass(parameters, HW_PASS_DEPTH) && hw_uses_pass(parameters, HW_PASS_NORMAL))
        compare_depth_with_normals(input, grid, parameters);
    if (hw_uses_pass(parameters, HW_PASS_DEPTH) && !hw_uses_pass(parameters, HW_PASS_NORMAL))
        parameters->depth_is_soft = hw_detect_soft_depth(grid);
    if (hw_uses_pass(parameters, HW_PASS_LIGHT))
        detect_light_kind(input, result);
}
